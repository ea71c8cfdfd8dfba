"""Present a public class or function under the module that users import it from."""

from typing import TypeVar

Named = TypeVar("Named")

# Where a name is defined, the innermost place first, and where users find it.
_HOMES = {
    "cardsolve.piquet._rules.several": "cardsolve.piquet.several",
    "cardsolve.piquet.several": "cardsolve.piquet.several",
    "cardsolve.piquet": "cardsolve.piquet",
    "cardsolve.truc": "cardsolve.truc",
    "": "cardsolve",
}


def public(named: Named) -> Named:
    """Make a class or function report its public module.

    `help` and pickles then show no private path, and the private modules stay free to move.
    """
    private = named.__module__
    named.__module__ = next(home for start, home in _HOMES.items() if private.startswith(start))
    return named
