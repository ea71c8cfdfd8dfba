"""The options that Piquet's commands share: records, blueprints, rules and the state of a game."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

from typer import Argument, Option

import cardsolve
from cardsolve._cli import options
from cardsolve._core.errors import InputError

if TYPE_CHECKING:
    from cardsolve import piquet
    from cardsolve.piquet._records.record import Record

RecordFile = Annotated[Path, Argument(help="A record, typed or saved by piquet play.")]
SeveralRecordFile = Annotated[Path, Argument(help="A record, typed or saved by play.")]
BlueprintFile = Annotated[
    Path | None,
    Option("--blueprint", help="One from piquet solve --out.", show_default="the shipped one"),
]
Target = Annotated[int | None, Option(help="Play au cent, to 100, 101 or 150.")]
NoSmallCards = Annotated[
    bool, Option("--no-small-cards", help="Au cent, sevens to nines count nothing in play.")
]
BlancheShown = Annotated[
    bool, Option("--blanche-shown", help="A carte blanche is shown when it is announced.")
]
MustDiscard = Annotated[
    bool, Option("--younger-must-discard", help="Younger may not pass (Law 22).")
]
DealsLeft = Annotated[int | None, Option(help="In a partie, counting this one.")]

TOTALS_TWICE = "give the totals as either --score, or --me and --opponent"


def load_blueprint(path: Path | None) -> "piquet.Blueprint":
    """The blueprint in a file, or else the shipped one."""
    from cardsolve.piquet._blueprint.blueprint import blueprint, read_blueprint

    return blueprint() if path is None else read_blueprint(path)


def load_record(form_name: str, path: Path, blanche_shown: bool = False) -> "Record":
    """A record, which must be of the form whose command was given."""
    from cardsolve.piquet._records.record import read_record
    from cardsolve.piquet._rules.forms import ALL_FORMS

    return read_record(path, (ALL_FORMS[form_name],), blanche_shown)


class RuleFlags(NamedTuple):
    """The rule options of the game for two."""

    target: Target = None
    no_small_cards: NoSmallCards = False
    blanche_shown: BlancheShown = False
    must_discard: MustDiscard = False

    def rules(self) -> "piquet.Rules":
        if self.no_small_cards and self.target is None:
            raise InputError("--no-small-cards is an option of au cent, so give a --target too")
        return cardsolve.piquet.Rules(
            younger_must_discard=self.must_discard,
            blanche_shown=self.blanche_shown,
            target=self.target,
            small_cards_count=not self.no_small_cards,
        )


class Standing(NamedTuple):
    """How a partie for two stands before a deal, from the user's side."""

    me: options.Me = None
    opponent: options.Opponent = None
    deals_left: DealsLeft = None


class Totals(NamedTuple):
    """How a game for three or four stands before a deal: by seat, or from the user's side."""

    score: Annotated[
        str | None, Option(help="The totals before the deal, Elder's first: 40-95-12, or 40-95.")
    ] = None
    me: options.Me = None
    opponents: Annotated[
        list[int] | None,
        Option(
            "--opponent", help="With --me, the other side's points. Normand takes two, left first."
        ),
    ] = None

    def standing(self, form_name: str, seat: int) -> tuple[int, ...] | None:
        """Each side's total, Elder's first, if the flags give them. `seat` is the user's."""
        from cardsolve._formats.notation import plain
        from cardsolve.piquet._records.subjects import read_totals
        from cardsolve.piquet._rules.forms import FORMS, checked_totals

        form = FORMS[form_name]
        if self.me is None and not self.opponents:
            if self.score is None:
                return None
            typed = plain(self.score, "score", "40-95")
            return checked_totals(form, read_totals(form, typed, seat))
        if self.score is not None:
            raise InputError(TOTALS_TWICE)
        totals, sides = [self.me, *(self.opponents or ())], len(form.side_names)
        if self.me is None or len(totals) != sides:
            how = "once" if sides == 2 else "twice: for the player on your left, then the other"
            raise InputError(f"{form.title} takes --me, and --opponent {how}")
        return checked_totals(form, [totals[(side - seat) % sides] for side in range(sides)])
