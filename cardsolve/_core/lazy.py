"""Let a package import its heavier names only when they are used."""

import importlib
from collections.abc import Callable
from typing import Any

from cardsolve._core.errors import suggestion


def on_first_use(
    package: str, public: list[str], modules: dict[str, str]
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`. `modules` lists the names in each of its modules."""
    homes = {name: module for module, names in modules.items() for name in names.split()}

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(
                f"module {package!r} has no attribute {name!r}{suggestion(name, public)}"
            )
        module = importlib.import_module(f"{package}.{homes[name]}")
        return module if name == homes[name] else getattr(module, name)

    return find, lambda: public
