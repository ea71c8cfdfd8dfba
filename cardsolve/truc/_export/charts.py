"""What Le Truc's page and its matplotlib figures both show."""

from cardsolve.truc._game.odds import odds
from cardsolve.truc._rules.notation import house_name, round_name
from cardsolve.truc._rules.rules import PLACES, ranks_in
from cardsolve.truc._solution.solution import Solution
from cardsolve.truc._study.summary import Spot, spot

# Cards are in blues and bets in warm colours, and each differs in lightness too, for print.
COLOURS = {
    "highest card": "#2f6fb3",
    "middle card": "#86b7e3",
    "lowest card": "#d7e8f7",
    "raise": "#f0a030",
    "reste": "#b5301f",
    "accept": "#4c9f70",
    "concede": "#b9b9b9",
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
        shares[action] += chance
    return list(shares.values())


def first_trick(solution: Solution) -> dict[str, Spot]:
    """The opening, and then the dealer's answer to each lead."""
    spots = {history: spot(solution, history) for history in ("", *ranks_in(solution.rules))}
    return {history: found for history, found in spots.items() if found}


def win_chances(solution: Solution) -> list[list[float]]:
    """The non-dealer's, by his points and the dealer's. A round for points has none."""
    if solution.score is None:
        return []
    scores, span = odds(rules=solution.rules).scores, range(solution.rules.target)
    return [[scores[mine, theirs].value for theirs in span] for mine in span]


def title(solution: Solution) -> str:
    """Which round this is."""
    return f"Le Truc {round_name(solution.score)}{house_name(solution.rules)}"
