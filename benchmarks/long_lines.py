"""What a long line costs each reader of text. Ten times the length should take ten times as long.

A run of some filler is put at each place in a sample, and the slowest of those texts are timed
again with a run ten times as long. A refusal counts as a reading.
"""

import contextlib
import functools
import logging
import re
import time
from collections.abc import Callable
from pathlib import Path

from harness import HERE, Figures, verdict

from cardsolve import CardsolveError, piquet, truc
from cardsolve._cfr.general.size import MAX_NODES
from cardsolve._formats.tables import read_columns
from cardsolve._interop.games import open_game
from cardsolve._play.saved_games import stored_setup
from cardsolve.piquet._records.record import read_record as read_piquet_record
from cardsolve.piquet._rules.forms import read_hand
from cardsolve.piquet._rules.speech import read_said
from cardsolve.truc._habits.parser import parse_habits
from cardsolve.truc._rules.notation import read_history
from cardsolve.truc._rules.ranges import read_against
from cardsolve.truc._rules.record import read_record

LENGTH, SLOWEST, MOST_RATIO = 10_000, 3, 15
FILLERS = " ", "\t", "\n", "-", ",", "|", "7", "a", "a ", "AS ", '\\"', "\u0301\u0316"
RULES = truc.Rules()


def _open_game(path: Path) -> None:
    with open_game(path, MAX_NODES):
        pass


def _read_against(text: str) -> None:
    read_against(text, read_history("", RULES, (0, 0)), RULES)


def _sample(name: str) -> str:
    return (HERE.parent / "tests" / "samples" / name).read_text()


# For each reader: its function, the suffix of its file or None if it takes text, and a sample.
READERS: dict[str, tuple[Callable, str | None, str]] = {
    "a Piquet record": (piquet.read_deals, ".txt", _sample("piquet-cent-v1.txt")),
    "a Piquet seat's record": (piquet.read_view, ".txt", _sample("piquet-seat-v1.txt")),
    "a score sheet": (
        read_piquet_record,
        ".txt",
        "Ann  Bob\n1  24  7\nDeal 2: Ann 9, Bob 30\nDeal 3, score 33-37 so far\n",
    ),
    "a score sheet's grid": (read_piquet_record, ".csv", "Deal,Ann,Bob\n1,24,7\nTotal,24,7\n"),
    "a chouette": (piquet.read_sheet, ".txt", _sample("piquet-chouette-v1.txt")),
    "a Normand record": (piquet.several.read_deals, ".txt", _sample("normand-stopped-v1.txt")),
    "a saved game's setup": (stored_setup, ".txt", _sample("normand-stopped-v1.txt")),
    "a Le Truc record": (
        lambda path: read_record(path, None),
        ".txt",
        "Tuesday\ntarget: 12\nRound 1: 10-8 | 7 A 9 | ? | A 8 K 7 9 raise concede\n",
    ),
    "a matrix": (_open_game, ".csv", "Title\nMe \\ You,left,right\nup,3,-1\ndown,-2,50%\n"),
    "a Gambit file": (_open_game, ".nfg", 'NFG 1 R "" { "A" "B" } { 1 2 }\n1 -1 2 -2\n'),
    "a policy table": (
        lambda path: read_columns(path, ["hand", "action", "probability"]),
        ".csv",
        "hand,action,probability\n7 A 9,raise,0.5\n",
    ),
    "habits": (
        lambda text: parse_habits(text, "habits", RULES),
        None,
        "1. never bluffs\n- raises 30% of the time with a 7 or an 8\n",
    ),
    "a Le Truc history": (lambda text: read_history(text, RULES, (0, 0)), None, "K mon reste"),
    "an opposing range": (_read_against, None, "7 7 8: 1, 9 9 T: 2"),
    "a Piquet hand": (read_hand, None, "S AKQ87 H K97 D J8 C queen 7"),
    "a Piquet call": (functools.partial(read_said, "sequence"), None, "tierce major: AS KS QS"),
}


def _places(sample: str) -> list[int]:
    """The edges of the first three words and of the last, in each kind of line."""
    kinds = {line[0][:4]: line for line in re.finditer("(?m)^[^#\n].*", sample)}
    places = set()
    for line in kinds.values():
        edges = [line.start() + edge.start() for edge in re.finditer(r"\b", line[0])]
        places.update(edges[:6], edges[-1:])
    return sorted(places)


def _cpu_seconds(read: Callable, path: Path | None, text: str, at_least: float = 0.0) -> float:
    """The processor time of one reading, on average over `at_least` so many seconds."""
    if path:
        path.write_text(text, "utf-8")
    started, readings = time.process_time(), 0
    while not readings or time.process_time() - started < at_least:
        with contextlib.suppress(CardsolveError):
            read(path or text)
        readings += 1
    return (time.process_time() - started) / readings


def _worst_ratio(read: Callable, path: Path | None, sample: str) -> float:
    def cost(case: tuple[int, str], length: int = LENGTH, at_least: float = 0.0) -> float:
        place, filler = case
        text = sample[:place] + filler * (length // len(filler)) + "x" + sample[place:]
        return _cpu_seconds(read, path, text, at_least)

    cases = [(place, filler) for place in _places(sample) for filler in FILLERS]
    slowest = sorted(cases, key=cost)[-SLOWEST:]
    return max(cost(case, 10 * LENGTH, 0.1) / cost(case, LENGTH, 0.1) for case in slowest)


def growth(scratch: Path) -> Figures:
    """For each reader, the worst ratio of the times for two lengths."""
    figures = {}
    logging.disable()
    try:
        for name, (read, suffix, sample) in READERS.items():
            ratio = _worst_ratio(read, scratch / f"long{suffix}" if suffix else None, sample)
            figures[name] = verdict(f"Ten times the line in {name}", ratio, MOST_RATIO, True)
    finally:
        logging.disable(logging.NOTSET)
    return figures
