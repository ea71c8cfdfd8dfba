"""What Le Truc's page and its matplotlib figures both show."""

from cardsolve.truc._game.odds import odds
from cardsolve.truc._rules.notation import house_name, round_name
from cardsolve.truc._rules.rules import DEALER, NON_DEALER, PLACES, SEATS, ranks_in
from cardsolve.truc._solution.solution import Solution
from cardsolve.truc._study.summary import Spot, advised_spot

# Cards are in blues. Each kind has a grey of its own, for print. components.css has the same.
COLOURS = {
    "highest card": "#1f4f8f",
    "middle card": "#5c91cb",
    "lowest card": "#eaf3fd",
    "raise": "#eea032",
    "reste": "#611410",
    "accept": "#387f54",
    "concede": "#cdcdcd",
}


def by_kind(hand: str, mix: dict[str, float]) -> list[float]:
    """A mix as shares of the kinds of action in `COLOURS`."""
    cards, shares = hand.split(), dict.fromkeys(COLOURS, 0.0)
    for action, chance in mix.items():
        if action in PLACES:
            place = (
                "highest" if action == cards[0] else "lowest" if action == cards[-1] else "middle"
            )
            action = f"{place} card"
        if chance:  # A redeal is never proposed, and has no colour.
            shares[action] += chance
    return list(shares.values())


def first_trick(solution: Solution) -> dict[str, Spot]:
    """The opening, and then the dealer's answer to each lead."""
    return {history: advised_spot(solution, history) for history in ("", *ranks_in(solution.rules))}


def win_chances(solution: Solution) -> dict[str, list[list[float]]]:
    """Each seat's own, by his points and his opponent's. A round for points has none."""
    if solution.score is None:
        return {}
    scores, span = odds(rules=solution.rules).scores, range(solution.rules.target)
    return {
        SEATS[NON_DEALER]: [[scores[mine, his].value for his in span] for mine in span],
        SEATS[DEALER]: [[1 - scores[his, mine].value for his in span] for mine in span],
    }


def title(solution: Solution) -> str:
    """Which round this is."""
    return f"Le Truc {round_name(solution.score)}{house_name(solution.rules)}"
