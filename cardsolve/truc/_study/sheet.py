"""A strategy for the first trick that fits on one page."""

import textwrap
from collections import Counter
from dataclasses import dataclass, field

from cardsolve._core.display import Prose, Table
from cardsolve._core.errors import InputError
from cardsolve._core.public import public
from cardsolve.truc._advice.solution import Solution, checked_solution
from cardsolve.truc._rules.hands import dealable
from cardsolve.truc._rules.notation import house_name
from cardsolve.truc._rules.rules import SEATS, Rules
from cardsolve.truc._rules.situation import ELEVEN, Situation
from cardsolve.truc._study.grade import grade_rows

_PARTS, _NEVER = 4, "-"
_LETTERS = {"raise": "r", "reste": "m", "accept": "y", "concede": "n"}
_FOR_MANILHAS = "zceoabdfghijkpqs"  # First come zap, copas, espadilha and ouros.
_COVERS = (
    "It covers the first trick while the stake is 1: the non-dealer's first lead or bet; the "
    "dealer's card or bet after each lead; and either player's answer to the round's first bet in "
    "that trick. Never propose a redeal, and always refuse one. It does not cover the card after "
    "an accepted bet, a second bet, or the later tricks."
)
_COVERS_IN_A_RELATIVE = (
    "It covers the first trick up to the answer to the round's first bet, and nothing later."
)
_KEY = (
    "Pick one of a cell's letters at random. A rank is the card to play; {} the "
    "dealer's other columns are by the card led. A cell such as y/n has a part for each card that "
    "the hand leads, in the same order, and - marks what never comes up."
)
_LE_TRUCS_BETS = (
    "r is raise, m is mon reste, y is accept and n is concede. Columns ?r and ?m answer a raise "
    "and mon reste;"
)
_PLAY_OR_CONCEDE = "?play"  # The column of a player who is alone on 11.


def _letters(rules: Rules) -> dict[str, str]:
    """The letter for each action that is not a plain rank."""
    manilhas = (card for card in rules.cards if len(card) > 1)
    return (
        _LETTERS | dict.fromkeys(rules.bets, "r") | dict(zip(manilhas, _FOR_MANILHAS, strict=False))
    )


@public
@dataclass(frozen=True)
class CheatSheet:
    """A strategy for the first trick, with frequencies rounded to quarters. `print` shows the page.

    Attributes:
        title: Which round it is for.
        columns: The seat and the heading of each decision.
        cells: By hand, one cell for each column.
        cost: By seat, what following it gives a perfect opponent, with every decision that it does
            not cover played as the solution advises.
        unit: The unit of the cost.

    Examples:
        >>> from cardsolve import truc
        >>> sheet = truc.cheat_sheet(truc.solution_at((10, 8)))
        >>> sheet.columns[0], len(sheet.cells)
        (('non-dealer', 'lead'), 120)
    """

    title: str
    columns: list[tuple[str, str]] = field(repr=False)
    cells: dict[str, list[str]] = field(repr=False)
    cost: dict[str, float]
    unit: str
    _rules: Rules = field(default=Rules(), repr=False, compare=False)

    @property
    def notes(self) -> list[str]:
        """How to read it, what it covers, and what it costs."""
        form = "{:.4f} points" if self.unit == "points" else "{:.3%} of a game"
        costs = " and ".join(f"{form.format(cost)} as {seat}" for seat, cost in self.cost.items())
        cost = (
            f"Against a perfect opponent, following it for this round costs {costs}, "
            "if the rest is played as the solution advises."
        )
        covers = _COVERS_IN_A_RELATIVE if self._rules.stakes else _COVERS
        return [_KEY.format(self._key_to_letters()), self._ranks_and_example(), covers, cost]

    def _key_to_letters(self) -> str:
        if not self._rules.stakes:
            return _LE_TRUCS_BETS
        letters = _letters(self._rules)
        cards = "".join(
            f"{letters[card]} is {card}, " for card in self._rules.cards if card in letters
        )
        column = "Column ?r answers the first bet;"
        if any(heading == _PLAY_OR_CONCEDE for _, heading in self.columns):
            column = f"Column {_PLAY_OR_CONCEDE} says whether to play the round at all;"
        return f"{cards}r is the next bet, y is accept and n is concede. {column}"

    def _ranks_and_example(self) -> str:
        ranks = [name for seat, name in self.columns if seat == SEATS[1] and name[0] != "?"]
        ten = "; T is the ten" if "T" in ranks else ""
        key = f"Cards rank {' '.join(ranks)}, from high to low{ten}."
        hand, (cell, *_) = max(self.cells.items(), key=lambda row: len({*row[1][0]}) == 2)
        letters = _letters(self._rules)
        doing = {letters[card]: f"leads the {card}" for card in ranks if card in letters}
        doing |= {"r": "raises", "m": "says mon reste"}
        deeds = [
            f"{doing.get(letter, f'leads the {letter}')} in {count / len(cell):.0%} of rounds"
            for letter, count in Counter(cell).items()
        ]
        return (
            f"{key} For example, the hand {hand.replace(' ', '')} has {cell} under lead: with "
            f"{hand} the non-dealer {' and '.join(deeds)}."
        )

    def _repr_html_(self) -> str:
        header = ["hand", *(f"{seat} {heading}" for seat, heading in self.columns)]
        table = Table(header, [[hand, *cells] for hand, cells in self.cells.items()])
        prose = map(Prose, [self.title, *self.notes])
        return "\n".join([*(each.as_html() for each in prose), table.as_html()])

    def __str__(self) -> str:
        rows = [["hand", *(heading for _, heading in self.columns)]]
        rows += [[hand.replace(" ", ""), *cells] for hand, cells in self.cells.items()]
        widths = [max(_PARTS, *map(len, column)) + 1 for column in zip(*rows, strict=True)]
        own = sum(widths[1 : 1 + sum(seat == SEATS[0] for seat, _ in self.columns)])
        lines = [f"{'':{widths[0]}}{SEATS[0][: own - 1]:{own}}dealer"]
        lines += ["".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        half = (len(lines) + 3) // 2
        right = [*lines[:2], *lines[half:], ""]
        width = sum(widths) + 1
        page = [f"{a:{width}}{b}".rstrip() for a, b in zip(lines[:half], right, strict=False)]
        notes = [textwrap.fill(note, 2 * width) for note in self.notes]
        return "\n".join([self.title, *notes, "", *page])


def _in_quarters(mix: dict[str, float]) -> list[str]:
    """Round by largest remainder."""
    left = Counter({action: _PARTS * chance for action, chance in mix.items()})
    chosen = []
    for _ in range(_PARTS):
        chosen.append(action := left.most_common(1)[0][0])
        left[action] -= 1
    return sorted(chosen, key=list(mix).index)


@public
def cheat_sheet(solution: Solution) -> CheatSheet:
    """Round the first trick of a solved round to one page, and measure what that costs.

    Args:
        solution: The round.

    Returns:
        The sheet.

    Raises:
        InputError: If `solution` is not a solved round.

    Examples:
        >>> from cardsolve import truc
        >>> truc.cheat_sheet(truc.solution_at((10, 8))).title
        "Le Truc: the first trick at 10-8, the non-dealer's score first"
    """
    from cardsolve.truc._study.policy_table import TableRows

    rules, score = checked_solution(solution).rules, solution.score
    opening, letter_of = Situation.opening(rules, score), _letters(rules)
    bets, start = opening.bets(), "accept " if opening.offer == ELEVEN else ""
    answering = [f"?{letter_of[bet]}" for bet in bets]
    headings = ["lead", *answering], [*rules.cards, *answering]
    if start:
        headings[opening.seat].append(_PLAY_OR_CONCEDE)
    columns = [(seat, each) for seat, own in zip(SEATS, headings, strict=True) for each in own]
    cells: dict[str, list[str]] = {}
    rows: list[tuple[str, str, str, float]] = []

    def cell(hand: str, history: str) -> str:
        """The advice in quarters, which also go into the rows to be graded."""
        try:
            advice = solution.advise(hand, history)
        except InputError:  # He holds every copy of the card led.
            return _NEVER
        quarters, held = _in_quarters(advice.probabilities), " ".join(advice._position.hand)
        rows.extend((held, history, a, n / _PARTS) for a, n in Counter(quarters).items())
        letters = "".join(letter_of.get(action, action) for action in quarters)
        return letters[0] if len(set(letters)) == 1 else letters

    def answer(hand: str, leads: list[str], bet: str) -> str:
        """The non-dealer's answer to a bet, which may depend on the card that he led."""
        parts = [cell(hand, f"{lead} {bet}") for lead in leads]
        return "/".join(parts if len(set(parts)) > 1 else parts[:1]) or _NEVER

    for cards in dealable(rules):
        hand = " ".join(cards)
        first = cell(hand, start.strip())
        by_letter = {letter_of.get(card, card): card for card in cards}
        leads = [by_letter[letter] for letter in dict.fromkeys(first) if letter in by_letter]
        by_seat = (
            [first, *(answer(hand, leads, bet) for bet in bets)],
            [cell(hand, start + history) for history in (*rules.cards, *bets)],
        )
        if start:
            by_seat[opening.seat].append(cell(hand, ""))
        cells[hand] = [*by_seat[0], *by_seat[1]]

    fields = "hand", "history", "action", "probability"
    table = {name: [row[at] for row in rows] for at, name in enumerate(fields)}
    graded = grade_rows(TableRows.read(table), solution, 0)
    costs = solution.value - graded.lower, graded.upper - solution.value
    where = (
        "for points" if score is None else "at {}-{}, the non-dealer's score first".format(*score)
    )
    cost = {seat: max(0.0, each) for seat, each in zip(SEATS, costs, strict=True)}
    vira = f", vira {rules.vira}" if rules.vira else ""
    title = f"{rules.name}: the first trick {where}{vira}{house_name(rules)}"
    return CheatSheet(title, columns, cells, cost, solution.unit, rules)
