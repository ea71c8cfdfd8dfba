"""Write a bundle: the whole game's policy as a folder, for an app that has no Python.

Beside the index and the weights, which `game_policy.py` reads too, the folder has a reader in
JavaScript, and test cases with which a port to another language can check itself.
"""

import functools
import json
import math
import os
import random
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from cardsolve._core import progress
from cardsolve._core.chance import sample_from
from cardsolve._core.checks import instance_of
from cardsolve._core.errors import FileError, InputError
from cardsolve._core.filesystem import (
    FilePath,
    check_writable,
    checked_path,
    replacing,
    write_text,
)
from cardsolve._core.public import public
from cardsolve._core.workers import Jobs, check_executor, thread_count
from cardsolve.truc._advice.advice import Mix
from cardsolve.truc._game.game_policy import (
    INDEX,
    GamePolicy,
    StoredPolicy,
    deflated,
    fingerprint,
    is_bundle,
    score_file,
    solved_policy,
)
from cardsolve.truc._game.values import DATA, scores_of
from cardsolve.truc._rules.notation import SPOKEN
from cardsolve.truc._rules.round import Round, View, shuffled_hands
from cardsolve.truc._rules.rules import (
    DEALER,
    HAND_SIZE,
    Rules,
    Score,
    check_le_truc,
    checked_rules,
    options_of,
    same_game,
)
from cardsolve.truc._rules.scoring import Game

CASES = "cases.json"
_READER = "truc.mjs", "truc.d.mts"
_LEAST_ROUNDS, _LEAST_ROUNDS_A_SCORE = 60, 4  # In the test cases.
_SLIP_CHANCES = 0.0, 0.3, 1.0  # In a test case, how often an action is drawn without the policy.

Case = dict[str, Any]


@public
def write_bundle(
    folder: FilePath,
    *,
    rules: Rules | None = None,
    policy: GamePolicy | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
) -> GamePolicy:
    """Write the whole game's policy as a folder for an app, with a reader in JavaScript.

    It solves the round at every score, as `write_policy` does, and an interrupted run resumes.

    Args:
        folder: Where to write. It is made if need be. An earlier bundle there is replaced, and
            other files are left alone.
        rules: The rule options. By default they are the `policy`'s, or else the real game's.
        policy: A whole game's policy to copy, so that nothing is solved.
        threads: As for `solve_all`.
        executor: As for `solve_all`.

    Returns:
        The policy, which answers from the folder.

    Raises:
        FileError: If the folder cannot be written, or a file that is no part of a bundle would be
            replaced.
        InputError: If the policy is for other rules, or the game is one of Le Truc's relatives.

    Examples:
        >>> from pathlib import Path
        >>> from cardsolve import truc
        >>> policy = truc.write_bundle("bot", rules=truc.Rules(ranks=4, copies=2, target=2))
        >>> policy.exploitability < 0.001
        True
        >>> sorted(file.name for file in Path("bot").glob("*.bin"))
        ['0-0.bin', '0-1.bin', '1-0.bin', '1-1.bin']
    """
    folder, rules = checked_path(folder), _rules_for(policy, rules)
    check_le_truc(rules, "A bundle is")
    check_executor(executor)
    threads_here = thread_count(threads)
    _prepare_folder(folder, rules)
    source = (
        solved_policy(rules, threads, executor)
        if policy is None
        else nullcontext(StoredPolicy(rules, policy.lower, policy.upper, policy._read_round))
    )
    with source as stored:
        _write_policy_and_reader(folder, stored, _score_files(stored, threads_here))
        written = GamePolicy(folder)
        rounds_a_score = max(_LEAST_ROUNDS_A_SCORE, math.ceil(_LEAST_ROUNDS / rules.target**2))
        write_text(folder / CASES, cases_as_json(rules, rounds_a_score, written.probabilities))
    return written


def _rules_for(policy: GamePolicy | None, rules: Rules | None) -> Rules:
    """The bundle's rules. They may differ from those of a given policy only in `sixes`."""
    if policy is None:
        return checked_rules(rules)
    instance_of(GamePolicy, policy, "policy must be a truc.GamePolicy")
    rules = checked_rules(policy.rules if rules is None else rules)
    if not same_game(rules, policy.rules):
        raise InputError(
            f"the policy is for {policy.rules}, not {rules}; give the same rule options, or none"
        )
    return rules


def file_names(rules: Rules) -> list[str]:
    """Every file of a bundle."""
    return [INDEX, *_READER, CASES, *map(score_file, scores_of(rules))]


def _earlier_files(folder: Path) -> list[str]:
    """The files of the bundle that is in a folder already, if there is one."""
    try:
        return file_names(GamePolicy(folder).rules) if is_bundle(folder) else []
    except FileError as error:
        raise FileError(f"{error}, so it was not replaced; name another folder") from error


def _prepare_folder(folder: Path, rules: Rules) -> None:
    """Make the folder, and refuse it unless a bundle can be written there without loss."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"cannot make the folder {folder}: {error.strerror}") from error
    earlier = set(_earlier_files(folder))
    for name in file_names(rules):
        if name not in earlier and os.path.lexists(folder / name):
            raise FileError(
                f"{folder / name} is no part of a bundle, and would be replaced; move it, or name "
                "another folder"
            )
        check_writable(folder / name)


def _score_files(stored: StoredPolicy, threads: int) -> dict[str, bytes]:
    """The contents of each score's file, by its name."""
    files: dict[str, bytes] = {}
    with ThreadPoolExecutor(threads) as pool:
        Jobs(
            "Compressing each round",
            scores_of(stored.rules),
            call=lambda score: lambda: deflated(stored.weights_at(score)),
            take=lambda score, data: files.update({score_file(score): data}),
        ).run(pool)
    return files


def _write_policy_and_reader(folder: Path, stored: StoredPolicy, rounds: dict[str, bytes]) -> None:
    """The index goes first, so that a half-written bundle is known for one, and can be replaced."""
    listing = {name: fingerprint(data) for name, data in rounds.items()}
    _prepare_folder(folder, stored.rules)  # Again, since solving may have taken many minutes.
    for name in set(_earlier_files(folder)) - set(file_names(stored.rules)):
        (folder / name).unlink(missing_ok=True)
    write_text(folder / INDEX, json.dumps(stored.header() | {"files": listing}) + "\n")
    for name, data in (rounds | {name: (DATA / name).read_bytes() for name in _READER}).items():
        with replacing(folder / name) as stream:
            stream.write(data)


# Test cases


def cases_as_json(
    rules: Rules, rounds_a_score: int, mix_at: Callable[[View], Mix] | None = None
) -> str:
    """Seeded test cases, one to a line. Without `mix_at` they test only the rules."""
    rng, scores = random.Random(0), scores_of(rules)
    rounds: list[Case] = []
    for done, score in enumerate(scores, 1):
        rounds += (_round_case(rules, score, mix_at, rng) for _ in range(rounds_a_score))
        progress.report("Making the test cases", done / len(scores), "")
    positions = [_position_case(rules, rng.choice(case["turns"])["view"], rng) for case in rounds]

    compact = functools.partial(json.dumps, separators=(",", ":"))

    def listed(cases: Sequence[Case]) -> str:
        return "[\n" + ",\n".join(map(compact, cases)) + "\n]"

    options = compact(options_of(rules))
    return f'{{"rules":{options},"rounds":{listed(rounds)},"positions":{listed(positions)}}}\n'


def _round_case(
    rules: Rules, score: Score, mix_at: Callable[[View], Mix] | None, rng: random.Random
) -> Case:
    """A round from its deal to its score, with slips and redeals."""
    game, slip_chance = Game(rules, score, dealer=DEALER), rng.choice(_SLIP_CHANCES)
    state = game.deal(rng)
    hands, turns = [" ".join(hand) for hand in state.hands], []
    while not state.over:
        view = state.view()
        points = {"me": score[view.seat], "opponent": score[1 - view.seat]}
        seen = {"hand": " ".join(view.hand), "history": " ".join(view.history)} | points
        turn: Case = {"view": seen, "actions": view.actions}
        if mix_at:
            turn["mix"] = [round(chance, 6) for chance in mix_at(view).values()]
        if mix_at and rng.random() >= slip_chance:
            turn["action"] = sample_from(mix_at(view), rng)
        else:
            turn["action"] = _any_action(state, rng)
        state = state.after(turn["action"])
        if state.redeal_due:
            state = state.redeal(shuffled_hands(rng, rules))
            turn["redeal"] = [" ".join(hand) for hand in state.hands]
        turns.append(turn)
    result = {"winner": state.winner, "stake": state.stake, "points": game.after(state).points}
    return {"score": score, "hands": hands, "turns": turns} | result


def _any_action(state: Round, rng: random.Random) -> str:
    """A legal action at random. Those that cut the betting short are rarer, so rounds go deep."""
    actions = state.actions()
    return rng.choices(actions, [0.2 if a in ("reste", "concede") else 1 for a in actions])[0]


def _position_case(rules: Rules, view: Case, rng: random.Random) -> Case:
    """A legal position with one part changed at random, and its actions if it is still legal."""
    ranks = rules.cards
    changes: list[Case] = [
        {"hand": " ".join(rng.choices(ranks, k=rng.randint(0, HAND_SIZE)))},
        {"history": f"{view['history']} {rng.choice((*ranks, *SPOKEN))}".strip()},
        {rng.choice(("me", "opponent")): rng.randint(0, rules.target)},
    ]
    changed = view | rng.choice(changes)
    try:
        return {"view": changed, "actions": View.of(**changed, rules=rules).actions}
    except InputError:
        return {"view": changed, "actions": None}
