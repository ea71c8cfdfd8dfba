"""The fields of the pages' addresses and forms, which come as text, and the rules they give."""

from dataclasses import fields, replace
from typing import Annotated, Any

from pydantic import ConfigDict, Field, model_validator

from cardsolve import piquet, truc
from cardsolve._answers.scenes import piquet as piquet_scenes, truc as truc_scenes
from cardsolve._core.checks import one_of
from cardsolve._core.errors import InputError
from cardsolve._web.bodies import Body, within_limits
from cardsolve._web.dispatch import QueueName

PIQUET = piquet_scenes.GAME
TITLES = {game: rules.name for game, rules in truc_scenes.GAMES.items()} | {PIQUET: "Piquet"}

_PIQUET_OPTIONS = tuple(each.name for each in fields(piquet.Rules))
_Option = Annotated[int | bool | str, Field(union_mode="left_to_right")]


def queue_for(rules: truc.Rules) -> QueueName:
    """A shorter game, or a pack with sixes, shares the shipped values. Other rules are long."""
    changed = truc_scenes.options_in(rules).keys() - {"target", "sixes", "vira"}
    return "long" if changed else "truc"


class Form(Body):
    """Numbers may come as text. A field that is not known is the page's own, and is left out."""

    model_config = ConfigDict(strict=False, extra="ignore")


class GameForm(Form):
    """A game, and any of its rule options as fields of their own."""

    game: str = "truc"
    options: dict[str, _Option] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _gather_options(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        names = _PIQUET_OPTIONS if given.get("game") == PIQUET else truc_scenes.OPTIONS
        return given | {"options": {name: given[name] for name in names if name in given}}

    def truc_rules(self) -> truc.Rules:
        usual = truc_scenes.GAMES[one_of("game", self.game, truc_scenes.GAMES)]
        options: dict[str, Any] = self.options
        return within_limits(replace(usual, **options))

    def queue(self) -> QueueName:
        if self.game == PIQUET:
            return "piquet"
        try:
            return queue_for(self.truc_rules())
        except InputError:  # The task will say so, and needs no queue for that.
            return "truc"
