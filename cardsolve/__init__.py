"""Near-equilibrium play for Le Truc, Piquet, and any small two-player zero-sum game.

The public names are listed in each package's `__init__.pyi`: here, in `cardsolve.truc` and in
`cardsolve.piquet`. Anything that starts with an underscore is private. Each name is imported when
it is first used, so importing this is quick.
"""

import lazy_loader

from cardsolve._old_pickles import restore_old_modules

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__version__ = "0.1.0"

restore_old_modules()
