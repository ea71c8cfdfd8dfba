"""Advice on the exchange, for the very hand."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from cardsolve._core.checks import items_of, true_or_false
from cardsolve._core.errors import InputError
from cardsolve._core.notation import Text
from cardsolve._core.public import public
from cardsolve._engine.arrays import Floats
from cardsolve.piquet._advice.au_cent import as_chance
from cardsolve.piquet._advice.exchange.discard_options import Discard, DiscardAdvice
from cardsolve.piquet._advice.exchange.halving import ALL_ROUNDS, FIGURE_DEALS, Trial
from cardsolve.piquet._advice.options import standard_errors
from cardsolve.piquet._advice.prospects import sampled_prospects
from cardsolve.piquet._advice.settings import Settings, checked_settings
from cardsolve.piquet._bits.bits import COURTS
from cardsolve.piquet._crib.turn import read_turn
from cardsolve.piquet._model.blueprint import Blueprint
from cardsolve.piquet._model.draws import CHANCES, Discarder
from cardsolve.piquet._model.outlook import stakes_under
from cardsolve.piquet._open.stakes import unit_of
from cardsolve.piquet._records.news import describe_discard
from cardsolve.piquet._rules.cards import (
    HAND_SIZE,
    SEATS,
    Cards,
    cards_in,
    check_apart,
    mask_of,
    read_cards,
    read_hand,
    read_seat,
    without,
)
from cardsolve.piquet._rules.count import BLANCHE_POINTS
from cardsolve.piquet._rules.rules import (
    Rules,
    Standing,
    check_blanche,
    checked_rules,
    checked_standing,
    discard_sizes,
    discard_text,
    is_blanche,
    read_discard,
    standing_for,
)
from cardsolve.piquet._rules.spelling import cards_spelt

_NO_COURTS = 20  # The cards that are not kings, queens or jacks.


def thrown_text(mask: int) -> str:
    """A discard as `Deal.after` takes it."""
    return discard_text(cards_in(int(mask)))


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


class DiscardSearch:
    """The search for one hand's discard.

    Attributes:
        discards: The best few, as masks, the best first.
        trial: What values them.
        deals: How many new deals their figures should come from.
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
        blueprint, effort, seed, workers = settings
        if turn.other_blanche and (turn.hand & ~COURTS).bit_count() > _NO_COURTS - HAND_SIZE:
            raise InputError(
                "the opponent cannot have carte blanche: this hand leaves him too few cards that "
                "are not kings, queens or jacks"
            )
        stakes = stakes_under(rules, standing, blueprint)
        self.trial = Trial(blueprint._exchange, stakes, turn, seed, workers)
        sizes = discard_sizes(min(turn.elder_took, 1), turn.elder_took, rules)
        if HAND_SIZE - len(kept) < sizes[0]:
            raise InputError("a card must be thrown, so not all twelve can be kept")
        self.discards = self.trial.best(sizes, effort, mask_of(kept), rounds)
        self.deals = max(2, math.ceil(FIGURE_DEALS * effort))

    def values(self, count: int) -> Floats:
        """The payoffs of the first few discards, in new deals."""
        return self.trial.values(self.discards[:count], self.deals)[0]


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
    took = read_turn(seat, elder_took)
    sizes = discard_sizes(own, took, rules)
    ideas = dict.fromkeys(read_discard(each, own, cards, sizes) for each in _each_discard(compare))
    kept = read_cards(keep, "cards to keep")
    if lacking := without(kept, cards):
        raise InputError(f"{lacking[0]} is not in the hand, so it cannot be kept")
    at = standing_for(own, me, opponent, deals_left, rules.target)
    if at is not None and standing is not None:
        raise InputError("give the partie as either a standing, or me, opponent and the deals left")
    at = at or checked_standing(standing, rules.target)
    shown = () if opponent_shows is None else _read_blanche(opponent_shows, cards)
    opponent_blanche = true_or_false("opponent_blanche", opponent_blanche) or bool(shown)
    if opponent_blanche and rules.blanche_shown and not shown:
        raise InputError("by these rules a carte blanche is shown, so give the cards that he shows")
    if (
        opponent_blanche
        and at
        and rules.target
        and at[:2][1 - own] + BLANCHE_POINTS >= rules.target
    ):
        raise InputError("his carte blanche has won the game, so there is nothing to advise")
    turn = Discarder(mask_of(cards), took, 0, BLANCHE_POINTS * opponent_blanche, mask_of(shown))

    with checked_settings(blueprint, effort, seed, threads) as settings:
        search, announce = DiscardSearch(turn, rules, at, settings, kept), None
        if is_blanche(cards):
            turn = turn._replace(own_blanche=BLANCHE_POINTS)
            announcing = DiscardSearch(turn, rules, at, settings, kept)
            announce = bool(announcing.values(1).mean() >= search.values(1).mean())
            search = announcing if announce else search
        masks = np.array([*search.discards, *map(mask_of, ideas)], np.int64)
        values, chances = search.trial.values(masks, search.deals, chances=True)
        counts = None if at is None or rules.target else search.trial.counts(masks, search.deals)

    losses = values[:, :1] - values
    means, errors = values.mean(axis=0), standard_errors(values)
    mean_losses, loss_errors = losses.mean(axis=0), standard_errors(losses)
    found = [
        Discard(
            discard=cards_in(int(mask)),
            value=as_chance(float(means[place])) if rules.target else float(means[place]),
            stderr=float(errors[place]),
            loss=float(mean_losses[place]),
            loss_stderr=float(loss_errors[place]),
            chances=dict(zip(CHANCES, chances[place].tolist(), strict=True)),
        )
        for place, mask in enumerate(masks)
    ]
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
        seat=SEATS[own].lower(),
        comparisons=comparisons,
    )
    if at is None or counts is None:
        return advice
    columns = dict(zip(map(thrown_text, masks), counts.T, strict=True))
    listed = {cards: columns[cards] for cards in advice.values}
    return replace(advice, prospects=sampled_prospects(listed, at, own, settings.blueprint))
