"""Le Truc: its rules, its solution, and advice on any position.

Each name is imported when it is first used. Only solving, tables and studies need Numba.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
