"""A solved round as an HTML page. `figures.py` draws the same charts with matplotlib."""

import heapq

from cardsolve._core.filesystem import FilePath, check_writable, write_text
from cardsolve._core.public import public
from cardsolve._formats.templating import render
from cardsolve.truc._advice.explanation import RangeAdvice, range_advice
from cardsolve.truc._advice.solution import Solution, checked_solution
from cardsolve.truc._game.odds import odds
from cardsolve.truc._rules.notation import house_name, read_history, round_name
from cardsolve.truc._rules.rules import (
    DEALER,
    NON_DEALER,
    RANKS,
    SEATS,
    Rules,
    game_rules,
    is_le_truc,
    respelt,
    score_step,
)
from cardsolve.truc._rules.situation import DOWN, ELEVEN, Situation, is_down
from cardsolve.truc._study.betting import betting
from cardsolve.truc._study.rules_of_thumb import RulesOfThumb
from cardsolve.truc._study.sheet import CheatSheet, cheat_sheet

# Cards are in blues. Each kind has a grey of its own, for print. components.css has the same.
COLOURS = {
    "highest card": "#1f4f8f",
    "middle card": "#5c91cb",
    "lowest card": "#eaf3fd",
    "raise": "#eea032",
    "reste": "#611410",
    "accept": "#387f54",
    "concede": "#cdcdcd",
}

_COVERED = 0.99  # The share of rounds that the explorer follows to their end.
_SELDOM = 0.01  # Of the reach of the likeliest hand.
_LEAST_SHOWN = 0.005  # A share that would be printed as 0%.
_KINDS = {name.split()[0]: name for name in COLOURS}  # By their classes in components.css.


@public
def report(solution: Solution, path: FilePath) -> None:
    """Write one HTML page that needs no network: charts, the cheat sheet and an explorer.

    Args:
        solution: A solved round.
        path: The file to write.

    Raises:
        InputError: If `solution` is not a solved round.
        FileError: If the file cannot be written.

    Examples:
        >>> from cardsolve import truc
        >>> truc.report(truc.solve_points(rules=truc.Rules(ranks=4, copies=2)), "report.html")
    """

    check_writable(path)
    write_text(path, _report_page(checked_solution(solution)))


def by_kind(hand: str, mix: dict[str, float]) -> list[float]:
    """A mix as shares of the kinds of action in `COLOURS`."""
    cards, shares = hand.split(), dict.fromkeys(COLOURS, 0.0)
    for action, chance in mix.items():
        if action in cards:
            place = (
                "highest" if action == cards[0] else "lowest" if action == cards[-1] else "middle"
            )
            action = f"{place} card"
        if chance:  # A redeal is never proposed, and has no colour.
            shares[action if action in shares else "raise"] += chance  # Such as "truco".
    return list(shares.values())


def legend(rules: Rules) -> dict[str, str]:
    """What the game calls each kind of action in the first trick's charts. None is an answer."""
    kinds = {kind: kind for kind in COLOURS if kind not in ("accept", "concede")}
    if rules.stakes:
        del kinds["reste"]
        kinds["raise"] = rules.bets[0] if rules.bets else "raise"
    return kinds


def first_trick_advice(solution: Solution) -> dict[str, RangeAdvice]:
    """The opening, and then the dealer's answer to each lead, once a player on 11 has accepted."""
    on_eleven = Situation.opening(solution.rules, solution.score).offer == ELEVEN
    start = "accept " if on_eleven else ""
    return {lead: _advice_after(solution, start + lead) for lead in ("", *solution.rules.cards)}


def points_in(rules: Rules) -> range:
    """The points that a player can have before a round."""
    return range(0, rules.target, score_step(rules))


def win_chances(solution: Solution) -> dict[str, list[list[float]]]:
    """Each seat's own, by his `points_in` and his opponent's. A round for points has none."""
    if solution.score is None:
        return {}
    scores, span = odds(rules=game_rules(solution.rules)).scores, points_in(solution.rules)
    return {
        SEATS[NON_DEALER]: [[scores[mine, his].value for his in span] for mine in span],
        SEATS[DEALER]: [[1 - scores[his, mine].value for his in span] for mine in span],
    }


def title(solution: Solution) -> str:
    """Which round this is."""
    rules = solution.rules
    vira = f", vira {rules.vira}" if rules.vira else ""
    return f"{rules.name} {round_name(solution.score)}{vira}{house_name(rules)}"


def _about_the_pack(rules: Rules) -> str:
    if not is_le_truc(rules):
        return f"Cards rank {' '.join(rules.cards)}, and {len(rules.pack)} can be dealt."
    order = " ".join(respelt(RANKS, rules.sixes))
    return f"Cards rank {order}, and this pack has {rules.copies} each of the top {rules.ranks}."


def _advice_after(solution: Solution, history: str) -> RangeAdvice:
    return range_advice(solution._adviser, read_history(history, solution.rules, solution.score))


def _likely_histories(solution: Solution, covered: float) -> tuple[dict[str, RangeAdvice], float]:
    """The likeliest histories, until a share of rounds can be followed to the end; and that share.

    A history that ends the round needs no advice, and has none. Nor is any followed past a
    face-down card, after which the two players know different histories.
    """
    found, ended, hidden, waiting = dict[str, RangeAdvice](), 0.0, 0.0, [(-1.0, "")]
    while waiting and ended + hidden < covered:
        _, history = heapq.heappop(waiting)
        found[history] = here = _as_seen(_advice_after(solution, history))
        for action, share in here.frequencies().items():
            if here.situation.after(action).over:
                ended += share * here.reach
            elif action == DOWN:
                hidden += share * here.reach
            elif share:
                heapq.heappush(waiting, (-share * here.reach, f"{history} {action}".strip()))
    return found, ended


def _as_seen(advice: RangeAdvice) -> RangeAdvice:
    """The advice, with all face-down cards as the one action that the opponent sees."""
    hands = {}
    for hand, (reach, mix) in advice.hands.items():
        seen = {action: chance for action, chance in mix.items() if not is_down(action)}
        if len(seen) < len(mix):
            seen[DOWN] = sum(chance for action, chance in mix.items() if is_down(action))
        hands[hand] = reach, seen
    return advice._replace(hands=hands)


def _cells(advice: RangeAdvice) -> list[tuple[str, list[tuple[str, float]], str]]:
    """For each hand: its cards, the share of each kind of action, and its mix in figures."""
    cells = []
    for hand, (_, mix) in advice.hands.items():
        shown = {action: chance for action, chance in mix.items() if chance >= _LEAST_SHOWN}
        parts = [part for part in zip(_KINDS, by_kind(hand, shown), strict=True) if part[1]]
        figures = "\n".join(f"{action}: {chance:.0%}" for action, chance in shown.items())
        cells.append((hand, parts, figures))
    return cells


def _explorer_entry(advice: RangeAdvice) -> list[object]:
    """One history for the page's explorer. There are thousands, so each is short.

    It has the seat, the reach, each action with its frequency and whether it ends the round, and
    the hands. Those are one text: each hand, a "?" if it is rare, and a percent for each action.
    """
    situation, frequencies = advice.situation, advice.frequencies()
    legal = *situation.actions(situation.cards), DOWN
    taken = [action for action in legal if frequencies.get(action)]
    actions = [(a, round(frequencies[a], 4), int(situation.after(a).over)) for a in taken]
    seldom, hands = _SELDOM * max(reach for reach, _ in advice.hands.values()), []
    for hand, (reach, mix) in advice.hands.items():
        if reach:
            percents = (str(round(100 * mix.get(action, 0)) or "") for action in taken)
            name = f"{hand}?" if reach < seldom else hand
            hands.append(",".join([name, *percents]).rstrip(","))
    return [situation.seat, round(advice.reach, 5), actions, ";".join(hands)]


def _report_page(solution: Solution) -> str:
    """The whole report."""
    by_history, covered = _likely_histories(solution, _COVERED)
    return render(
        __package__,
        "truc.html",
        title=title(solution),
        solution=solution,
        pack=_about_the_pack(solution.rules),
        kinds={kind.split()[0]: name for kind, name in legend(solution.rules).items()},
        points=points_in(solution.rules),
        chances=win_chances(solution),
        first_trick={
            history: _cells(advice) for history, advice in first_trick_advice(solution).items()
        },
        betting=betting(solution),
        sheet=cheat_sheet(solution),
        lines={history: _explorer_entry(advice) for history, advice in by_history.items()},
        covered=covered,
    )


def sheet_page(sheet: CheatSheet | RulesOfThumb) -> str:
    """The cheat sheet alone, or a list of rules."""
    if isinstance(sheet, RulesOfThumb):
        parts = {"title": sheet.title, "parts": sheet._parts(), "notes": sheet.notes}
        return render(__package__, "rules_page.html", **parts)
    return render(__package__, "sheet_page.html", title=sheet.title, sheet=sheet)
