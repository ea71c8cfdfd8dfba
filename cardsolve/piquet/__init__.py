"""Piquet: its rules, open-hand values, and advice in every phase of a deal or a partie.

Each name is imported when it is first used. The rules, records and blueprints need no Numba.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
