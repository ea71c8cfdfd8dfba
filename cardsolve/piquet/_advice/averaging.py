"""Card play by perfect-information Monte Carlo (PIMC).

Each legal card gets its open-hand value, averaged over the hands that may be opposite.
"""

import math
from typing import NamedTuple

import numpy as np

from cardsolve._engine.arrays import Floats, Ints
from cardsolve._engine.jit import kernel
from cardsolve.piquet._advice.options import Option
from cardsolve.piquet._advice.settings import Settings
from cardsolve.piquet._model.declaring import Pair
from cardsolve.piquet._model.inference import Hands, blanche_of, claims_heard, position_of
from cardsolve.piquet._model.outlook import stakes_at
from cardsolve.piquet._model.playout import imagined
from cardsolve.piquet._open.index import Tablebase
from cardsolve.piquet._open.open_position import OpenPosition, estimate, mover
from cardsolve.piquet._open.search import Memo, exact_value_after, new_memo
from cardsolve.piquet._open.stakes import FOR_POINTS, LAST_DEAL, Stakes
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._rules.cards import BIT, ELDER, HAND_SIZE, rank_of
from cardsolve.piquet._rules.view import View

# At an effort of 1: the most hands to look up, to search for a pique, and to search at the first
# trick of a last deal. That search is about half as long with each trick gone.
_LOOKED_UP, _FOR_A_PIQUE, _FOR_THE_RUBICON = 12_000, 500, 200
_BATCH = 20  # Hands that share a memo, in one thread's job.


class Facts(NamedTuple):
    """What the seat to play knows."""

    position: OpenPosition  # Before this trick, with the other hand left empty.
    gone: int  # The cards of finished tricks.
    led: int  # 0 before the lead.
    blanche: Pair
    claims: Ints


@kernel
def _estimate(
    table: Tablebase, stakes: Stakes, facts: Facts, hands: Ints, cards: Ints, out: Floats
) -> None:
    at, gone, led, blanche, claims = facts
    for row in range(len(hands)):
        guess = imagined(at, mover(at, led), hands[row], gone, blanche, claims)
        for column in range(len(cards)):
            out[row, column] = estimate(table, stakes, guess, led, cards[column])


@kernel
def _search(
    table: Tablebase,
    stakes: Stakes,
    memo: Memo,
    facts: Facts,
    hands: Ints,
    cards: Ints,
    out: Floats,
) -> None:
    """Replace those estimates that may be inexact."""
    at, gone, led, blanche, claims = facts
    for row in range(len(hands)):
        guess = imagined(at, mover(at, led), hands[row], gone, blanche, claims)
        if stakes.kind == LAST_DEAL or guess.pique > 0:
            for column in range(len(cards)):
                out[row, column] = exact_value_after(table, stakes, memo, guess, led, cards[column])


def _mean(values: Floats, weights: Floats, count: int, sampled: bool) -> tuple[Floats, Floats]:
    """The weighted mean of each column, and the variance of that mean."""
    mean = np.einsum("h,hc->c", weights, values)
    return mean, sampled * np.einsum("h,hc->c", weights, (values - mean) ** 2) / max(1, count - 1)


def averaged_options(view: View, hands: Hands, settings: Settings) -> list[Option]:
    """Every legal card, best first. Of equal cards the lowest comes first.

    A search is costly, so where there are many hands it corrects the table's mean on a sample.
    """
    blueprint, effort, _, workers = settings
    table, stakes, claims = tablebase(), stakes_at(view.standing, blueprint), claims_heard(view)
    at, gone, led = position_of(view, claims)
    facts = Facts(at, gone, led, blanche_of(view), claims)
    actions = sorted(view.actions, key=rank_of)
    cards = np.array([1 << BIT[card] for card in actions], np.int64)

    most = math.ceil(_LOOKED_UP * effort)
    places, weights = hands.thinned(most)
    tried = Hands(hands.masks[places], weights)
    values = np.zeros((len(places), len(cards)))
    _estimate(table, stakes, facts, tried.masks, cards, values)
    means, variances = _mean(values, weights, most, len(hands.masks) > most)

    # Before Younger shows, he may have counted nothing, so a pique may be in reach.
    pique = stakes.kind == FOR_POINTS and (at.pique > 0 or (not view.played and at.elder_declared))
    if pique or stakes.kind == LAST_DEAL:
        limit = _FOR_A_PIQUE if pique else _FOR_THE_RUBICON * 2 ** (HAND_SIZE - len(view.hand))
        most = math.ceil(limit * effort)
        places, weights = tried.thinned(most)
        masks, exact = tried.masks[places], values[places]
        parts = [slice(start, start + _BATCH) for start in range(0, len(places), _BATCH)]
        workers.map(
            lambda part: _search(table, stakes, new_memo(), facts, masks[part], cards, exact[part]),
            parts,
        )
        more = _mean(exact - values[places], weights, most, len(tried.masks) > most)
        means, variances, values[places] = means + more[0], variances + more[1], exact

    sign = 1 if view.seat == ELDER else -1
    figures = sign * means, np.sqrt(variances), (sign * values).min(0), (sign * values).max(0)
    rows = zip(actions, *((column + 0.0).tolist() for column in figures), strict=True)
    return sorted((Option(*row) for row in rows), key=lambda option: -round(option.value, 6))
