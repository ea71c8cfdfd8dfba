"""Piquet for several: Normand, for three players, and Voleur, for two partnerships.

Both run on one engine, and `form` is "normand" or "voleur". Each name is imported when it is first
used. The rules and records need no Numba.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
