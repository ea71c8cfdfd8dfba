"""A Griffe extension for the manual's reference, which `mkdocs.yml` loads.

Griffe documents the names in a module's `__all__`. It reads source, so it cannot see the one that
lazy_loader makes from a stub.
"""

import importlib
from typing import Any

import griffe


class LazyNames(griffe.Extension):
    """Gives each lazily loaded package the `__all__` that it has when it runs."""

    def on_module_members(self, *, mod: griffe.Module, **_: Any) -> None:
        if "lazy_loader" in mod.members:
            mod.exports = importlib.import_module(mod.path).__all__
