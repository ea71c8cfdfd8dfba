"""States of play as JSON, for an app to store.

Each is one object, with its `format` and `version` beside its own fields.
"""

import dataclasses
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar, Self

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve._core.public import public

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


@public  # It is not exported, but `help` names it as a base class.
class Storable:
    """A dataclass that is stored as JSON. By default that has a member for each field."""

    _NAME: ClassVar[str]  # The public one, such as "piquet.View", which the JSON carries.
    _RULES: ClassVar[type[Any]]  # The class of its `rules`, if it has any.
    _options_of: ClassVar[Callable[[Any], dict[str, Any]]]  # Those rules as members of the JSON.
    _OPTIONAL: ClassVar[tuple[str, ...]] = ()  # Fields that are empty if the JSON lacks them.

    def to_json(self) -> str:
        """The object as JSON text, which `from_json` reads in this and every later release."""
        return to_json(self._NAME, **self._stored())

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Read what `to_json` wrote, in this or any earlier release.

        Args:
            text: The JSON, as text or already parsed.

        Returns:
            An object equal to the one that was stored.

        Raises:
            InputError: If it is of another kind, or breaks the rules.
        """
        with from_json(cls._NAME, text) as members:
            if hasattr(cls, "_RULES"):
                members["rules"] = cls._RULES(**members["rules"])
            return cls._restored(dict.fromkeys(cls._OPTIONAL, ()) | members)

    def _stored(self) -> dict[str, Any]:
        """The members of the JSON object."""
        return {
            name: type(self)._options_of(value) if name == "rules" else value
            for name, value in vars(self).items()
            if name not in self._OPTIONAL or value
        }

    @classmethod
    def _restored(cls, members: dict[str, Any]) -> Self:
        """The inverse of `_stored`, but that the rules have been parsed already."""
        names = (field.name for field in dataclasses.fields(cls))  # type: ignore[arg-type]
        return cls(**{name: members[name] for name in names})
