from . import piquet as piquet, truc as truc
from ._api import (
    best_response as best_response,
    grade as grade,
    solve as solve,
    write_efg as write_efg,
)
from ._cfr.general.evaluation import Grade as Grade
from ._cfr.general.game import Chance as Chance, Decision as Decision, End as End, Game as Game
from ._cfr.general.solution import GameSolution as GameSolution
from ._cfr.solution import Snapshot as Snapshot, Solution as Solution
from ._core.errors import (
    CardsolveError as CardsolveError,
    FileError as FileError,
    InputError as InputError,
)
from ._loading import load as load
from ._plots import plot_convergence as plot_convergence

__version__: str
