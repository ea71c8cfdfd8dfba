"""JSON for Piquet's states of play: deals, views, games and sheets."""

from typing import Any, ClassVar, Self

from cardsolve._core.public import public
from cardsolve._formats import stored
from cardsolve.piquet._rules.forms import BaseRules, options_of


@public
class Storable:
    """A dataclass that is stored as JSON. By default that has a member for each field."""

    _NAME: ClassVar[str]  # The public one, such as "piquet.View", which the JSON carries.
    _RULES: ClassVar[type[BaseRules]]  # The class of its `rules`, if it has any.
    _OPTIONAL: ClassVar[tuple[str, ...]] = ()  # Fields that are empty if the JSON lacks them.

    def to_json(self) -> str:
        """The object as JSON text, which `from_json` reads in this and every later release."""
        return stored.to_json(self._NAME, **self._stored())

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
        with stored.from_json(cls._NAME, text) as members:
            if hasattr(cls, "_RULES"):
                members["rules"] = cls._RULES(**members["rules"])
            return cls._restored(dict.fromkeys(cls._OPTIONAL, ()) | members)

    def _stored(self) -> dict[str, Any]:
        """The members of the JSON object."""
        return {
            name: options_of(value) if isinstance(value, BaseRules) else value
            for name, value in vars(self).items()
            if name not in self._OPTIONAL or value
        }

    @classmethod
    def _restored(cls, members: dict[str, Any]) -> Self:
        """The inverse of `_stored`, but that the rules have been parsed already."""
        return stored.built(cls, members)
