"""The options that Piquet's commands share: records, blueprints, rules and the state of a game."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Argument, Option

import cardsolve
from cardsolve._cli import options
from cardsolve._core.errors import InputError
from cardsolve.piquet._rules.forms import TWO_HAND, Form

if TYPE_CHECKING:
    from cardsolve import piquet
    from cardsolve.piquet._records.record import Record

# The parameters that only the game for two has. The other forms' commands leave them out.
FOR_TWO_ONLY = (
    "blueprint", "method", "parties", "deals_left",
    "target", "no_small_cards", "younger_must_discard",
)  # fmt: skip

RecordFile = Annotated[Path, Argument(help="A record, typed or saved by play.")]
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


def load_record(form: Form, path: Path, blanche_shown: bool) -> "Record":
    """A record, which must be of the form whose command was given."""
    from cardsolve.piquet._records.record import read_record

    return read_record(path, (form,), blanche_shown)


class RuleFlags(NamedTuple):
    """The rule options. Each is named as the field of `Rules` that it sets, or as its opposite."""

    target: Target = None
    no_small_cards: NoSmallCards = False
    blanche_shown: BlancheShown = False
    younger_must_discard: MustDiscard = False

    def rules(self, form: Form = TWO_HAND) -> Any:
        """The `Rules` of a form."""
        from cardsolve.piquet._rules.several import classes_of

        if self.no_small_cards and self.target is None:
            raise InputError("--no-small-cards is an option of au cent, so give a --target too")
        return classes_of(form).rules(**self._options())

    def check_played_by(self, played: Form, path: Path) -> None:
        """Refuse an option that a resumed record is not played by."""
        from cardsolve.piquet._rules.two_hand import Rules, form_name

        if self.target not in (None, played.target):
            wanted = form_name(Rules(target=self.target))
            raise InputError(f"{path} is a record of {form_name(played)}, not of {wanted}")
        for name, value in self._options().items():
            if getattr(played, name) != value:
                flag = "no_small_cards" if name == "small_cards_count" else name
                raise InputError(f"{path} is played without --{flag.replace('_', '-')}")

    def _options(self) -> dict[str, Any]:
        """The fields of `Rules` that the flags set."""
        given = {name: value for name, value in self._asdict().items() if value is not False}
        if given.pop("no_small_cards", False):
            given["small_cards_count"] = False
        return options.given(**given)


class Totals(NamedTuple):
    """How a game stands before a deal: by seat, or from the user's side."""

    score: Annotated[
        str | None, Option(help="Each side's total before the deal, Elder's first, as in 40-95.")
    ] = None
    me: options.Me = None
    opponents: Annotated[
        list[int] | None,
        Option("--opponent", help="With --me, the points of each other side, from your left."),
    ] = None
    deals_left: DealsLeft = None

    def by_side(self, form: Form, seat: int) -> tuple[int, ...] | None:
        """Each side's total, Elder's first, if the flags give them. `seat` is the user's."""
        from cardsolve._formats.notation import plain
        from cardsolve.piquet._records.subjects import read_totals

        if self.me is None and not self.opponents:
            if self.score is None:
                return None
            return read_totals(form, plain(self.score, "score", "40-95"), seat)
        if self.score is not None:
            raise InputError(TOTALS_TWICE)
        opponents, sides = self.opponents or [], len(form.side_names)
        if self.me is None or len(opponents) != sides - 1:
            how = "once" if sides == 2 else "for each other player, from your left"
            raise InputError(f"{form.title} takes --me, and --opponent {how}")
        totals = [self.me, *opponents]
        return tuple(totals[(side - seat) % sides] for side in range(sides))


class Library(NamedTuple):
    """The functions that rest on a form's search, which is all that differs between the forms."""

    player: Callable[..., Any]
    advise: Callable[..., Any]
    review: Callable[..., Any]  # It takes a record that has been read.
    match: Callable[..., Any]  # It takes the number of shuffles as `shuffles_are`.
    shuffles_are: str


def library_for(form: Form, blueprint: Path | None) -> Library:
    """Those of a form. For two players they use the blueprint in a file, or the shipped one."""
    if form is not TWO_HAND:
        from cardsolve.piquet.several import _advice, _play

        match = partial(_play.match, form.name)
        return Library(_play.player, _advice.advise, _play.review_of, match, "deals")
    from cardsolve.piquet._play.review import review_of

    solved, two_hand = load_blueprint(blueprint), cardsolve.piquet
    player, advise, review = (
        partial(function, blueprint=solved)
        for function in (two_hand.player, two_hand.advise, review_of)
    )
    return Library(player, advise, review, two_hand.match, "pairs")
