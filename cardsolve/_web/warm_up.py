"""Compile the kernels before anybody asks for them.

A process of its own takes one small task of each kind, at the lowest priority, and then ends. The
queues' workers find the compiled code in Numba's cache. No request ever waits for this process.
"""

import logging
import os
import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from cardsolve import piquet, truc
from cardsolve._core.background import Worker, WorkerStopped
from cardsolve._core.errors import CardsolveError

_EFFORT = 0.01
_BEFORE_A_LAST_DEAL = 70, 80, 1  # It is searched by kernels of its own.


def _advise_throughout(deal: piquet.Deal) -> None:
    piquet.advise_discard(deal.hand(0), standing=deal.standing, effort=_EFFORT, threads=1)
    while not deal.over:
        action = deal.actions()[0]
        for method in ("averaging", "search") if len(deal.actions()) > 1 else ():
            action = piquet.advise(deal.view(), effort=_EFFORT, threads=1, method=method).best
        deal = deal.after(action)


def ask_one_of_everything() -> None:
    """Call every kernel that the pages need, in the order in which a new user is likely to."""
    le_truc = truc.solve_points(rules=truc.Rules(ranks=3, copies=2), threads=1)
    le_truc.explain("7 8 A", "raise", against="any")
    for standing in None, _BEFORE_A_LAST_DEAL:
        _advise_throughout(piquet.Deal.shuffled(random.Random(0), standing=standing))
    truco = truc.solve_points(rules=replace(truc.MINEIRO, ranks=2), iterations=20, threads=1)
    truco.explain("4C 3 2", "truco", against="any")


def _warm_up_quietly() -> None:
    logging.disable()  # The terminal is the server's.
    if hasattr(os, "nice"):
        os.nice(19)
    with suppress(CardsolveError, MemoryError, OSError):  # A request will report the same fault.
        ask_one_of_everything()


@contextmanager
def warming_up() -> Iterator[None]:
    """Compile in the background, until that is done or the `with` block ends."""
    worker = Worker()

    def run() -> None:
        with suppress(WorkerStopped):
            worker.run(_warm_up_quietly)
        worker.stop()

    thread = threading.Thread(target=run)
    thread.start()
    try:
        yield
    finally:
        worker.give_up()
        thread.join()
