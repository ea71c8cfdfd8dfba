"""Results as the JSON objects that both `--json` and the HTTP API give.

An answer of the API is a dataclass. Its fields are the keys of the JSON object, in their order, and
FastAPI makes the OpenAPI schema from the same class, with its docstring as the description. These
classes import no part of a game, so the server can describe its routes without loading Numba.

A result that only a command gives has no schema, and is written from the library's own class.
"""

import json
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, TypeVar, dataclass_transform

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

    import cardsolve

Answer = TypeVar("Answer")
Chances = dict[str, float]
Stored = dict[str, Any]  # An object of the library's, as its `to_json` method writes it.


@dataclass_transform()
def answer(kind: type[Answer]) -> type[Answer]:
    """`dataclass`, without the methods that answers never use and that would slow every start."""
    return dataclass(repr=False, eq=False)(kind)


def copied(kind: type[Answer], source: object, **given: Any) -> Answer:
    """An answer that takes each field from the attribute of `source` so named, unless `given`."""
    names = (field.name for field in fields(kind) if field.name not in given)  # type: ignore[arg-type]
    return kind(**{name: getattr(source, name) for name in names}, **given)


def fields_of(result: Any) -> dict[str, Any]:
    """The fields of one of the library's named tuples or dataclasses, ready to write as JSON."""
    named = result._asdict() if isinstance(result, tuple) else vars(result)  # type: ignore[attr-defined]
    return {name: _with_names(value) for name, value in named.items()}


def _with_names(value: object) -> object:
    """Turn named tuples into dicts, at any depth. `json` would write them as arrays."""
    if hasattr(value, "_asdict"):
        return fields_of(value)
    if isinstance(value, list | tuple):
        return [_with_names(item) for item in value]
    if isinstance(value, dict):
        return {key: _with_names(item) for key, item in value.items()}
    return value


def to_json(value: object, allow_nan: bool = True) -> str:
    """`json.dumps`, for a value that is an answer or holds some."""
    return json.dumps(value, default=_as_dict, allow_nan=allow_nan)


def _as_dict(found: "DataclassInstance") -> dict[str, Any]:
    """A field whose default is None is optional, and is left out while it is None."""
    return {
        field.name: value
        for field in fields(found)
        if (value := getattr(found, field.name)) is not None or field.default is not None
    }


@answer
class Error:
    """Why a request was refused."""

    error: str


@answer
class Actions:
    """What the seat to act may do."""

    seat: str
    actions: tuple[str, ...]


@answer
class Move:
    """A bot's action."""

    action: str


def of_solution(solution: "cardsolve.Solution") -> dict[str, Any]:
    """Any game's value, its bounds, and how they were reached."""
    names = "value lower upper exploitability unit iterations seconds algorithm converged"
    return {name: getattr(solution, name) for name in names.split()}
