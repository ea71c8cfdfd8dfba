"""`advise_discard`: find the best discard for one hand, by successive halving.

All discards are tried on a few deals, the worse ones are dropped, and the rest get more deals
(Karnin, Koren and Somekh 2013). Each round's deals are shared by all discards, as common random
numbers, so luck cancels between them.
"""

import functools
import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from cardsolve._cfr.arrays import Floats, Ints
from cardsolve._core.checks import items_of, true_or_false
from cardsolve._core.errors import InputError
from cardsolve._core.public import public
from cardsolve._core.workers import Workers
from cardsolve._formats.notation import Text
from cardsolve.piquet._advice.options import (
    Discard,
    DiscardAdvice,
    standard_errors,
)
from cardsolve.piquet._advice.prospects import sampled_prospects
from cardsolve.piquet._advice.settings import Settings, checked_settings
from cardsolve.piquet._blueprint.abstraction import Exchange
from cardsolve.piquet._blueprint.beliefs import blanche_of
from cardsolve.piquet._blueprint.blueprint import Blueprint
from cardsolve.piquet._blueprint.equity import counting_stakes, stakes_under
from cardsolve.piquet._blueprint.exchange import (
    CHANCES,
    Discarder,
    count_chances,
    deal_out,
    estimate_draws,
    new_deals,
    settle_piques,
)
from cardsolve.piquet._crib.crib import read_turn
from cardsolve.piquet._masks import COURTS, new_rng
from cardsolve.piquet._open.search import new_search_memory
from cardsolve.piquet._open.stakes import FOR_POINTS, Stakes, as_chance, point_stakes, unit_of
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._records.position import describe_discard
from cardsolve.piquet._rules.actions import (
    ANNOUNCE,
    check_blanche,
    discard_sizes,
    discard_text,
    is_blanche,
    read_discard,
)
from cardsolve.piquet._rules.counts import BLANCHE_POINTS
from cardsolve.piquet._rules.forms import (
    ELDER,
    ELDERS_SHARE,
    HAND_SIZE,
    SEATS,
    TWO_HAND,
    YOUNGER,
    read_hand,
    read_seat,
)
from cardsolve.piquet._rules.pack import Cards, cards_in, check_apart, mask_of, read_cards, without
from cardsolve.piquet._rules.spelling import cards_spelt
from cardsolve.piquet._rules.standing import Standing, checked_standing, standing_for
from cardsolve.piquet._rules.two_hand import Rules, View, checked_rules

_NO_COURTS = 20  # The cards that are not kings, queens or jacks.

# At an effort of 1: the new deals in each round, and how many discards outlast it. The schedule is
# a choice; the benchmark `piquet-exchange` measures what it loses against a far larger search.
_ROUNDS = ((64, 400), (160, 120), (480, 40), (1200, 14), (2400, 6), (2400, 6))
ALL_ROUNDS = len(_ROUNDS)
_FIGURE_DEALS = 3000  # The new deals that the figures of the best few come from.
_BATCH = 600  # Deals in one thread's job. Results do not depend on the number of threads.
# Au cent the last three rounds have so many times the deals, as a game's result varies more.
_AU_CENT_FACTOR = 4
_TIE_BREAK = 1e-3  # Where a game au cent is as good as won or lost, points choose the discard.


@functools.cache
def _choices(size: int) -> Ints:
    """Shape (ways, size): the places in a hand of each way to choose so many cards."""
    ways = list(itertools.combinations(range(12), size))
    return np.array(ways, np.int64).reshape(len(ways), size)


def legal_sizes(elder_took: int, rules: Rules) -> range:
    """How many cards may be thrown at a turn to discard."""
    return discard_sizes(TWO_HAND.under(rules), YOUNGER if elder_took else ELDER, elder_took)


def every_discard(hand: int, sizes: range) -> Ints:
    """The masks of all legal discards."""
    cards = np.array([1 << bit for bit in range(32) if (hand >> bit) & 1], np.int64)
    return np.concatenate([cards[_choices(size)].sum(axis=1) for size in reversed(sizes)])


class Trial:
    """Some discards from one hand, and the random deals that they are all tried on."""

    def __init__(
        self,
        exchange: Exchange,
        stakes: Stakes,
        turn: Discarder,
        discards: Ints,
        count: int,
        seeds: tuple[int, ...],
        workers: Workers,
    ) -> None:
        self._stakes, self._turn, self._discards, self._workers = stakes, turn, discards, workers
        self._table, self._deals = tablebase(), new_deals(count)
        batch = min(_BATCH, math.ceil(count / 2))
        self._batches = [slice(start, start + batch) for start in range(0, count, batch)]
        sizes = sum({1 << int(cards).bit_count() for cards in discards})  # A bit for each size.

        def deal(batch: slice) -> None:
            deal_out(exchange, turn, sizes, new_rng(*seeds, batch.start), self._deals[batch])

        workers.map(deal, self._batches)

    def _payoffs(self, stakes: Stakes, exact: bool) -> Floats:
        table, turn, discards = self._table, self._turn, self._discards
        values = np.zeros((len(self._deals), len(discards)), np.float32)

        def fill(batch: slice) -> None:
            deals, out = self._deals[batch], values[batch]
            estimate_draws(table, stakes, turn, discards, deals, out)
            if exact and stakes.kind == FOR_POINTS:
                settle_piques(table, stakes, new_search_memory(), turn, discards, deals, out)

        self._workers.map(fill, self._batches)
        return values.astype(np.float64)

    def values(self, exact: bool = True) -> Floats:
        """The player's payoffs, by deal and discard.

        With `exact`, a pique in reach is searched for, if the deal is played for points.
        """
        return self._payoffs(self._stakes, exact)

    def counts(self) -> Floats:
        """By deal and discard, Elder's payoffs under the `counting_stakes`."""
        payoffs = self._payoffs(counting_stakes(), exact=False)
        return -payoffs if self._turn.elder_took else payoffs

    def chances(self) -> Floats:
        """By discard, the player's `CHANCES`."""

        def count(batch: slice) -> Ints:
            times = np.zeros((len(self._discards), len(CHANCES)), np.int64)
            count_chances(self._table, self._turn, self._discards, self._deals[batch], times)
            return times

        times = np.sum(self._workers.map(count, self._batches), axis=0)
        return np.asarray(times / len(self._deals))


def thrown_text(mask: int) -> str:
    """A discard as `Deal.after` takes it."""
    return discard_text(cards_in(int(mask)))


class DiscardSearch:
    """The search for one hand's discard, which spares the cards `kept`.

    Attributes:
        discards: The best few, as masks, the best first. Fewer `rounds` leave more.
        deals: How many deals a `trial` has by default.
    """

    def __init__(
        self,
        turn: Discarder,
        rules: Rules,
        standing: Standing | None,
        settings: Settings,
        kept: Cards = (),
        rounds: int = ALL_ROUNDS,
    ) -> None:
        if turn.other_blanche and (turn.hand & ~COURTS).bit_count() > _NO_COURTS - HAND_SIZE:
            raise InputError(
                "the opponent cannot have carte blanche: this hand leaves him too few cards that "
                "are not kings, queens or jacks"
            )
        self._turn, self._settings, self._numbers = turn, settings, itertools.count(1)
        self._stakes = stakes_under(rules, standing, settings.blueprint)
        legal = every_discard(turn.hand, legal_sizes(turn.elder_took, rules))
        self.discards = self._halved(legal[(legal & mask_of(kept)) == 0], rounds)
        self.deals = max(2, math.ceil(_FIGURE_DEALS * settings.effort))

    def _halved(self, discards: Ints, rounds: int) -> Ints:
        """The discards that outlast so many rounds. The very last searches for piques."""
        sums, stakes, effort = np.zeros(len(discards)), self._stakes, self._settings.effort
        if au_cent := any(stakes.needs):
            stakes = stakes._replace(payoffs=stakes.payoffs + _TIE_BREAK * point_stakes().payoffs)
        for number, (deals, lasting) in enumerate(_ROUNDS[:rounds], 1):
            more = _AU_CENT_FACTOR if au_cent and number > ALL_ROUNDS - 3 else 1
            trial = self._trial(stakes, discards, math.ceil(deals * more * effort))
            sums += trial.values(exact=number == ALL_ROUNDS and effort >= 1).sum(axis=0)
            order = np.argsort(-sums, kind="stable")[:lasting]
            discards, sums = discards[order], sums[order]
        return discards

    def _trial(self, stakes: Stakes, discards: Ints, deals: int) -> Trial:
        blueprint, _, seed, workers = self._settings
        seeds = seed, next(self._numbers)
        return Trial(blueprint._exchange, stakes, self._turn, discards, deals, seeds, workers)

    def trial(self, discards: Ints, deals: int | None = None) -> Trial:
        """Try any discards, on deals that neither the search nor an earlier trial has used."""
        return self._trial(self._stakes, discards, deals or self.deals)

    def values(self, count: int) -> Floats:
        """The payoffs of the first few discards, by deal and discard, in a new trial."""
        return self.trial(self.discards[:count]).values()


def discard_search(
    view: View, announced: bool, settings: Settings, rounds: int = ALL_ROUNDS
) -> DiscardSearch:
    """The search for a seat's discard. Until Elder has discarded, Younger expects him to take 5."""
    turn = Discarder(
        hand=mask_of(view.hand),
        elder_took=(*view.took, ELDERS_SHARE)[0] if view.seat == YOUNGER else 0,
        own_blanche=BLANCHE_POINTS if announced else 0,
        other_blanche=blanche_of(view)[1 - view.seat],
        other_dealt=mask_of(view.blanche_cards) if blanche_of(view)[1 - view.seat] else 0,
    )
    return DiscardSearch(turn, view.rules, view.standing, settings, rounds=rounds)


def blanche_trials(view: View, settings: Settings) -> dict[str, Trial]:
    """For each thing that a seat may say of carte blanche, a trial of his best discard after it."""
    searches = {word: discard_search(view, word == ANNOUNCE, settings) for word in view.actions}
    return {word: search.trial(search.discards[:1]) for word, search in searches.items()}


def _measured(masks: Ints, trial: Trial, au_cent: bool) -> list[Discard]:
    """The figures of a trial's discards. Their losses are to the first."""
    values, chances = trial.values(), trial.chances()
    losses = values[:, :1] - values
    means, errors = values.mean(axis=0).tolist(), standard_errors(values).tolist()
    mean_losses, loss_errors = losses.mean(axis=0).tolist(), standard_errors(losses).tolist()
    return [
        Discard(
            discard=cards_in(mask),
            value=as_chance(means[place]) if au_cent else means[place],
            stderr=errors[place],
            loss=mean_losses[place],
            loss_stderr=loss_errors[place],
            chances=dict(zip(CHANCES, chances[place].tolist(), strict=True)),
        )
        for place, mask in enumerate(masks.tolist())
    ]


def _read_kept(text: Text, hand: Cards, sizes: range) -> Cards:
    kept = read_cards(text, "cards to keep")
    if lacking := without(kept, hand):
        raise InputError(f"{lacking[0]} is not in the hand, so it cannot be kept")
    if HAND_SIZE - len(kept) < sizes[0]:
        raise InputError("a card must be thrown, so not all twelve can be kept")
    return kept


def _check_opponents_blanche(shown: Cards, rules: Rules, total: int) -> None:
    """Refuse a carte blanche that is not shown when it must be, or that has won the game."""
    if rules.blanche_shown and not shown:
        raise InputError("by these rules a carte blanche is shown, so give the cards that he shows")
    if rules.target and total + BLANCHE_POINTS >= rules.target:
        raise InputError("his carte blanche has won the game, so there is nothing to advise")


def _read_blanche(text: Text, own: Cards) -> Cards:
    cards = read_hand(text, "opponent's carte blanche")
    check_apart(cards, own, "in your hand")
    check_blanche(cards, "the opponent")
    return cards


def _each_discard(compare: Text | Iterable[Text] | None) -> list[Text]:
    """The discards in an argument that may give none, one or several."""
    if compare is None:
        return []
    if isinstance(compare, str):
        return [compare]
    items = list(items_of(compare, "the discard must be text, such as '7S 8S'"))
    is_one = all(isinstance(item, str) and cards_spelt(item) == 1 for item in items)
    return [items] if is_one else items


@public
def advise_discard(
    hand: Text,
    seat: str = "elder",
    *,
    elder_took: int | None = None,
    compare: Text | Iterable[Text] | None = None,
    keep: Text = (),
    opponent_blanche: bool = False,
    opponent_shows: Text | None = None,
    me: int | None = None,
    opponent: int | None = None,
    deals_left: int | None = None,
    standing: Sequence[int | None] | None = None,
    rules: Rules | None = None,
    blueprint: Blueprint | None = None,
    effort: float = 1.0,
    seed: int = 0,
    threads: int | None = None,
) -> DiscardAdvice:
    """Weigh every legal discard from a hand.

    The search is successive halving over shared random deals. In each deal the opponent discards by
    the blueprint, everything is declared, and the cards are played with both hands face up.

    Args:
        hand: Twelve cards, as dealt.
        seat: "elder" or "younger".
        elder_took: For Younger, how many cards Elder took. By default 5.
        compare: A discard of your own, to be priced beside the best; or a list of discards. A list
            of single cards is one discard, so write `[["7S"], ["8S"]]` for two of one card each.
        keep: Cards that must not be thrown.
        opponent_blanche: Whether the opponent has announced carte blanche.
        opponent_shows: His twelve cards, if he has announced carte blanche and shown it.
        me: In a partie or a game au cent, your total.
        opponent: The other player's total.
        deals_left: The deals still to be played, counting this one. Au cent, leave it out.
        standing: Those three in another form: Elder's total, Younger's, and the deals left.
        rules: The rule options.
        blueprint: The opponent. By default, the shipped one.
        effort: Scales the number of deals. Four times the effort halves the errors.
        seed: For the deals.
        threads: By default, one a core. The result does not depend on it.

    Returns:
        The best few discards, for points; in a partie, for the final payment; or if the rules have
        a target, for the chance of the game.

    Raises:
        InputError: If the hand is not twelve cards, or `compare` is not a legal discard from it.

    Examples:
        >>> from cardsolve import piquet
        >>> piquet.advise_discard("AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C", seat="elder").best
        ('9H', '7H', 'JD', '8D', '7C')
    """
    cards, own, rules = read_hand(hand), read_seat(seat), checked_rules(rules)
    took = read_turn(own, elder_took)
    sizes, name = legal_sizes(took, rules), SEATS[own]
    ideas = dict.fromkeys(read_discard(each, name, cards, sizes) for each in _each_discard(compare))
    kept = _read_kept(keep, cards, sizes)
    at = standing_for(own, me, opponent, deals_left, rules.target)
    if at is not None and standing is not None:
        raise InputError("give the partie as either a standing, or me, opponent and the deals left")
    at = at or checked_standing(standing, rules.target)
    shown = () if opponent_shows is None else _read_blanche(opponent_shows, cards)
    opponent_blanche = true_or_false("opponent_blanche", opponent_blanche) or bool(shown)
    turn = Discarder(mask_of(cards), took, own_blanche=0, other_blanche=0)
    if opponent_blanche:
        _check_opponents_blanche(shown, rules, at[:2][1 - own] if at else 0)
        turn = turn._replace(other_blanche=BLANCHE_POINTS, other_dealt=mask_of(shown))

    with checked_settings(blueprint, effort, seed, threads) as settings:
        search, announce = DiscardSearch(turn, rules, at, settings, kept), None
        if is_blanche(cards):
            turn = turn._replace(own_blanche=BLANCHE_POINTS)
            announcing = DiscardSearch(turn, rules, at, settings, kept)
            announce = bool(announcing.values(1).mean() >= search.values(1).mean())
            search = announcing if announce else search
        masks = np.array([*search.discards, *map(mask_of, ideas)], np.int64)
        trial = search.trial(masks)
        found = _measured(masks, trial, au_cent=bool(rules.target))
        counts = None if at is None or rules.target else trial.counts()

    best, *rest = found[: len(search.discards)]
    options = best, *sorted(rest, key=lambda option: option.loss)
    comparisons = tuple(found[len(options) :])
    description = describe_discard(own, cards, took, opponent_blanche, at, rules, shown)
    advice = DiscardAdvice(
        options=options,
        compared=comparisons[0] if comparisons else None,
        announce=announce,
        unit=unit_of(at),
        deals=search.deals,
        description=description,
        seat=name.lower(),
        comparisons=comparisons,
    )
    if at is None or counts is None:
        return advice
    columns = dict(zip(map(thrown_text, masks), counts.T, strict=True))
    listed = {cards: columns[cards] for cards in advice.values}
    return replace(advice, prospects=sampled_prospects(listed, at, own, settings.blueprint))
