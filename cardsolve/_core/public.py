"""How the public names are presented: under their public module, and imported only when used."""

import difflib
import importlib
import sys
from collections.abc import Callable
from typing import Any, TypeVar

Named = TypeVar("Named")

_GAMES = "cardsolve.truc", "cardsolve.piquet"


def public(named: Named) -> Named:
    """Make a class or function report the module that users import it from.

    `help` and pickles then show no private path, and the private modules stay free to move.
    """
    home = named.__module__
    named.__module__ = next((game for game in _GAMES if home.startswith(game)), "cardsolve")
    return named


def on_first_use(
    package: str, modules: dict[str, str]
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`. `modules` lists the names in each of its modules."""
    homes = {name: module for module, names in modules.items() for name in names.split()}
    namespace = vars(sys.modules[package])

    def find(name: str) -> Any:
        if name not in homes:
            near = difflib.get_close_matches(name, namespace["__all__"], n=1)
            hint = f" (did you mean {near[0]!r}?)" if near else ""
            raise AttributeError(f"module {package!r} has no attribute {name!r}{hint}")
        module = importlib.import_module(f"{package}.{homes[name]}")
        namespace[name] = module if name == homes[name] else getattr(module, name)
        return namespace[name]

    return find, lambda: namespace["__all__"]
