"""How quickly advice on Le Truc comes, and how well it agrees with its own values."""

import random
import statistics
from pathlib import Path

from harness import Figures, seconds, verdict

from cardsolve import truc

SCORES = (0, 0), (6, 3), (8, 10), (10, 10), (11, 4)


def positions(
    count: int, rng: random.Random, score: tuple[int, int], bot: object = None
) -> list[tuple[str, str]]:
    """Positions from a bot's play, or else from random legal play, in which most are deep."""
    found = []
    while len(found) < count:
        state = truc.Round.shuffled(rng, score)
        while not state.over:
            found.append((" ".join(state.hands[state.seat]), " ".join(state.history)))
            choices = [action for action in state.actions() if action not in ("propose", "concede")]
            state = state.after(bot(state.view()) if callable(bot) else rng.choice(choices))
    return found[:count]


def queries(_scratch: Path) -> Figures:
    """Queries a second on a loaded solution. The first batch also values the subgames it meets."""
    solution, rng, count = truc.solution_at((0, 0)), random.Random(0), 20_000
    solution.advise("7 8 9", "8 reste")  # This loads the kernels.
    results = {}
    for name, bot, resolve in (
        ("On the path", truc.Bot(seed=0), True),
        ("Anywhere, stored", None, False),
    ):
        for batch in "first", "second", "third":
            asked = positions(count, rng, (0, 0), bot)
            taken = seconds(
                lambda a=asked, r=resolve: [solution.advise(*each, resolve=r) for each in a]
            )
            results[f"{name}, {batch}"] = verdict(f"{name}, {batch} batch", count / taken, 10_000)
    return results


def slips(_scratch: Path) -> Figures:
    """Random legal play: how long each subgame takes to solve again, and the worst shortfall."""
    from cardsolve.truc._advice.resolving import Resolver

    times, solve = [], Resolver._solve

    def timed(*arguments: object) -> object:
        found = []
        times.append(seconds(lambda: found.append(solve(*arguments))))
        return found[0]

    truc.solve_points(rules=truc.Rules(2, 4)).advise("7 7 8", "raise", against="any")  # Loads.
    Resolver._solve, shortfalls, gains, rng = timed, [], {}, random.Random(0)
    for score in SCORES:
        solution = truc.solution_at(score)
        for position in positions(3000 // len(SCORES), rng, score):
            advice = solution.advise(*position)
            advised = [advice.values[a] for a, p in advice.probabilities.items() if p >= 0.01]
            shortfalls.append(max(advice.values.values()) - min(advised))
        for opening in "raise", "reste", *truc.Rules().pack[::4]:
            adviser, question = solution._read("7 8 A", opening, resolve=True, against=None)
            gains[f"{opening} at {score}"] = adviser.look_up(*question).active.gain
    Resolver._solve = solve
    worst = max(gains, key=gains.__getitem__)
    print(f"{len(times)} subgames. Of opening slips, {worst} gains most: {gains[worst]:.4%}")
    return {
        "subgames": len(times),
        "opening": {"slip": worst, "gain": gains[worst]},
        "shortfall": verdict("Worst shortfall, in %", 100 * max(shortfalls), 0.5, at_most=True),
        "median": verdict("Median seconds", statistics.median(times), 0.1, at_most=True),
        "95%": verdict("95th centile", statistics.quantiles(times, n=20)[-1], 1, at_most=True),
    }


def advised_game(_scratch: Path) -> Figures:
    """The whole game's bounds for the advised policy, which is the one that tables hold."""
    from cardsolve.truc._game.induction import certify_game
    from cardsolve.truc._game.values import shipped_values

    ratios = []

    def advised(score: tuple[int, int]) -> object:
        solution = truc.solution_at(score)
        ratios.append((solution._advised.exploitability() / solution.exploitability, score))
        return solution._advised.weights()

    start = certify_game(truc.Rules(), shipped_values(), advised, None)
    print(f"Bounds: {start.lower:.3%} to {start.upper:.3%}")
    print("The most exploitable beside its stored policy: {:.2f} times, at {}".format(*max(ratios)))
    exploitability = 100 * (start.upper - start.lower) / 2
    return {
        "bounds": [start.lower, start.upper],
        "exploitability": verdict("Exploitability, in %", exploitability, 0.06, at_most=True),
    }
