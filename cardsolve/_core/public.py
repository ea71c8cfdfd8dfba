"""How the public names are presented: under their public module, and imported only when used."""

import difflib
import importlib
import sys
from collections.abc import Callable
from typing import Any, TypeVar

Named = TypeVar("Named")

# Private packages, the innermost first, and where users find their names.
_HOMES = {
    "cardsolve.piquet._several": "cardsolve.piquet.several",
    "cardsolve.piquet": "cardsolve.piquet",
    "cardsolve.truc": "cardsolve.truc",
    "": "cardsolve",
}


def public(named: Named) -> Named:
    """Make a class or function report the module that users import it from.

    `help` and pickles then show no private path, and the private modules stay free to move.
    """
    private = named.__module__
    if private.endswith(".several"):
        private = "cardsolve.piquet._several"
    named.__module__ = next(home for start, home in _HOMES.items() if private.startswith(start))
    return named


def on_first_use(
    package: str, modules: dict[str, str], under: str | None = None
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`. `modules` lists the names in each of its modules.

    Those are its own, or else `under` another package.
    """
    homes = {name: module for module, names in modules.items() for name in names.split()}
    namespace = vars(sys.modules[package])

    def find(name: str) -> Any:
        if name not in homes:
            near = difflib.get_close_matches(name, namespace["__all__"], n=1)
            hint = f" (did you mean {near[0]!r}?)" if near else ""
            raise AttributeError(f"module {package!r} has no attribute {name!r}{hint}")
        module = importlib.import_module(f"{under or package}.{homes[name]}")
        namespace[name] = module if name == homes[name] else getattr(module, name)
        return namespace[name]

    return find, lambda: namespace["__all__"]
