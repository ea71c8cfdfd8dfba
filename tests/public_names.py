"""Every public class and function, for the tests that hold of them all."""

import inspect

import cardsolve
from cardsolve import piquet, truc

MODULES = cardsolve, truc, piquet, piquet.several, piquet.normand, piquet.voleur

PUBLIC = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in MODULES
    for name in module.__all__
    if not inspect.ismodule(getattr(module, name))
}


def methods_of(kind):
    """The public methods that cardsolve gives a class, by name."""
    return {
        name: method
        for name, method in inspect.getmembers(kind, inspect.isroutine)
        if name[0] != "_"
        and callable(method)
        and (getattr(method, "__module__", None) or "").startswith("cardsolve")
    }
