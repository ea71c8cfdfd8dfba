"""The options that choose the rules of Le Truc or of a relative, and one round of it."""

import dataclasses
import inspect
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Option

import cardsolve
from cardsolve._cli.output import keeping
from cardsolve._core.checks import one_of
from cardsolve._core.errors import InputError
from cardsolve.truc._rules.rules import (
    MINEIRO,
    PAULISTA,
    PUT,
    SWITCH_HELP,
    Rules,
    same_game,
    usual_rules,
)

if TYPE_CHECKING:
    from cardsolve import truc

ScoreText = Annotated[
    str | None, Option("--score", help="The score, the non-dealer's first.", show_default="0-0")
]
Points = Annotated[bool, Option("--points", help="One round alone, for expected points.")]
Resolve = Annotated[bool, Option(help="Solve the rest of a round again after an opponent's slip.")]


_SIZE_HELP = {
    "ranks": "Ranks in the pack, from the top.",
    "copies": "Cards of each rank.",
    "target": "Points that win a game.",
}


def _rule_option(name: str, kind: Any, default: object, about: str) -> inspect.Parameter:
    option = Option(f"--{name.replace('_', '-')}", help=about, rich_help_panel="Rule options")
    annotation = Annotated[kind, option]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )


def _rules_from_flags(
    variants: Mapping[str, Rules], switches: tuple[str, ...], with_vira: bool = False
) -> Callable[..., Rules]:
    """A function whose parameters are a game's flags, and which gives the rules that they choose.

    The first of the `variants` is the default, and they all have the same sizes.
    """
    default, usual = next(iter(variants.items()))

    def chosen(variant: str = default, **flags: Any) -> Rules:
        game = variants[one_of("--variant", variant.strip().lower(), tuple(variants))]
        return dataclasses.replace(game, **flags)

    flags = [_rule_option(name, int, getattr(usual, name), _SIZE_HELP[name]) for name in _SIZE_HELP]
    flags += (_rule_option(name, bool, False, SWITCH_HELP[name]) for name in switches)
    if with_vira:
        about = "The card that is turned up, which a round of Paulista needs."
        flags.insert(0, _rule_option("vira", str | None, None, about))
    if len(variants) > 1:
        flags.insert(0, _rule_option("variant", str, default, f"{' or '.join(variants)}."))
    chosen.__signature__ = inspect.Signature(flags)  # type: ignore[attr-defined]
    return chosen


_TRUCO = {"paulista": PAULISTA, "mineiro": MINEIRO}
truc_rules = _rules_from_flags({"truc": Rules()}, tuple(SWITCH_HELP))
put_rules = _rules_from_flags({"put": PUT}, ("spoiler_leads",))
truco_rules = _rules_from_flags(_TRUCO, ("spoiler_leads",))
truco_round_rules = _rules_from_flags(_TRUCO, ("spoiler_leads",), with_vira=True)


def group_of(rules: Rules) -> str:
    """The word after "cardsolve" in a game's commands."""
    return {PUT.name: "put", PAULISTA.name: "truco", MINEIRO.name: "truco"}.get(rules.name, "truc")


def if_given(rules: Rules) -> Rules | None:
    """The rules, or None if they are Le Truc's and no flag changed them."""
    return None if rules == Rules() else rules


def check_one_score(text: str | None, me: int | None, opponent: int | None) -> None:
    """Refuse a score that is given in both ways."""
    if text is not None and (me is not None or opponent is not None):
        raise InputError("give the score as either --score, or --me and --opponent")


def chosen_scores(
    texts: list[str] | None, points: bool, rules: Rules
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


def solved(score: tuple[int, int] | None, rules: Rules) -> "truc.Solution":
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

    def solution(self, rules: Rules, base: Path | None = None) -> "truc.Solution":
        """This round's solution, or else the one that is saved in the file `base`."""
        from cardsolve.truc._advice.solution import checked_solution

        if base is None:
            return solved(self.chosen_score(), rules)
        no_others = "--base holds its own score and rules, so give no others"
        if self.score is not None or self.points:
            raise InputError(no_others)
        saved = checked_solution(cardsolve.load(base))
        if not (same_game(rules, usual_rules(rules)) or same_game(rules, saved.rules)):
            raise InputError(f"{no_others}: {base} is for {saved.rules}, and you gave {rules}")
        return saved._for_the_pack_of(rules) if rules.sixes or rules.vira else saved

    def keeping(self, solution: "truc.Solution") -> AbstractContextManager[None]:
        """Save a round for points if writing from it fails. Any other is in the cache already."""
        return keeping(solution.save) if self.points else nullcontext()
