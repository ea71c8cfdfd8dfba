"""How far into a deal its record goes. What it passes over goes without saying."""

from cardsolve.piquet._records.lines.names import CARTE_BLANCHE
from cardsolve.piquet._records.lines.tricks import read_play
from cardsolve.piquet._rules.cards import ELDER
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._rules.rules import BLANCHE, EXCHANGE, PLAY
from cardsolve.piquet._several.records.dealing import EXCHANGE_NAMES
from cardsolve.piquet._several.records.lines.sections import Entry, Section
from cardsolve.piquet._several.rules.form import Form, Turn


def _turn_told(form: Form, entry: Entry) -> Turn | None:
    """The turn that an entry tells of, unless it is of the play or of none."""
    if entry.name in EXCHANGE_NAMES:
        return Turn(EXCHANGE, form.dealer)
    if entry.name not in (CARTE_BLANCHE, *CLASSES):
        return None
    # A bare "carte blanche: no" speaks for all who are asked before any call.
    asked = ELDER if form.has_partners else form.dealer
    phase = BLANCHE if entry.name == CARTE_BLANCHE else entry.name
    return Turn(phase, asked if entry.seat is None else entry.seat)


class Extent:
    """The places of a deal's entries among the turns of its form's `opening`.

    Attributes:
        turns: How many of those turns have been taken.
        early: The first entry for a turn that must wait for a card of Voleur's first trick.
        is_in_first_trick: Whether the record stops where a card of that trick is due, or after one.
    """

    def __init__(self, section: Section) -> None:
        opening, places, cards = section.form.opening, [], 0
        plays = [at for at, turn in enumerate(opening) if turn.phase == PLAY]
        due = [*plays, len(opening)]  # The place of each card, as far as the opening goes.
        for entry in section.entries:
            if turn := _turn_told(section.form, entry):
                places.append((opening.index(turn), entry))
            elif entry.name == PLAY:
                with section.at(entry):
                    cards += sum(isinstance(step, str) for step in read_play(entry.text))
                # With no card, it says only that Elder is to lead.
                places.append((due[min(cards, len(due)) - 1] if cards else due[0] - 1, entry))
        self._places = sorted(places, key=lambda place: (place[0], place[1].name == PLAY))

        told, next_card = max((at + 1 for at, _ in places), default=0), due[min(cards, len(plays))]
        is_unfinished = cards < len(plays)
        self.turns = min(told, next_card)
        self.early = self.entry_from(next_card) if is_unfinished else None
        self.is_in_first_trick = is_unfinished and told >= plays[0]

    def entry_from(self, place: int) -> Entry | None:
        """The first entry for a turn. If it has none, the next entry of the deal."""
        return next((entry for at, entry in self._places if at >= place), None)
