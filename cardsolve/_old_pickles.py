"""Load the pickles of earlier releases, which name modules that have since moved.

Pickle finds a class by importing the module that it names, and offers a library no hook for that.
So each old module gets an empty one in its place, whose `__getattr__` finds a class where it now
is. A module that still has an old name sets `__getattr__ = finder(__name__)` itself.

All paths here are below `cardsolve`. Nothing else knows the old ones.
"""

import importlib
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

# The modules that are gone, and their packages, by the package that has their public names.
_GONE = {
    "cardsolve": """_core.solution _core.treeplex _efg _efg.grading _efg.protocol _efg.solution
        _interop.openspiel_piquet _interop.openspiel_truc _interop.openspiel.solved""",
    "cardsolve.truc": """_analysis _api _bots _exploit _extensive _forest _game_policy _grade _graph
        _leaks _match _mirrored _odds _pages _payoffs _position _review _shape _sheet _solution
        _summary _why""",
    "cardsolve.piquet": """_beliefs _bots _count _deal _declarations _discard _match _options
        _outputs _plans _record _solve _view _advice.cards _advice.cards.ending
        _advice.cards.ending_input _model _model.inference _open.open_position _rules.counting_out
        _several _several.export _several.export.games _several.rules _several.rules.form""",
}
# The private names that public objects held, and where each now is. An OpenSpiel state is reached
# through its game's module, since importing that registers the game.
_MOVED = {
    # Commit 0f006f7.
    "_core.solution.Result": "_cfr.solution:Result",
    "_interop.openspiel_piquet.PiquetState": "piquet._export.openspiel:hosting.State",
    "_interop.openspiel_piquet._Frozen": "piquet._export.openspiel:DealNode",
    "_interop.openspiel_piquet.game_of": "piquet._export.openspiel:game_of",
    "_interop.openspiel_truc.LeTrucState": "truc._export.openspiel:hosting.State",
    "_interop.openspiel_truc._Frozen": "truc._export.openspiel:RoundNode",
    "_interop.openspiel_truc._registered": "truc._export.openspiel:_registered",
    "piquet._beliefs.Habits": "piquet._blueprint.abstraction:Habits",
    "piquet._plans.Exchange": "piquet._blueprint.abstraction:Exchange",
    "truc._extensive.Deal": "truc._tree.as_game:RoundState",
    "truc._extensive.RoundGame": "truc._tree.as_game:RoundGame",
    "truc._payoffs.Payoffs": "truc._tree.payoffs:Payoffs",
    "truc._position.Position": "truc._rules.notation:Position",
    "truc._rules.Situation": "truc._rules.situation:Situation",
    # Commit 41fc9fa.
    "_interop.openspiel.solved.Policy": "_interop.openspiel.policies:Policy",
    "_interop.openspiel.solved._confirmed": "_interop.openspiel.policies:_confirmed",
    "_interop.openspiel.solved._mix_at": "_interop.openspiel.policies:_mix_at",
    "piquet._advice.cards.ending._Solver": "piquet._advice.ending:_Solver",
    "piquet._advice.cards.ending_input.Question": "piquet._advice.ending:Question",
    "piquet._export.openspiel.PiquetState": "piquet._export.openspiel:hosting.State",
    "piquet._export.openspiel._Frozen": "piquet._export.openspiel:DealNode",
    "piquet._model.inference.Hands": "piquet._blueprint.beliefs:Range",
    "piquet._open.open_position.OpenPosition": "piquet._open.position:OpenPosition",
    "piquet._rules.counting_out.CountedOut": "piquet._rules.counts:CountedOut",
    "piquet._several.export.games.SeveralState": "piquet._export.openspiel:hosting.State",
    "piquet._several.export.games.game_of": "piquet.several:openspiel_game",
    "piquet._several.rules.form.Turn": "piquet._rules.forms:Turn",
    "truc._export.openspiel.LeTrucState": "truc._export.openspiel:hosting.State",
    "truc._export.openspiel._Frozen": "truc._export.openspiel:RoundNode",
}
# At 0f006f7 a solution that had given advice kept its working tables. They are made again.
_WORKING_OBJECTS = "Adviser", "Forest", "Graph"
_WORKING_TUPLES = "Analysis Arrays Block Exit Piece Shape Side Tables Treeplex".split()  # noqa: SIM905


class _DroppedObject:
    pass


class _DroppedTuple(tuple[Any, ...]):
    def __new__(cls, *_: object) -> "_DroppedTuple":
        return super().__new__(cls)


def finder(module: str) -> Callable[[str], Any]:
    """The `__getattr__` of a module that old pickles name."""
    home = max((package for package in _GONE if module.startswith(f"{package}.")), key=len)

    def find(name: str) -> Any:
        if moved := _MOVED.get(f"{module.removeprefix('cardsolve.')}.{name}"):
            import pkgutil  # Only here, to keep every start quick.

            return pkgutil.resolve_name(f"cardsolve.{moved}")
        if name in _WORKING_OBJECTS:
            return _DroppedObject
        if name in _WORKING_TUPLES:
            return _DroppedTuple
        # Tools ask every module for names such as __file__, and must not set off an import.
        if name[0] != "_" and name in (package := importlib.import_module(home)).__all__:
            return getattr(package, name)
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    return find


def restore_old_modules() -> None:
    """Make each of the modules that are gone importable."""
    for package, names in _GONE.items():
        for name in names.split():
            empty = ModuleType(f"{package}.{name}")
            vars(empty)["__getattr__"] = finder(empty.__name__)
            sys.modules[empty.__name__] = empty
