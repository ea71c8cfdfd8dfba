"""Measure the common advice about Le Truc. This prints the findings in docs/study-truc.md.

python examples/truc_findings.py            the real game, in about half an hour
python examples/truc_findings.py --quick    a small pack, to see that it runs
"""

import math
import random
import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations_with_replacement

from cardsolve import truc

QUICK = "--quick" in sys.argv
RULES = truc.Rules(3, 2, 2) if QUICK else truc.Rules()
ROUNDS = 300 if QUICK else 20_000
LATER_SCORES = [(1, 1)] if QUICK else [(6, 6), (9, 9), (10, 8), (8, 10), (11, 6), (6, 11)]
LEVEL_SCORES = [points for points in (0, 6, 9, 10, 11) if points < RULES.target]
SEATS = "non-dealer", "dealer"
HABITS = (
    "never bluff",
    "never bet as leader",
    "never bet as follower",
    "always win in trick 1",
    "never spoil",
    "never reste",
)
HOUSE_RULES = "doubling", "spoiler_leads", "non_dealer_wins_ties"
ORDER = "78AKQJT9"


def table(title: str, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Print Markdown."""
    header = list(header)
    print(f"\n{title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def rate(outcomes: list[bool]) -> str:
    """A share with its 95% interval."""
    share = sum(outcomes) / len(outcomes)
    return f"{share:.1%} ± {1.96 * math.sqrt(share * (1 - share) / len(outcomes)):.1%}"


def self_play(solution: truc.Solution, rounds: int) -> dict[str, list[bool]]:
    """Yes-or-no observations from rounds of the solution against itself."""
    bot, rng, seen = truc.Bot(solution, seed=1), random.Random(2), defaultdict(list)
    for _ in range(rounds):
        state, cards, winners = truc.Round.shuffled(rng, solution.score, RULES), [], []
        while not state.over:
            action, trick = bot(state.view()), len(cards) // 2 + 1
            if state.history[-1:] == ("raise",):
                bettor = "follower" if len(cards) % 2 else "leader"
                seen[f"A raise by the {bettor} in trick {trick} is conceded"].append(
                    action == "concede"
                )
            if action in ORDER:
                if len(cards) == 1 and cards[0] in state.view().hand:
                    seen["The dealer spoils trick 1 when he can"].append(action == cards[0])
                if len(cards) % 2 and action != cards[-1]:
                    beaten = ORDER.index(action) < ORDER.index(cards[-1])
                    winners.append((trick, state.seat if beaten else 1 - state.seat))
                cards.append(action)
            state = state.after(action)
        for trick, seat in winners[:2]:
            if trick < 3:
                seen[f"The winner of trick {trick} takes the round"].append(seat == state.winner)
        seen["Mon reste is said"].append("reste" in state.history)
    return seen


def price(solution: truc.Solution, habit: str, seat: str) -> str:
    """What a habit costs a player who otherwise adapts, against one who knows of it."""
    if seat == "non-dealer" and habit.endswith("in trick 1"):
        return "he leads"
    found = truc.exploit(solution, habit, seat=seat, exploitability=2e-4, changes=0)
    error = max(found.upper - found.value, found.value - found.lower) + 2 * solution.exploitability
    return f"{100 * found.gain:.2f} ± {100 * error:.2f}"


def redeal_costs(solution: truc.Solution) -> list[float]:
    """By seat, the cost of wanting a redeal with each hand that is worth less than a new one."""
    rows = []
    for hand in map(" ".join, combinations_with_replacement(ORDER[: RULES.ranks], 3)):
        if max(map(hand.count, ORDER)) <= RULES.copies:
            if solution.advise(hand, resolve=False).values["propose"] < solution.value:
                rows.append((hand, "", "propose", 1))
            values = solution.advise(hand, "propose", resolve=False).values
            if values["agree"] > values["refuse"]:
                rows.append((hand, "propose", "agree", 1))
    columns = zip(
        ("hand", "history", "action", "probability"), zip(*rows, strict=True), strict=True
    )
    graded = truc.grade({name: list(column) for name, column in columns}, solution, costliest=0)
    return [solution.value - graded.lower, graded.upper - solution.value]


def dealers_edge(rules: truc.Rules) -> list[str]:
    """His chance of the game from level scores. A house rule first solves every score."""
    odds = truc.odds(rules=rules).scores
    return [f"{1 - odds[n, n].value:.1%}" for n in LEVEL_SCORES]


def main() -> None:
    """Print every table."""
    start = truc.solution_at((0, 0), rules=RULES)
    seen = self_play(start, ROUNDS)
    table("Self-play", ["At 0-0", "How often"], ((k, rate(v)) for k, v in sorted(seen.items())))
    table(
        "Bluffing",
        ["Seat", "Trick", "Turns with a bet", "Bets that are bluffs"],
        (
            (
                row.seat,
                row.trick,
                f"{row.bets / row.turns:.1%}",
                f"{row.bluffs / (row.bets or 1):.1%}",
            )
            for row in truc.betting(start)
        ),
    )
    table(
        "Prices",
        ["Habit", *(f"As {seat}" for seat in SEATS)],
        ((f"`{habit}`", *(price(start, habit, seat) for seat in SEATS)) for habit in HABITS),
    )
    print(
        "| Redeal with weak hands | {:.2f} | {:.2f} |".format(
            *(100 * c for c in redeal_costs(start))
        )
    )
    table(
        "Mon reste",
        ["Score", "Rounds with mon reste"],
        (
            (
                f"{a}-{b}",
                rate(
                    self_play(truc.solution_at((a, b), rules=RULES), ROUNDS // 8)[
                        "Mon reste is said"
                    ]
                ),
            )
            for a, b in LATER_SCORES
        ),
    )
    level = [f"{n}-{n}" for n in LEVEL_SCORES]
    table("The dealer's edge", ["Score", *level], [["Dealer wins", *dealers_edge(RULES)]])
    table(
        "Under house rules",
        ["The dealer wins, with", *level],
        ([f"`{name}`", *dealers_edge(replace(RULES, **{name: True}))] for name in HOUSE_RULES),
    )


if __name__ == "__main__":
    main()
