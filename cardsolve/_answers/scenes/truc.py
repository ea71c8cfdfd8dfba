"""Rounds of Le Truc and its family as frames, for an explorer, a game in progress or a record.

Every frame is made from one seat's `View`, so none can hold a card that he has not seen.
"""

import json
import math
import random
from collections.abc import Sequence
from contextlib import suppress

from cardsolve import truc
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
    Move,
    Names,
    Picker,
    Pile,
    Player,
    Result,
    counted,
    cut_notice,
    does,
    near_first,
    side_of,
    uncapitalised,
    with_suits,
)
from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve._core.filesystem import FilePath
from cardsolve.truc._play.table import TrucTable
from cardsolve.truc._rules.notation import known_cards, read_history, seen_by, words
from cardsolve.truc._rules.record import RecordedRound, read_record
from cardsolve.truc._rules.rules import (
    GAMES as GAMES,  # The server takes them from here.
    HAND_SIZE,
    SEATS,
    SWITCH_HELP,
    in_order,
    round_rules,
    score_step,
)
from cardsolve.truc._rules.situation import DOWN, ELEVEN, Situation, card_of, is_down

Cards = tuple[str, ...]

SWITCHES = SWITCH_HELP
OPTIONS = "ranks", "copies", "target", "vira", *SWITCHES  # Those that an address can give.

_SUITS = "SHDC"
_VIRAS_SUIT = "D"
_MOST_IN_A_ROW = 8  # Of the cards to pick a hand from.
_RANK_NAMES = {"A": "ace", "K": "king", "Q": "queen", "J": "jack", "T": "ten", "9": "nine"}
_RANK_NAMES |= {"8": "eight", "7": "seven", "6": "six", "5": "five", "4": "four"}
_RANK_NAMES |= {"3": "three", "2": "two"}
_PHRASES = {"reste": "mon reste", "propose": "propose new cards", DOWN: "hide a card"}
_BUTTONS = {"propose": "Redeal?"}  # Where the phrase would not fit a phone.
_VERBS = "raise", "accept", "concede", "propose", "agree", "refuse"  # Any other word is said.
_OF_A_REDEAL = {"propose": "new cards for both", "agree": "take new cards", "refuse": "play these"}


# The games, their cards and their words.


def game_of(rules: truc.Rules) -> str:
    """The game in `GAMES` that some rules vary. One of another name is taken for Le Truc."""
    return next((game for game, usual in GAMES.items() if usual.name == rules.name), "truc")


def options_in(rules: truc.Rules) -> Address:
    """The options in which some rules differ from their game's usual ones."""
    usual = vars(GAMES[game_of(rules)])
    return {name: value for name, value in vars(rules).items() if value != usual[name]}


def points_of(rules: truc.Rules) -> range:
    """What a player may have before a round."""
    return range(0, rules.target, score_step(rules))


def faces_of(cards: Sequence[str], rules: truc.Rules, side: int = NEAR) -> list[str]:
    """Give suits to cards that have none. The sides start at opposite ends, so none repeats."""
    faces, taken = [], {*rules.cards, f"{rules.vira}{_VIRAS_SUIT}"}
    for at, card in enumerate(cards):
        start, earlier = ord(card[0]) % len(_SUITS), cards[:at].count(card)
        suited = [card + suit for suit in _SUITS[start:] + _SUITS[:start]]
        free = [face for face in suited if face not in taken] if len(card) == 1 else [card]
        if side == FAR:
            free.reverse()
        faces.append(free[earlier % len(free)])
    return faces


def words_for(action: str, rules: truc.Rules) -> str:
    """An action as a player would name it: "Play the ace", "Hide Q♣", "Mon reste"."""
    if (card := card_of(action)) not in rules.cards:
        return _PHRASES.get(action, action).capitalize()
    name = f"the {_RANK_NAMES[card]}" if card in _RANK_NAMES else with_suits(card)
    return f"Hide {name}" if is_down(action) else f"Play {name}"


# Views.


def dealt_to(view: truc.View) -> Cards:
    """The seat's hand with the cards that he has played, from high to low."""
    return in_order(view.hand + known_cards(view.board.played[view.seat]), view.rules)


def view_with(view: truc.View, history: Sequence[str], hand: Sequence[str] = ()) -> truc.View:
    """The same seat's view after another history, and perhaps with another hand."""
    (me, opponent), cards = points_in(view), tuple(hand) or dealt_to(view)
    return truc.View.of(cards, history, seat=view.seat, me=me, opponent=opponent, rules=view.rules)


def points_in(view: truc.View) -> tuple[int, int]:
    """Both sides' points before the round."""
    if view.score is None:
        raise InputError("a round for points is no part of a game; give a view with a score")
    return near_first(view.score, view.seat)


def points_after(view: truc.View) -> tuple[int, int]:
    """The same once the round is scored, if it is over. A winner has just the target."""
    board, points = view.board, [*points_in(view)]
    if board.winner is not None:
        side = side_of(board.winner, view.seat)
        points[side] = min(points[side] + board.stake, view.rules.target)
    return points[NEAR], points[FAR]


# One frame.


def _worth(stake: int, view: truc.View) -> str:
    is_for_the_game = stake >= view.rules.target - min(points_in(view))
    return "the game" if is_for_the_game else counted(stake, "point")


def _meaning(action: str, view: truc.View) -> str:
    if action in _OF_A_REDEAL:
        return _OF_A_REDEAL[action]
    if is_down(action):
        return "face down"
    if action == "concede":
        return f"give up {counted(view.board.stake, 'point')}"
    if action == "accept":
        return f"play for {_worth(view.board.offered, view)}"
    return f"for {_worth(view_with(view, (*view.history, action)).board.offered, view)}"


def _choices(view: truc.View, held: Sequence[str]) -> list[Choice]:
    """On his turn, the faces `held`. On the other's, one of each card that the other may have."""
    rules, actions = view.rules, view.actions
    cards = list(zip(view.hand, held, strict=True))
    if not view.to_act:
        his = known_cards(view.board.played[1 - view.seat])
        seen = dealt_to(view) + his
        unseen = tuple(card for card in rules.cards if seen.count(card) < rules.pack.count(card))
        legal = read_history(view.history, rules, view.score).situation.actions(unseen)
        actions = tuple(dict.fromkeys(DOWN if is_down(each) else each for each in legal))
        cards = [(card, faces_of((*his, card), rules, FAR)[-1]) for card in unseen]
    buttons = [
        Choice(action, _BUTTONS.get(action, words_for(action, rules)), _meaning(action, view))
        for action in actions
        if action not in rules.cards
    ]
    playable = (Choice(card, words_for(card, rules), face=face) for card, face in cards)
    return [*(each for each in playable if each.action in actions), *buttons]


def _own_faces(view: truc.View, side: int) -> tuple[list[str], list[str]]:
    """Those that a seat holds, and those that he has played. Each keeps its suit throughout."""
    dealt = dealt_to(view)
    held, played = list(zip(dealt, faces_of(dealt, view.rules, side), strict=True)), []
    for action in view.board.played[view.seat]:
        _, face = held.pop([card for card, _ in held].index(card_of(action)))
        played.append(BACK if is_down(action) else face)
    return [face for _, face in held], played


def _others_faces(view: truc.View) -> tuple[list[str], list[str]]:
    """The same for the other seat, as far as they have been seen."""
    his = view.board.played[1 - view.seat]
    faces = iter(faces_of(known_cards(his), view.rules, FAR))
    return [BACK] * (HAND_SIZE - len(his)), [BACK if each == DOWN else next(faces) for each in his]


def _piles(view: truc.View, near: Sequence[str], far: Sequence[str]) -> list[Pile]:
    """Any vira, and then the three tricks, from the faces that each side has played."""
    tricks = view.board.tricks
    piles = [Pile("Vira", [view.vira + _VIRAS_SUIT], is_trick=False)] if view.vira else []
    for at in range(HAND_SIZE):
        faces = [played[at] if at < len(played) else None for played in (near, far)]
        pile = Pile(f"Trick {at + 1}", faces)
        if at < len(tricks):
            winner = tricks[at]
            pile.winner = None if winner is None else side_of(winner, view.seat)
            pile.label = {NEAR: "Won", FAR: "Lost", None: "Tied"}[pile.winner]
        piles.append(pile)
    return piles


def _result(view: truc.View, names: Names) -> Result:
    board, before, after = view.board, points_in(view), points_after(view)
    gained = [now - was for now, was in zip(after, before, strict=True)]
    if board.winner is None:
        return Result("The round is void", ["Nobody scores."], gained, None)
    side = side_of(board.winner, view.seat)
    if after[side] < view.rules.target:
        title = does(names[side], "take the round")
        return Result(title, [f"It is worth {counted(board.stake, 'point')}."], gained, side)
    margin = f"By {after[side]} points to {after[1 - side]}."
    return Result(does(names[side], "win the game"), [margin], gained, side, is_final=True)


def cards_in_words(cards: Sequence[str]) -> str:
    """A hand such as "Q♣ A 10"."""
    return with_suits(" ".join(cards)).replace("T", "10")


def _frame(view: truc.View, names: Names, shown: truc.View | None) -> Frame:
    """The table in a view. `shown` is the other's view, if his cards may be seen."""
    board, rules, seat = view.board, view.rules, view.seat
    held, played = _own_faces(view, NEAR)
    his_held, his_played = _own_faces(shown, FAR) if shown else _others_faces(view)
    plates = zip(names, near_first(SEATS, seat), points_after(view), strict=True)
    frame = Frame(
        steps=len(view.history),
        players=[Player(name, role, points, f"of {rules.target}") for name, role, points in plates],
        hands=(held, his_held),
        piles=_piles(view, played, his_played),
        stake=f"For {_worth(board.stake, view)}",
        reminders=[f"From high to low, the cards are {cards_in_words(rules.cards)}."],
    )
    if board.seat is None:
        frame.result = _result(view, names)
        return frame
    frame.turn, frame.choices = side_of(board.seat, seat), _choices(view, held)
    frame.question = {"view": json.loads(view.to_json())}
    if board.offer == ELEVEN:
        points = frame.players[frame.turn].points
        frame.news = [f"On {points}, {uncapitalised(names[frame.turn])} may give this round up."]
    if not view.to_act:
        frame.prompt = "His turn. Choose what he does."
    else:
        frame.prompt = "Your turn to answer." if board.offer else "Your turn. Press a card."
    return frame


def _tell_move(frame: Frame, before: truc.View, after: truc.View, names: Names) -> None:
    """Give a frame the move that led to it, and the news of that."""
    action, rules, trick = after.history[-1], after.rules, len(before.board.tricks)
    side, said = NEAR if before.to_act else FAR, words_for(action, rules)
    phase = "Redeal" if action in _OF_A_REDEAL else f"Trick {trick + 1}"
    if action not in rules.cards and not is_down(action):
        deed = uncapitalised(said) if action in _VERBS else f"say {uncapitalised(said)}"
        if after.board.offered > after.board.stake:
            deed += f", for {_worth(after.board.offered, after)}"
        frame.move = Move(side, said, phase, spoken=True)
        frame.news = [f"{does(names[side], deed)}."]
        return
    pile = frame.piles[trick - HAND_SIZE]
    entry = said if is_down(action) else with_suits(pile.faces[side] or "")
    frame.move = Move(side, entry, phase, spoken=False)
    news = [f"{does(names[side], uncapitalised(said))}."]
    if pile.winner is not None:
        news.append(f"{does(names[pile.winner], 'take the trick')}.")
    elif all(pile.faces):
        news.append("The trick is tied.")
    frame.news = news


# Rounds and lines.


def of_round(
    view: truc.View,
    title: str,
    names: Names = ANYBODY,
    thrown: Cards = (),
    shown: truc.View | None = None,
) -> Deal:
    """A round as far as a view of it.

    Args:
        view: The near side's.
        title: The round's.
        names: The two sides'.
        thrown: His hand before a redeal. If that is not known, the frames begin after it.
        shown: The far side's view, if his cards may be seen.
    """
    history, dealt = view.history, dealt_to(view)
    redealt_at = history.index("agree") + 1 if "agree" in history else 0
    frames: list[Frame] = []
    before = None
    for steps in range(0 if thrown else redealt_at, len(history) + 1):
        hand, other = (thrown, None) if steps < redealt_at else (dealt, shown)
        now = view_with(view, history[:steps], hand)
        frame = _frame(now, names, other and view_with(other, other.history[:steps]))
        if before:
            _tell_move(frame, before, now, names)
            if before.to_act and before.actions != now.history[-1:]:
                frames[-1].played = now.history[-1]
        frames.append(frame)
        before = now
    (me, opponent), options = points_in(view), options_in(view.rules)
    address = {"hand": " ".join(dealt), "thrown": " ".join(thrown), "history": " ".join(history)}
    address |= {"seat": SEATS[view.seat], "me": str(me), "opponent": str(opponent)} | options
    return Deal(title, frames, address if options.keys() <= {*OPTIONS} else None)


def _legal_part(start: truc.View, history: Cards, hand: Cards) -> tuple[truc.View, str]:
    """The view after as much of a history as is legal with a hand, and a notice if that is less."""
    view, opening = view_with(start, (), hand), Situation.opening(start.rules, start.score)
    for kept, action in enumerate(seen_by(start.seat, history, opening)):
        try:
            view = view_with(view, (*view.history, action))
        except InputError:
            named = quoted(words_for(action, start.rules))
            return view, cut_notice(kept, f"{named} cannot come next")
    return view, ""


def explored(start: truc.View, hand: str, history: str, thrown: str) -> Line:
    """A line from the `start` of a round, as far as it is legal with a hand.

    Without a hand he has that of the start. When a redeal has just been agreed, he gets a new one.
    """
    rules = start.rules
    said = words(history, "history", rules)
    cards, old = words(hand, "hand", rules) or start.hand, words(thrown, "hand", rules)
    if "agree" not in said:
        cards, old = old or cards, ()
    elif said[-1] == "agree" and not old:
        cards, old = truc.Round.shuffled(random.SystemRandom(), rules=rules).hands[0], cards
    if len(cards) < HAND_SIZE:  # They are those that he still holds.
        cards = dealt_to(view_with(start, said, cards))
    view, notice = _legal_part(start, said, cards)
    deal = of_round(view, "The round", thrown=old if "agree" in view.history else ())
    pack = [
        {"name": card, "face": faces_of([card], rules)[0], "copies": rules.pack.count(card)}
        for card in rules.cards
    ]
    width = len(pack) if len(pack) <= _MOST_IN_A_ROW else math.ceil(len(pack) / 2)
    picker = Picker([pack[at : at + width] for at in range(0, len(pack), width)], HAND_SIZE)
    return Line(game_of(rules), ANYBODY, [deal], 0, view.history, notice, picker)


def of_table(table: TrucTable, names: Names, first: int, is_over: bool) -> Line:
    """A game against the bot, from its `first` round on. Once it is over his cards are shown."""
    rounds, seats, _ = table.now
    first, deals = min(first, len(rounds) - 1), []
    for at in range(first, len(rounds)):
        played, seat = rounds[at], seats[at]
        opening = next(state.deal for state in table.states if len(state.deals) > at)
        thrown = opening.hands[seat] if "agree" in played.history else ()
        shown = played.view(1 - seat) if is_over else None
        deals.append(of_round(played.view(seat), f"Round {at + 1}", names, thrown, shown))
    return Line(game_of(rounds[0].rules), names, deals, first)


def _view_in(recorded: RecordedRound, rules: truc.Rules, seat: int) -> truc.View:
    """A seat's view at the end of a recorded round. Raises InputError if it is not all given."""
    (me, opponent), hand = near_first(recorded.score, seat), recorded.deals[seat][-1]
    rules = round_rules(rules, recorded.vira)
    history = seen_by(seat, recorded.history, Situation.opening(rules, recorded.score))
    return truc.View.of(hand, history, seat=seat, me=me, opponent=opponent, rules=rules)


def _of_recorded(
    recorded: RecordedRound, rules: truc.Rules, seat: int, title: str, names: Names
) -> Deal:
    shown, (first, *later) = None, recorded.deals[seat]
    with suppress(InputError):
        if len(recorded.deals[1 - seat][-1]) == HAND_SIZE:
            shown = _view_in(recorded, rules, 1 - seat)
    thrown = first if later and len(first) == HAND_SIZE else ()
    return of_round(_view_in(recorded, rules, seat), title, names, thrown, shown)


def of_record(path: FilePath) -> list[Line]:
    """A record, from the side of each player whose hands it has for review."""
    rules, rounds = read_record(path, None)
    has_both = any(len(each.reviewed) > 1 for each in rounds)
    names = ("First player", "Second player") if has_both else ANYBODY
    lines = [Line(game_of(rules), near_first(names, player), []) for player in (0, 1)]
    for at, recorded in enumerate(rounds):
        first_players_seat = at % 2 if has_both else recorded.reviewed[0]
        for seat in recorded.reviewed:
            line = lines[side_of(seat, first_players_seat)]
            line.deals.append(_of_recorded(recorded, rules, seat, f"Round {at + 1}", line.names))
    return [line for line in lines if line.deals]
