"""States of play as JSON, for an app to store.

Each is one object, with its `format` and `version` beside its own fields.
"""

import dataclasses
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError

State = TypeVar("State")

VERSION = 1


def to_json(kind: str, **fields: Any) -> str:
    """The text for one state. `kind` is its class, such as "truc.Round"."""
    return json.dumps({"format": f"cardsolve.{kind}", "version": VERSION} | fields)


@contextmanager
def from_json(kind: str, text: object) -> Iterator[dict[str, Any]]:
    """Yield the fields that `to_json` wrote. An error in the `with` block is blamed on them."""
    try:
        fields = json.loads(text) if isinstance(text, str | bytes) else text
    except (RecursionError, ValueError) as error:
        raise InputError(f"a stored {kind} must be JSON ({error})") from None
    found = fields.get("format") if isinstance(fields, Mapping) else text
    if not isinstance(fields, Mapping) or str(found) != f"cardsolve.{kind}":
        raise InputError(f"this is not a stored {kind}, but {quoted(found)}")
    if repr(fields.get("version")) != repr(VERSION):
        raise InputError(
            f"this {kind} has format version {quoted(fields.get('version'))}, and this cardsolve "
            f"reads version {VERSION}; upgrade cardsolve"
        )
    try:
        yield {name: value for name, value in fields.items() if name not in ("format", "version")}
    except KeyError as error:
        raise InputError(f"the stored {kind} lacks {error}") from None
    except (TypeError, ValueError) as error:
        raise InputError(f"the stored {kind} cannot be right: {error}") from None


def built(kind: type[State], fields: dict[str, Any], **parsed: Any) -> State:
    """Make a dataclass from its stored fields. Those in `parsed` replace their JSON forms."""
    dataclass: Any = kind
    stored = {field.name: fields[field.name] for field in dataclasses.fields(dataclass)}
    return kind(**stored | parsed)
