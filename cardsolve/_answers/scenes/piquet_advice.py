"""Advice and verdicts on two-hand Piquet, in a player's words. These need Numba."""

from cardsolve import piquet
from cardsolve._answers.scenes import (
    Advice,
    Option,
    Range,
    Table,
    Verdict,
    grade_of,
    headline_of,
    with_suits,
)
from cardsolve._answers.scenes.piquet import words_for
from cardsolve._core.chance import STANDARD_ERRORS_AT_95
from cardsolve.piquet._rules.actions import discard_text
from cardsolve.piquet._rules.forms import EXCHANGE, SEATS, YOUNGER
from cardsolve.piquet._rules.pack import PACK, SUITS, of_suit
from cardsolve.piquet._rules.two_hand import checked_turn
from cardsolve.piquet._rules.views import read_action

_LEAST_ERROR = 0.005  # Any less would be printed as 0.00.
_BY_LUCK = "The first is advised: it did best in a larger trial, and another can show more by luck."


def _figure(value: float, error: float) -> str:
    text = f"{value:z.2f} ± {error:.2f}" if error >= _LEAST_ERROR else f"{value:z.2f}"
    return text.replace("-", "\N{MINUS SIGN}")


def _prospects(view: piquet.View, by_action: dict[str, dict[str, float]]) -> Table:
    rows = [
        [words_for(view, action), *(f"{each[key]:.0%}" for key in ("win", "rubicon", "rubiconed"))]
        for action, each in by_action.items()
    ]
    header = "Action", "You win", "You rubicon him", "He rubicons you"
    note = "A loser who ends short of 100 is rubiconed, and pays far more."
    return Table("Your chances in the partie", header, rows, note)


def _told(
    view: piquet.View, advice: "piquet.Advice | piquet.DiscardAdvice", errors: list[float]
) -> Advice:
    """What advice on a discard shares with any other. `errors` are those of its values."""
    options = [
        Option(action, words_for(view, action), advice.probabilities[action], _figure(value, error))
        for (action, value), error in zip(advice.values.items(), errors, strict=True)
    ]
    best, values = options[0].action, advice.values
    method = [
        f"Worth is an average over the cards that you cannot see, in {advice.unit}.",
        "A ± gives the usual error from trying only some of the ways in which they may lie.",
    ]
    if view.phase == EXCHANGE and max(values.values()) > values[best]:
        method.append(_BY_LUCK)
    told = Advice(headline_of(options), options, "Worth", view.phase == EXCHANGE, method=method)
    if advice.prospects:
        told.chance = advice.prospects[best]["win"]
        told.tables = [_prospects(view, advice.prospects)]
    elif view.rules.target:
        told.chance = values[best] / 100
    return told


def _on_a_discard(view: piquet.View) -> Advice:
    other = 1 - view.seat
    advice = piquet.advise_discard(
        view.hand,
        SEATS[view.seat],
        elder_took=view.took[0] if view.seat == YOUNGER else None,
        opponent_blanche=view.blanche[other],
        opponent_shows=view._blanche_cards[other] or None,
        standing=view.standing,
        rules=view.rules,
    )
    told = _told(view, advice, [each.stderr for each in advice.options])
    rows = [
        [with_suits(discard_text(each.discard)), *(f"{p:.0%}" for p in each.chances.values())]
        for each in advice.options
    ]
    header = "Throw", *map(str.title, advice.options[0].chances)
    note = "Cards is winning most of the tricks. Pique includes repique."
    told.tables = [Table("How often each discard scores", header, rows, note), *told.tables]
    if advice.announce not in (None, view.blanche[view.seat]):
        told.warning = "These figures take the other choice about your carte blanche, as advised."
    return told


def advice_on(view: piquet.View) -> Advice:
    """The best play for the seat to act."""
    if checked_turn(view).phase == EXCHANGE:
        return _on_a_discard(view)
    advice = piquet.advise(view)
    told = _told(view, advice, [each.stderr for each in advice.options])
    told.method = [*told.method, advice.note]
    if advice.opponent:
        by_suit = [[(card, advice.opponent.get(card)) for card in of_suit(PACK, s)] for s in SUITS]
        told.range = Range(
            "This follows from the cards that you have seen, and his calls.", by_suit
        )
    return told


def far_sides_play(view: piquet.View) -> Advice:
    """What the far side does, by his own view."""
    options = advice_on(view).options
    return Advice("What he does next, with the hand that he holds.", options, "Worth to him")


def verdict_on(view: piquet.View, typed: str) -> Verdict:
    """What an action gives up against the advice. It is not graded if that may be only luck."""
    from cardsolve.piquet._advice.losses import loss_of
    from cardsolve.piquet._advice.settings import checked_settings

    action = read_action(checked_turn(view), typed)
    with checked_settings(blueprint=None, effort=1.0, seed=0, threads=None) as settings:
        best, loss, error = loss_of(view, action, settings)
    unit = " points of the final payment" if view.standing else " points"
    return Verdict(
        words=words_for(view, action),
        best=words_for(view, best),
        cost=loss,
        unit="% of a game" if view.rules.target else unit,
        grade=grade_of(loss) if loss > STANDARD_ERRORS_AT_95 * error else "",
        error=error,
    )
