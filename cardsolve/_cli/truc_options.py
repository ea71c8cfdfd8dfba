"""The options that choose Le Truc's rules, and one round of it."""

import inspect
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Option

import cardsolve
from cardsolve._cli.output import keeping
from cardsolve._core.errors import InputError
from cardsolve.truc._rules.rules import SWITCH_HELP

if TYPE_CHECKING:
    from cardsolve import truc

ScoreText = Annotated[
    str | None, Option("--score", help="The score, the non-dealer's first.", show_default="0-0")
]
Points = Annotated[bool, Option("--points", help="One round alone, for expected points.")]
Resolve = Annotated[bool, Option(help="Solve the rest of a round again after an opponent's slip.")]


def _rule_option(name: str, default: int, about: str) -> inspect.Parameter:
    option = Option(f"--{name.replace('_', '-')}", help=about, rich_help_panel="Rule options")
    kind, annotation = inspect.Parameter.KEYWORD_ONLY, Annotated[type(default), option]
    return inspect.Parameter(name, kind, default=default, annotation=annotation)


def truc_rules(**flags: Any) -> "truc.Rules":
    """The rules that the flags choose. The signature below gives it a flag for every switch."""
    return cardsolve.truc.Rules(**flags)


truc_rules.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
    [
        _rule_option("ranks", 8, "Ranks in the pack, from the top."),
        _rule_option("copies", 4, "Cards of each rank."),
        _rule_option("target", 12, "Points that win a game."),
        *(_rule_option(name, False, about) for name, about in SWITCH_HELP.items()),
    ]
)


def if_given(rules: "truc.Rules") -> "truc.Rules | None":
    """The rules, or None if no flag changed them."""
    return None if rules == cardsolve.truc.Rules() else rules


def check_one_score(text: str | None, me: int | None, opponent: int | None) -> None:
    """Refuse a score that is given in both ways."""
    if text is not None and (me is not None or opponent is not None):
        raise InputError("give the score as either --score, or --me and --opponent")


def chosen_scores(
    texts: list[str] | None, points: bool, rules: "truc.Rules"
) -> list[tuple[int, int]] | None:
    """The scores of a --score that may be repeated or be "all". None is a round for points."""
    from cardsolve.truc._game.game_table import checked_scores
    from cardsolve.truc._rules.notation import read_score

    if points:
        WhichRound(texts[0] if texts else None, points).chosen_score()  # It refuses any score.
        return None
    typed = [text.strip().lower() for text in texts or ["0-0"]]
    if "all" not in typed:
        return checked_scores(map(read_score, typed), rules)
    if len(typed) > 1:
        raise InputError("--score all is every score, so give no other")
    return checked_scores("all", rules)


def solved(score: tuple[int, int] | None, rules: "truc.Rules") -> "truc.Solution":
    """The solution of the round at a score, or for None that of the round for points."""
    if score is None:
        return cardsolve.truc.solve_points(rules=rules)
    return cardsolve.truc.solution_at(score, rules=rules)


class WhichRound(NamedTuple):
    """A round at some score of a game, or one that is played alone for points."""

    score: ScoreText = None
    points: Points = False

    def chosen_score(self) -> tuple[int, int] | None:
        """The score asked for, or None for a round for points."""
        from cardsolve.truc._rules.notation import read_score

        if not self.points:
            return read_score("0-0" if self.score is None else self.score)
        if self.score is not None:
            raise InputError("a round for --points has no --score; give one or the other")
        return None

    def solution(self, rules: "truc.Rules", base: Path | None = None) -> "truc.Solution":
        """This round's solution, or else the one that is saved in the file `base`."""
        from cardsolve.truc._advice.solution import checked_solution
        from cardsolve.truc._rules.rules import same_game

        if base is None:
            return solved(self.chosen_score(), rules)
        no_others = "--base holds its own score and rules, so give no others"
        if self.score is not None or self.points:
            raise InputError(no_others)
        saved = checked_solution(cardsolve.load(base))
        if not (same_game(rules, cardsolve.truc.Rules()) or same_game(rules, saved.rules)):
            raise InputError(f"{no_others}: {base} is for {saved.rules}, and you gave {rules}")
        return saved._for_the_pack_of(rules) if rules.sixes else saved

    def keeping(self, solution: "truc.Solution") -> AbstractContextManager[None]:
        """Save a round for points if writing from it fails. Any other is in the cache already."""
        return keeping(solution.save) if self.points else nullcontext()
