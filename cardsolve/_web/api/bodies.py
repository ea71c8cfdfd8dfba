"""What the bodies of both games' requests share."""

import os
import random
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal, cast

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from cardsolve._web import limits
from cardsolve._web.outcomes import Refusal

TOO_DEEP = f"a request's body may be nested {limits.NESTING} deep at most"


def _joined(given: object) -> object:
    is_list = isinstance(given, list) and all(isinstance(word, str) for word in given)
    return " ".join(cast(list[str], given)) if is_list else given


Words = Annotated[
    str,
    Field(max_length=limits.TEXT_LENGTH),
    BeforeValidator(_joined, json_schema_input_type=str | list[str]),
]
Level = Literal["beginner", "casual", "strong", "expert"]
Seed = Annotated[int, Field(ge=0, lt=2**63)]
Stored = dict[str, Any]  # An object of the library's, as its `to_json` gives it.


def _is_deeper(value: object, depth: int) -> bool:
    """Whether arrays and objects are nested more than `depth` deep in some JSON."""
    if not isinstance(value, dict | list):
        return False
    parts = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_is_deeper(part, depth - 1) for part in parts)


class Body(BaseModel):
    """A field of the wrong type is refused, and so is one that is not known."""

    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _check_nesting(cls, fields: Any) -> Any:
        """Pickling, printing and writing JSON all recurse, so none may be given a deep body."""
        if _is_deeper(fields, limits.NESTING):
            raise Refusal(400, TOO_DEEP)
        return fields


def any_seed(seed: int | None) -> int:
    """The seed that was given, or else one that nobody can guess."""
    return random.SystemRandom().getrandbits(63) if seed is None else seed


class _RecordFile(os.PathLike[str]):
    """A file that messages call "the record"."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __fspath__(self) -> str:
        return os.fspath(self._path)

    def __str__(self) -> str:
        return "the record"


@contextmanager
def as_file(record: str) -> Iterator[os.PathLike[str]]:
    """The text of a record as a file, since that is what the library reads."""
    with tempfile.TemporaryDirectory(prefix="cardsolve-") as folder:
        path = Path(folder, "record.txt")
        path.write_text(record, "utf-8", errors="replace", newline="")
        yield _RecordFile(path)
