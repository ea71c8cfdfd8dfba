"""Put and Truco: how quickly a round is solved, the published values, and what the play teaches."""

import json
import random
import sys
from collections import defaultdict
from pathlib import Path

from harness import HERE, Figures, in_new_process, interval, seconds, verdict
from version import peak_megabytes

from cardsolve import truc
from cardsolve.truc._game.advisers import adviser_at
from cardsolve.truc._rules.notation import read_position
from cardsolve.truc._rules.rules import round_rules

GAMES = {"truc": truc.Rules(), "mineiro": truc.MINEIRO, "paulista": round_rules(truc.PAULISTA, "4")}
REFERENCE = HERE.parent / "tests" / "samples" / "truc-family-values.json"


def timed(job: str, game: str, points: int, accuracy: float) -> Figures:
    """In a process of its own: one solve, or the wait for a first hint, with the kernels loaded."""
    rules, score = GAMES[game], (points, points)
    truc.solve_points(rules=truc.Rules(3, 2), exploitability=1)
    truc.solve((4, 4), rules=truc.PUT, exploitability=1).advise("3 2 A")
    if job == "solve":
        taken = seconds(lambda: truc.solve(score, rules=rules, exploitability=accuracy))
    else:
        position = read_position("3 2 K", "", rules, score)
        taken = seconds(lambda: adviser_at(rules, score, in_play=True).advise(position))
    return {"seconds": taken, "megabytes": peak_megabytes()}


def speed(scratch: Path) -> Figures:
    """Truco's rounds beside Le Truc's at 0-0, each with the building of its tree."""
    runs = {
        job: in_new_process("truc_family.py", *job.split(), CARDSOLVE_CACHE=scratch)
        for job in (
            "solve truc 0 1e-4",
            "solve paulista 10 1.25e-4",
            "solve paulista 0 1e-3",
            "play paulista 0 0",
            "play mineiro 0 0",
        )
    }
    for job, run in runs.items():
        print(f"{job}: {run['seconds']:.1f} s, {run['megabytes'] or 0:.0f} MB")
    le_truc, late, first, *waits = (run["seconds"] for run in runs.values())
    return runs | {
        "10-10": verdict("Paulista at 10-10, times Le Truc", late / le_truc, 6, at_most=True),
        "0-0": verdict("Paulista at 0-0, times Le Truc", first / le_truc, 20, at_most=True),
        "wait": verdict("Seconds of waiting in play", max(waits), 10, at_most=True),
    }


def published(_scratch: Path) -> Figures:
    """Paulista's 21 published values, beside the whole game's rounds."""
    values = json.loads(REFERENCE.read_text())["paulista, published"]
    rounds = {("4", *map(int, score.split("-"))): v for score, v in values["vira 4"].items()}
    rounds |= {(vira[0], 10, 10): value for vira, value in values["10-10, by vira"].items()}
    errors = [
        abs(truc.solution_at((first, second), rules=truc.PAULISTA, vira=vira).value - value)
        for (vira, first, second), value in rounds.items()
    ]
    return verdict(f"The greatest of {len(errors)} errors, in %", 100 * max(errors), 0.03, True)


def findings(_scratch: Path) -> Figures:
    """What Paulista's stored policy does, with a vira of 4."""
    results = {f"11-{behind}": _hands_played_on_eleven(behind) for behind in (0, 5, 7, 8, 10)}
    rng, rules = random.Random(0), GAMES["paulista"]
    bot = truc.Bot(truc.solution_at((0, 0), rules=rules), seed=0, resolve=False)
    seen: dict[str, list[bool]] = defaultdict(list)

    def play(state: truc.Round, tricks: int) -> truc.Round:
        while not state.over and len((view := state.view()).board.tricks) < tricks:
            _count(view, action := bot(view), seen)
            state = state.after(action)
        return state

    first_tricks = [play(truc.Round.shuffled(rng, (0, 0), rules), 1) for _ in range(12_000)]
    for state in sorted(first_tricks, key=lambda each: each.history):  # Each leaf is unfolded once.
        seen["A round is raised"].append("truco" in play(state, 3).history)
    return results | {
        what: interval(what, (100 * each for each in times), "%")
        for what, times in sorted(seen.items())
    }


def _count(view: truc.View, action: str, seen: dict[str, list[bool]]) -> None:
    board = view.board
    leads, trick = len(board.played[0]) == len(board.played[1]), len(board.tricks) + 1
    if "truco" in view.actions:
        seen[f"Truco in trick {trick}, {'on lead' if leads else 'following'}"].append(
            action == "truco"
        )
    if board.offer == "truco":
        for answer in view.actions:
            seen[f"Truco is answered with {answer}"].append(action == answer)
    elif (
        board.tricks == (view.seat,) and leads and not board.offer and action not in view.rules.bets
    ):
        kind = "a manilha" if len(view.hand[0]) > 1 else "a 3" if view.hand[0] == "3" else "less"
        seen["The first trick's winner hides"].append(action.startswith("down"))
        seen[f"He hides, keeping {kind}"].append(action.startswith("down"))


def _hands_played_on_eleven(behind: int) -> Figures:
    solution = truc.solution_at((11, behind), rules=GAMES["paulista"])
    table = solution.table().to_pandas().query("history == '' and action == 'accept'")
    share = float((table.reach * table.probability).sum())
    played = set(table.hand[table.probability > 0.5])
    shown = ["5C 4 4", "5D Q 4", "5D K J", "3 3 4", "3 2 4", "3 2 K", "3 A K", "3 K J", "2 A K"]
    print(f"At 11-{behind} he plays {share:.0%} of hands:", [h for h in shown if h in played])
    return {"share": share}


if __name__ == "__main__":
    print(json.dumps(timed(sys.argv[1], sys.argv[2], int(sys.argv[3]), float(sys.argv[4]))))
