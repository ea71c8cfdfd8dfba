"""Deals of two-hand Piquet as frames, for an explorer, a game in progress or a record.

Frames are made from one seat's `View`, and from the commentary that he would hear.
"""

import itertools
import json
from collections.abc import Sequence
from typing import NamedTuple, cast

from cardsolve import piquet
from cardsolve._answers.scenes import (
    ANYBODY,
    BACK,
    FAR,
    NEAR,
    Address,
    Choice,
    Deal,
    Frame,
    Line,
    Marking,
    Move,
    Names,
    Picker,
    Pile,
    Player,
    Result,
    Table,
    capitalised,
    counted,
    cut_notice,
    does,
    near_first,
    side_of,
    uncapitalised,
    with_suits,
)
from cardsolve._core.chance import seeded
from cardsolve._core.checks import whole_number
from cardsolve._core.errors import InputError
from cardsolve._core.filesystem import FilePath
from cardsolve._formats.notation import notice
from cardsolve.piquet._play.rule_player import by_rule
from cardsolve.piquet._play.table import PiquetTable
from cardsolve.piquet._records.commentary import TwoHandCommentary
from cardsolve.piquet._records.position import THE_BOT, tricks_by_side
from cardsolve.piquet._records.record import Record, Recorded, read_record
from cardsolve.piquet._records.replay import Replay
from cardsolve.piquet._records.unseen import Unseen
from cardsolve.piquet._records.writing import text_of
from cardsolve.piquet._rules.deals import steps_of
from cardsolve.piquet._rules.declarations import CLASSES, NOTHING, call_name, everything
from cardsolve.piquet._rules.forms import (
    BLANCHE,
    ELDER,
    ELDERS_SHARE,
    EXCHANGE,
    HAND_SIZE,
    PLAY,
    SEATS,
    TALON,
    TALON_SIZE,
    TWO_HAND,
    YOUNGER,
    read_hand,
    read_seat,
)
from cardsolve.piquet._rules.pack import PACK, SUITS, Cards, of_suit, rank_of, without
from cardsolve.piquet._rules.partie import is_double
from cardsolve.piquet._rules.standing import RUBICON, WINNERS_BONUS, standing_for
from cardsolve.piquet._rules.tricks import played_by, tricks_of
from cardsolve.piquet._rules.two_hand import call_of

GAME = "piquet"

_PACK_TO_PICK_FROM: list[list[dict[str, object]]] = [
    [{"name": card, "face": card, "copies": 1} for card in of_suit(PACK, suit)] for suit in SUITS
]
_WORDS = {
    "announce": "Carte blanche",
    "pass": "Say nothing",
    "turn up": "Turn them up",
    "leave": "Leave them",
}
_PROMPTS = {
    BLANCHE: "You have no court card. Announcing that counts 10.",
    TALON: "If you turn up the cards that you left, both see them.",
    PLAY: "Your turn. Press a card.",
    "point": "Declare your point: your longest suit.",
    "sequence": "Declare your sequences: runs of three or more.",
    "set": "Declare your sets: three or four alike, from tens up.",
}
_PARTS = {"declarations": "Declarations", "bonus": "Pique", "play": "Play", "cards": "The cards"}


def words_for(view: piquet.View, action: str) -> str:
    """An action as a player would name it: "Throw 8♦ 7♣", "Declare all"."""
    if view.phase in CLASSES and action == view.actions[0] != NOTHING:
        return "Declare all"
    verbs = {EXCHANGE: "Throw", PLAY: "Play"} | dict.fromkeys(CLASSES, "Declare")
    return with_suits(f"{verbs[view.phase]} {action}") if view.phase in verbs else _WORDS[action]


def _question(view: piquet.View) -> dict[str, object]:
    return {"view": json.loads(view.to_json())}


def _cards_to_play(cards: Cards) -> list[Choice]:
    return [Choice(card, with_suits(f"Play {card}"), face=card) for card in cards]


def _offer(frame: Frame, view: piquet.View) -> None:
    """Give a frame what the near side may do."""
    frame.prompt = _PROMPTS.get(view.phase, "")
    frame.question = _question(view)
    if view.phase == PLAY:
        frame.choices = _cards_to_play(view.actions)
    elif view.phase == EXCHANGE:
        least, most = view._discard_sizes[0], view._discard_sizes[-1]
        frame.marking = Marking("Throw", least, most)
        frame.prompt = f"Mark up to {counted(most, 'card')} to throw. You draw as many."
    elif view.phase in CLASSES:
        call = call_of(view.phase, everything(view.phase, view.hand))
        frame.marking = Marking("Just", 1, HAND_SIZE)
        frame.choices = [
            Choice(view.actions[0], "Declare all", call_name(view.phase, call.size, call.height)),
            Choice(NOTHING, "Sink it", "declare nothing"),
        ]
    else:
        frame.choices = [Choice(action, _WORDS[action]) for action in view.actions]


def _calls(view: piquet.View) -> list[tuple[str, str, str]]:
    rows = []
    for kind, call in itertools.zip_longest(CLASSES, view.calls):
        said = (call_name(kind, call.size, call.height), call.answer or "") if call else ("", "")
        near, far = near_first(said, view.seat)
        rows.append((kind.title(), capitalised(near), capitalised(far)))
    return rows


def _piles(view: piquet.View) -> list[Pile]:
    """The talon until the calls begin. In the play, the last trick and the one in hand."""
    if view.phase in (BLANCHE, EXCHANGE, TALON):
        left = TALON_SIZE - sum(view.took)
        return [Pile(f"The talon: {counted(left, 'card')}", [BACK] * left, is_trick=False)]
    tricks = tricks_of(TWO_HAND, view.played)
    piles = [Pile("Last trick", (None, None))] if tricks else []
    for number, trick in [*enumerate(tricks, 1)][-2:]:
        cards = dict(zip(trick.seats, trick.cards, strict=True))
        pile = Pile(f"Trick {number}", (cards.get(view.seat), cards.get(1 - view.seat)))
        if all(pile.faces):
            pile.winner = side_of(trick.winner, view.seat)
            pile.label += ": won" if pile.winner == NEAR else ": lost"
        piles.append(pile)
    return piles[-2:]


def _stake(deal: piquet.Deal) -> str:
    if deal.rules.target:
        return f"To {deal.rules.target}"
    if deal.standing is None:
        return "For points"
    left = deal.standing.deals_left or 0
    return "Last deal" if left == 1 else f"{left} deals left"


def _deal_result(counts: Sequence[int], names: Names) -> Result:
    near, far = counts
    if near == far:
        return Result(f"The deal is level, at {near} all", [], counts, None)
    side = NEAR if near > far else FAR
    margin = f"By {max(counts)} to {min(counts)}."
    return Result(does(names[side], "win the deal"), [margin], counts, side)


def _settle(result: Result, partie: piquet.Partie, player: int, names: Names) -> None:
    """Add to a deal's result what it has decided: a game au cent, or the `partie` after it."""
    target, lines = partie.rules.target, []
    is_game_won = target and not any(partie.totals) and any(result.gained)
    if not (partie.over or is_game_won):
        return
    totals = near_first(partie.finished[-1] if target else partie.totals, player)
    high, low = max(totals), min(totals)
    if high == low:
        result.title, result.lines = "The partie is drawn", [f"Both have {high}. Nothing is paid."]
        result.winner, result.is_final = None, True
        return
    side = totals.index(high)
    loser, paid = names[1 - side], abs(partie.payment) if partie.over else 0
    if target:
        games = near_first(partie.games, player)
        double = ", which counts double" if is_double(totals, target) else ""
        lines = [f"The game ends {high} to {low}{double}.", "Games: {} to {}.".format(*games)]
    elif low < RUBICON:
        lines = [
            f"By {high} to {low}, with a Rubicon.",
            f"{does(loser, f'pay {paid}')}: both totals and {WINNERS_BONUS}.",
        ]
    else:
        lines = [
            f"By {high} to {low}.",
            f"{does(loser, f'pay {paid}')}: the difference and {WINNERS_BONUS}.",
        ]
    result.title = does(names[side], "win the partie" if partie.over else "win the game")
    result.lines, result.winner, result.is_final = lines, side, partie.over


def _is_unanswered(before: piquet.Deal, after: piquet.Deal) -> bool:
    """Whether a step is Younger's in a class where Elder called nothing, so that he is silent."""
    is_his_pick = before.phase in CLASSES and before.seat == YOUNGER
    return is_his_pick and not after.view(ELDER).calls[-1].answer


class _Onlooker(NamedTuple):
    """Turns a deal into frames, for the player in one seat.

    Attributes:
        opponent: What the commentary calls the other.
        sees_all: Whether the other's hand is face up.
    """

    seat: int
    names: Names
    opponent: str
    sees_all: bool = False

    def frames(self, deal: piquet.Deal) -> list[Frame]:
        """One for each move that he notices. A step that he does not only updates the last."""
        commentary = TwoHandCommentary(deal._form, self.seat, self.opponent)
        steps = [*steps_of(deal), (deal, "")]
        frames = [self._frame(steps[0][0], 0, commentary)]
        for taken, ((before, action), (after, _)) in enumerate(itertools.pairwise(steps), 1):
            frame = self._frame(after, taken, commentary)
            news = [with_suits(line) for line in commentary.news(before, after)]
            if before.seat == self.seat and len(before.actions()) > 1:
                frames[-1].played = action
            if frames[-1].played or (news and not _is_unanswered(before, after)):
                frame.move = self._move(before, action, after)
                frame.news = news or [f"You {uncapitalised(frame.move.words)}."]
            else:
                replaced = frames.pop()
                frame.move, frame.news = replaced.move, [*replaced.news, *news]
            # What is drawn, shown and counted is kept, but for the count of each trick.
            is_routine = before.played or {before.phase, after.phase} <= {*CLASSES}
            if frame.move and (after.over or not is_routine):
                frame.move.notes = frame.news[1:]
            frames.append(frame)
        return frames

    def _frame(self, deal: piquet.Deal, steps: int, commentary: TwoHandCommentary) -> Frame:
        seat, view, items = self.seat, deal.view(self.seat), commentary.items_aloud(deal)

        def points(*parts: str) -> tuple[int, int]:
            told = [item for item in items if item.part in parts]
            by_seat = [sum(item.points for item in told if item.seat == each) for each in (0, 1)]
            return near_first(by_seat, seat)

        counts, before = points(*_PARTS), near_first(deal.standing or (0, 0), seat)
        totals = [(total or 0) + count for total, count in zip(before, counts, strict=True)]
        won = near_first(tricks_by_side(TWO_HAND, view.played), seat)
        plates = zip(self.names, near_first(SEATS, seat), totals, won, strict=True)
        backs = [BACK] * (HAND_SIZE - played_by(TWO_HAND, view.played).count(1 - seat))
        frame = Frame(
            steps=steps,
            players=[
                Player(name, f"{role}, {counted(tricks, 'trick')}" if any(won) else role, total, "")
                for name, role, total, tricks in plates
            ],
            hands=(view.hand, deal.hand(1 - seat) if self.sees_all else backs),
            fresh=() if view.played else view.drawn,
            piles=_piles(view),
            stake=_stake(deal),
            calls=_calls(view),
            count=[(name, *points(part)) for part, name in _PARTS.items() if any(points(part))],
            lead=totals[NEAR] - totals[FAR],
        )
        if deal.over:
            frame.result = _deal_result(counts, self.names)
            frame.result.is_final = deal.standing is None
            return frame
        frame.turn = side_of(deal.seat, seat)
        if view.to_act and (view.phase == PLAY or len(view.actions) > 1):
            _offer(frame, view)
        if view.phase == PLAY:
            frame.reminders = [with_suits(line) for line in commentary.reminder(deal)]
        return frame

    def _move(self, before: piquet.Deal, action: str, after: piquet.Deal) -> Move:
        side, phase, view = side_of(before.seat, self.seat), before.phase, after.view(self.seat)
        if phase == PLAY:
            return Move(side, with_suits(action), f"Trick {len(before.played) // 2 + 1}", False)
        if phase in CLASSES:
            title, *said = _calls(view)[CLASSES.index(phase)]
            return Move(side, said[side] or words_for(before.view(), action), title, spoken=True)
        if phase != EXCHANGE:
            return Move(side, _WORDS[action], "Exchange", spoken=True)
        if side == NEAR:
            return Move(side, words_for(before.view(), action), "Exchange", spoken=False)
        return Move(side, f"Takes {view.took[-1] or 'none'}", "Exchange", spoken=True)


def _address(deal: piquet.Deal, number: int, seat: int) -> Address:
    """That of a deal whose every card may be known."""
    start = text_of([deal._start], number)
    return {"record": start, "seat": SEATS[seat].lower(), "history": ",".join(deal.history)}


def of_position(deal: piquet.Deal) -> Line:
    """A deal so far, for the seat that is to act."""
    frames = _Onlooker(deal.seat, ANYBODY, SEATS[1 - deal.seat]).frames(deal)
    return Line(GAME, ANYBODY, [Deal("The deal", frames)])


def of_table(table: PiquetTable, names: Names, first: int, is_over: bool) -> Line:
    """A game against the bot, from its `first` deal on. Once it is over his cards are shown."""
    played, seats, _ = table.now
    first, deals = min(first, len(played) - 1), []
    for at in range(first, len(played)):
        deal, seat = cast("piquet.Deal", played[at]), seats[at]
        frames = _Onlooker(seat, names, THE_BOT, is_over).frames(deal)
        after = next((state for state in table.states if len(state.deals) > at + 1), table.now)
        if frames[-1].result and isinstance(after.game, piquet.Partie):
            _settle(frames[-1].result, after.game, table.user, names)
        number = table.first_number + at
        address = _address(deal, number, seat) if is_over else None
        deals.append(Deal(f"Deal {number}", frames, address))
    return Line(GAME, names, deals, first)


# Records.


def _deal_in(replay: Replay) -> piquet.Deal:
    """A record's deal. If Younger is to see Elder's combinations, it must have named them."""
    if replay.seat == YOUNGER and replay.deal.phase == PLAY:
        replay._show()
    return cast("piquet.Deal", replay.deal)


def _judged_frames(replay: Replay, onlooker: _Onlooker) -> list[Frame]:
    """The frames of a record's deal, without the choices that it tells too little of to judge."""
    frames = onlooker.frames(_deal_in(replay))
    judged = {len(deal.history) for deal, _ in replay.decisions([onlooker.seat])}
    for frame in frames:
        if frame.played and frame.steps not in judged:
            frame.played = frame.question = None
    return frames


def _frame_of_a_count(recorded: Recorded, seat: int, names: Names) -> Frame:
    """For a deal that a record gives no cards of, as that seat saw them."""
    before = recorded.before.standing if recorded.before else (0, 0)
    counts = near_first(recorded.totals, seat)
    totals = [was + count for was, count in zip(near_first(before, seat), counts, strict=True)]
    plates = zip(names, near_first(SEATS, seat), totals, strict=True)
    return Frame(
        steps=0,
        players=[Player(name, role, total, "") for name, role, total in plates],
        hands=((), ()),
        news=["The record does not give the cards of this deal."],
        lead=totals[NEAR] - totals[FAR],
        result=_deal_result(counts, names) if recorded.points else None,
    )


def _of_player(record: Record, player: int, names: Names, text: str) -> Line:
    deals, afterwards = [], [*(each.before for each in record.deals[1:]), record.game]
    for recorded, after in zip(record.deals, afterwards, strict=True):
        number = recorded.before.deals + 1 if recorded.before else 1
        seat, replay = (player - number + 1) % 2, recorded.replay
        deal = Deal(f"Deal {number}", [])
        if replay and replay.seat in (None, seat):
            onlooker = _Onlooker(seat, names, SEATS[1 - seat], sees_all=replay.seat is None)
            deal.frames = _judged_frames(replay, onlooker)
            deal.address = {"record": text, "deal": number}
            if onlooker.sees_all:
                deal.address = _address(_deal_in(replay), number, seat)
        else:
            deal.frames = [_frame_of_a_count(recorded, seat, names)]
        if (result := deal.frames[-1].result) and isinstance(after, piquet.Partie):
            _settle(result, after, player, names)
        deals.append(deal)
    return Line(GAME, names, deals)


def of_record(record: Record, text: str) -> list[Line]:
    """A record that was read from some text, from the side of each player whose hand it gives."""
    last = record.deals[-1].replay
    # One player may stop early to ask for advice, but not just before the last trick.
    may_stop = last and last.seat is not None and len(last.deal.played) < 2 * (HAND_SIZE - 1)
    if last and not may_stop and (short := last.short_play()):
        entry, doubt = short
        notice(record.path, entry.number, with_suits(doubt))
    players = {
        (each.before.player(seat) if each.before else seat)
        for each in record.deals
        if each.replay
        for seat in (ELDER, YOUNGER)
        if each.replay.seat in (None, seat)
    }
    lines = []
    for player in sorted(players) or [0]:
        if record.is_named:
            names = near_first(record.players, player)
        elif len(players) == 1:
            names = ANYBODY
        else:
            names = near_first(("Player A", "Player B") if record.game else SEATS, player)
        lines.append(_of_player(record, player, names, text))
    return lines


def of_sheet(sheet: piquet.Sheet) -> Table:
    """The accounts of a chouette, or of a game à écrire."""
    rows: list[Sequence[object]] = [
        ["{} {}, {} {}".format(*itertools.chain(*zip(*row[:2], strict=True))), *row.balances]
        for row in sheet.rows
    ]
    note = f"Each figure is a player's balance so far, in {sheet.unit}."
    return Table(f"The sheet: {sheet.form}", ["Played", *sheet.players], rows, note)


# The explorer.


class Sandbox(NamedTuple):
    """A deal to explore from one seat.

    Attributes:
        deal: As far as its record goes. The other seat's hand is empty if that gives only one.
        elder_took: How many cards Elder throws, if Younger is told so and no record says which.
    """

    deal: piquet.Deal
    seat: int
    elder_took: int | None = None

    @classmethod
    def of_hand(
        cls,
        hand: str,
        seat: str,
        elder_took: int,
        totals: tuple[int, int],
        deals_left: int | None,
    ) -> "Sandbox":
        """With the other cards shuffled, always in the same way for the same hand."""
        own, cards = read_seat(seat), read_hand(hand)
        rest = [*without(PACK, cards)]
        seeded(" ".join(cards)).shuffle(rest)
        standing = standing_for(own, *totals, deals_left) if deals_left else None
        elder, younger = near_first((cards, rest[:HAND_SIZE]), own)
        deal = piquet.Deal.of(elder, younger, rest[HAND_SIZE:], standing=standing)
        took = whole_number("the cards that Elder took", elder_took, 1, ELDERS_SHARE)
        return cls(deal, own, took if own == YOUNGER else None)

    @classmethod
    def of_record(cls, path: FilePath, number: int | None, seat: str) -> "Sandbox":
        """The deal with a number, or else the last."""
        deals = read_record(path).deals
        numbered = (each for each in deals if each.before and each.before.deals + 1 == number)
        if (replay := next(numbered, deals[-1]).replay) is None:
            raise InputError("the record does not give the cards of that deal")
        return cls(_deal_in(replay), read_seat(seat) if replay.seat is None else replay.seat)

    @property
    def _is_whole(self) -> bool:
        return all(self.deal.dealt) and all(card in PACK for card in self.deal.talon)

    def _unasked(self, deal: piquet.Deal) -> str | None:
        """The next action, unless it is a card or a choice of the near side's."""
        if deal.over or deal.phase == PLAY or not self._is_whole:
            return None
        view = deal.view()
        if deal.seat == self.seat:
            return view.actions[0] if len(view.actions) == 1 else None
        if deal.phase == EXCHANGE and self.elder_took:
            return " ".join(sorted(view.hand, key=rank_of)[: self.elder_took])
        return "pass" if deal.phase == BLANCHE else by_rule(view)

    def _far_cards(self, deal: piquet.Deal) -> Cards:
        """Those that the other may play: of his hand, or if that is not known, of the unseen."""
        if self._is_whole:
            return deal.actions()
        return without(Unseen(deal, self.seat).possible(1 - self.seat), deal.played)

    def _after(self, deal: piquet.Deal, action: str) -> piquet.Deal:
        if self._is_whole or (deal.phase == PLAY and deal.seat == self.seat):
            return deal.after(action)
        if deal.phase != PLAY or action not in self._far_cards(deal):
            raise InputError("the record gives one hand, so a new line can begin only in the play")
        return deal._then(action)

    def explored(self, history: Sequence[str] | None) -> Line:
        """A line as far as it is legal, and on to the next choice. None is the record's own."""
        recorded, told = self.deal.history, ""
        states = [*(state for state, _ in steps_of(self.deal)), self.deal]
        deal, taken = states[0], list[str]()
        for action in recorded if history is None else history:
            taken.append(action)
            try:
                is_recorded = tuple(taken) == recorded[: len(taken)]
                deal = states[len(taken)] if is_recorded else self._after(deal, action)
            except InputError as error:
                told = cut_notice(len(taken) - 1, with_suits(str(error)))
                break
        while unasked := self._unasked(deal):
            deal = deal.after(unasked)
        frames = _Onlooker(self.seat, ANYBODY, SEATS[1 - self.seat]).frames(deal)
        states = [*(state for state, _ in steps_of(deal)), deal]
        for frame in frames:
            if frame.turn == FAR and (state := states[frame.steps]).phase == PLAY:
                frame.choices = _cards_to_play(self._far_cards(state))
                frame.prompt = "His turn. Choose his card."
                if self._is_whole:
                    frame.question = _question(state.view()) | {"is_far": True}
        picker = Picker(_PACK_TO_PICK_FROM, HAND_SIZE, deal.dealt[self.seat])
        return Line(GAME, ANYBODY, [Deal("The deal", frames)], 0, deal.history, told, picker)
