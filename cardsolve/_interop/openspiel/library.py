"""Import OpenSpiel, load its games by name, and turn its errors into ours."""

import importlib
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from cardsolve._core.errors import InputError, missing_extra, suggestion
from cardsolve._core.memo import lock_for

try:
    import pyspiel
    from open_spiel.python import policy
except ImportError as error:
    raise missing_extra("OpenSpiel", "openspiel") from error

__all__ = ["ERRORS", "load_game", "policy", "pyspiel", "refusal", "without_echo"]

ERRORS = pyspiel.SpielError, ValueError, IndexError, RuntimeError  # What its C++ can raise.
_TRUC = "cardsolve.truc._export.openspiel"  # A plug-in: importing it registers these games.
_TRUC_GAMES = "le_truc", "put", "truco_mineiro", "truco_paulista", "truc_variant"
_STDERR = 2


@contextmanager
def without_echo() -> Iterator[None]:
    """OpenSpiel's C++ prints each error as well as raising it, and one message is enough.

    Standard error is held in a file meanwhile. Whatever else reaches it, from the host program's
    other threads, is passed on afterwards.
    """
    with lock_for(_STDERR), ExitStack() as stack:
        try:
            held = stack.enter_context(tempfile.TemporaryFile())
            real = stack.enter_context(os.fdopen(os.dup(_STDERR), "wb"))
        except OSError:  # There is no standard error, or nowhere to hold it.
            yield
            return
        echo = b""
        os.dup2(held.fileno(), _STDERR)
        try:
            yield
        except ERRORS as error:
            echo = f"OpenSpiel exception: {error}\n".encode()
            raise
        finally:
            os.dup2(real.fileno(), _STDERR)
            held.seek(0)
            real.write(held.read().replace(echo, b""))


def refusal(doing: str, error: Exception) -> InputError:
    """One of OpenSpiel's errors, on one line and without the place in its own source."""
    reason = re.sub(r"^\S+\.(cc|h):\d+ ", "its own check failed: ", " ".join(str(error).split()))
    return InputError(f"OpenSpiel cannot {doing}: {reason}")


def _refuse_negative_counts(given: dict[str, Any]) -> None:
    """OpenSpiel does not check these, and some of its games then corrupt the process's memory."""
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    kind = kinds.get(given.get("name"))
    defaults = kind.parameter_specification if kind else {}
    for key, value in given.items():
        if isinstance(value, dict):  # One game wraps another.
            _refuse_negative_counts(value)
        elif key.startswith("num") and isinstance(value, int) and value < 0 <= defaults.get(key, 0):
            raise InputError(f"{key} cannot be negative")


def load_game(name: str) -> Any:
    """Load a game by its name and parameters. Ours and OpenSpiel's Python games count too."""
    if {*re.findall(r"\w+", name)} & {*_TRUC_GAMES}:  # Another game may wrap it.
        importlib.import_module(_TRUC)
    if name.partition("(")[0] == "piquet":
        raise InputError("Piquet is far too large to solve whole; see `cardsolve piquet solve`")
    if name.partition("(")[0] in ("piquet_normand", "piquet_voleur"):
        raise InputError(f"{name} has more than two players; see `cardsolve piquet --help`")
    if "python_" in name:
        import open_spiel.python.games  # noqa: F401
    short, known = name.partition("(")[0], [*pyspiel.registered_names(), *_TRUC_GAMES]
    if short not in known:
        raise InputError(f"OpenSpiel has no game named {short!r}{suggestion(short, known)}")
    try:
        with without_echo():
            _refuse_negative_counts(pyspiel.game_parameters_from_string(name))
            return pyspiel.load_game(name)
    except (*ERRORS, TypeError) as error:
        raise refusal(f"load {name!r}", error) from None
