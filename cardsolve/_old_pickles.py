"""Load pickles that name the private modules of the first release, commit 0f006f7.

Pickle looks a class up by importing the module that it names. Each such module gets a stand-in
here, which finds the class in its present place. Later pickles name public modules only.
"""

import importlib
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

# The modules that are gone, by the public module that has their public names.
_GONE = {
    "cardsolve": "_core.solution _core.treeplex _interop.openspiel_piquet _interop.openspiel_truc",
    "cardsolve.truc": """_analysis _api _bots _exploit _extensive _forest _game_policy
        _grade _graph _leaks _match _mirrored _odds _pages _payoffs _position _review _shape _sheet
        _summary _why""",
    "cardsolve.piquet": """_beliefs _blueprint _bots _count _deal _declarations _discard _match
        _options _outputs _plans _record _solve _view""",
}
# The private names that public objects held, and where each now is.
_MOVED = {
    "_core.solution.Result": "_engine.solution.Result",
    "_interop.openspiel_piquet.PiquetState": "piquet._export.openspiel.PiquetState",
    "_interop.openspiel_piquet._Frozen": "piquet._export.openspiel._Frozen",
    "_interop.openspiel_piquet.game_of": "piquet._export.openspiel.game_of",
    "_interop.openspiel_truc.LeTrucState": "truc._export.openspiel.LeTrucState",
    "_interop.openspiel_truc._Frozen": "truc._export.openspiel._Frozen",
    "_interop.openspiel_truc._registered": "truc._export.openspiel._registered",
    "piquet._beliefs.Habits": "piquet._model.abstraction.Habits",
    "piquet._plans.Exchange": "piquet._model.abstraction.Exchange",
    "truc._extensive.Deal": "truc._tree.as_game.RoundState",
    "truc._extensive.RoundGame": "truc._tree.as_game.RoundGame",
    "truc._payoffs.Payoffs": "truc._tree.payoffs.Payoffs",
    "truc._position.Position": "truc._rules.position.Position",
    "truc._rules.Situation": "truc._rules.rules.Situation",
}
# A solution that had given advice was pickled with its working tables. They are made again.
_WORKING_OBJECTS = "Adviser", "Forest", "Graph"
_WORKING_TUPLES = "Analysis Arrays Block Exit Piece Shape Side Tables Treeplex".split()  # noqa: SIM905


class _DroppedObject:
    pass


class _DroppedTuple(tuple[Any, ...]):
    def __new__(cls, *_: object) -> "_DroppedTuple":
        return super().__new__(cls)


def finder(module: str) -> Callable[[str], Any]:
    """The `__getattr__` of an old module, or of the sub-package that now has its name."""
    home = max((package for package in _GONE if module.startswith(f"{package}.")), key=len)

    def find(name: str) -> Any:
        if moved := _MOVED.get(f"{module.removeprefix('cardsolve.')}.{name}"):
            place, _, new_name = moved.rpartition(".")
            return getattr(importlib.import_module(f"cardsolve.{place}"), new_name)
        if name in (*_WORKING_OBJECTS, *_WORKING_TUPLES):
            return _DroppedObject if name in _WORKING_OBJECTS else _DroppedTuple
        # Tools ask every module for names such as __file__, and must not set off an import.
        if name[0] != "_" and name in (package := importlib.import_module(home)).__all__:
            return getattr(package, name)
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    return find


def add_stand_ins() -> None:
    """Make each of the modules that are gone importable."""
    for package, names in _GONE.items():
        for name in names.split():
            stand_in = ModuleType(f"{package}.{name}")
            vars(stand_in)["__getattr__"] = finder(stand_in.__name__)
            sys.modules[stand_in.__name__] = stand_in
