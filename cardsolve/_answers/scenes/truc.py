"""Rounds of Le Truc and its family as frames, for an explorer, a game in progress or a record.

Every frame is made from one seat's `View`, so none can hold a card that he has not seen.
"""

import json
import random
from collections.abc import Sequence
from dataclasses import fields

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
    with_suits,
)
from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve._core.filesystem import FilePath
from cardsolve.truc._play.table import TrucTable
from cardsolve.truc._rules.notation import read_history, words
from cardsolve.truc._rules.record import read_record
from cardsolve.truc._rules.rules import HAND_SIZE, SEATS, SWITCH_HELP

Cards = tuple[str, ...]

GAMES = {"truc": truc.Rules()}  # By their names in a path.
SWITCHES = SWITCH_HELP

_SUITS = "SHDC"
_RANK_NAMES = dict(
    zip(
        "AKQJT98765432",
        "ace king queen jack ten nine eight seven six five four three two".split(),  # noqa: SIM905
        strict=True,
    )
)
_PHRASES = {"reste": "mon reste", "propose": "propose new cards"}
_BUTTONS = {"propose": "Redeal?"}  # Where the phrase would not fit a phone.
_VERBS = "raise", "accept", "concede", "propose", "agree", "refuse"  # Any other word is said.
_OF_A_REDEAL = {
    "propose": "new cards for both",
    "agree": "take new cards",
    "refuse": "play these",
}


def game_of(rules: truc.Rules) -> str:
    """The name in `GAMES` of the game that some rules vary."""
    return "truc"


def cards_of(rules: truc.Rules) -> Cards:
    return tuple(dict.fromkeys(rules.pack))


def options_in(rules: truc.Rules) -> Address:
    """The options in which some rules differ from their game's usual ones."""
    usual = GAMES[game_of(rules)]
    options = {each.name: getattr(rules, each.name) for each in fields(rules)}
    return {name: value for name, value in options.items() if value != getattr(usual, name)}


def faces_of(cards: Sequence[str], rules: truc.Rules, side: int = NEAR) -> list[str]:
    """Give suits to cards that have none. The sides start at opposite ends, so none repeats."""
    faces = []
    for at, card in enumerate(cards):
        start, earlier = ord(card[0]) % len(_SUITS), cards[:at].count(card)
        suited = [card + suit for suit in _SUITS[start:] + _SUITS[:start]]
        if side == FAR:
            suited.reverse()
        faces.append(suited[earlier % len(suited)])
    return faces


def is_card(action: str, rules: truc.Rules) -> bool:
    return action in cards_of(rules)


def words_for(action: str, rules: truc.Rules) -> str:
    """An action as a player would name it: "Play the ace", "Mon reste"."""
    if is_card(action, rules):
        return f"Play the {_RANK_NAMES[action]}"
    return _PHRASES.get(action, action).capitalize()


def dealt_to(view: truc.View) -> Cards:
    """The seat's hand with the cards that he has played, from high to low."""
    cards = view.hand + view.board.played[view.seat]
    return tuple(sorted(cards, key=cards_of(view.rules).index))


def view_with(view: truc.View, history: Sequence[str], hand: Sequence[str] = ()) -> truc.View:
    """The same seat's view after another history, and perhaps with another hand."""
    me, opponent = points_in(view)
    how = {"seat": view.seat, "me": me, "opponent": opponent, "rules": view.rules}
    return truc.View.of(tuple(hand) or dealt_to(view), tuple(history), **how)  # type: ignore[arg-type]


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


def _worth(stake: int, view: truc.View) -> str:
    is_for_the_game = stake >= view.rules.target - min(points_in(view))
    return "the game" if is_for_the_game else counted(stake, "point")


def _meaning(action: str, view: truc.View) -> str:
    if action in _OF_A_REDEAL:
        return _OF_A_REDEAL[action]
    if action == "concede":
        return f"give up {counted(view.board.stake, 'point')}"
    if action == "accept":
        return f"play for {_worth(view.board.offered, view)}"
    return f"for {_worth(view_with(view, (*view.history, action)).board.offered, view)}"


def _choices(view: truc.View, held: Sequence[str]) -> list[Choice]:
    """On his turn, the cards `held`. On the other's, one of each that the other may have."""
    rules, actions = view.rules, view.actions
    cards = list(zip(view.hand, held, strict=True))
    if not view.to_act:
        his = view.board.played[1 - view.seat]
        seen = dealt_to(view) + his
        unseen = [card for card in cards_of(rules) if seen.count(card) < rules.pack.count(card)]
        actions = read_history(view.history, rules, view.score).situation.actions(tuple(unseen))
        cards = [(card, faces_of((*his, card), rules, FAR)[-1]) for card in unseen]
    return [
        *(
            Choice(card, words_for(card, rules), face=face)
            for card, face in cards
            if card in actions
        ),
        *(
            Choice(action, _BUTTONS.get(action, words_for(action, rules)), _meaning(action, view))
            for action in actions
            if not is_card(action, rules)
        ),
    ]


def _near_faces(view: truc.View) -> tuple[list[str], list[str]]:
    """Those that he holds, and those that he has played. Each keeps its suit through the round."""
    dealt = dealt_to(view)
    held, played = list(zip(dealt, faces_of(dealt, view.rules), strict=True)), []
    for card in view.board.played[view.seat]:
        played.append(held.pop([each for each, _ in held].index(card))[1])
    return [face for _, face in held], played


def _tricks(view: truc.View, near: Sequence[str], far: Sequence[str]) -> list[Pile]:
    tricks, piles = view.board.tricks, []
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


def _frame(view: truc.View, names: Names, shown: Cards) -> Frame:
    """The table in a view. `shown` is the other's hand as dealt, if that may be seen."""
    board, rules, seat = view.board, view.rules, view.seat
    (held, played), his = _near_faces(view), board.played[1 - seat]
    left = [*shown]
    for card in his if shown else ():
        left.remove(card)
    far = faces_of((*his, *left), rules, FAR)
    plates = zip(names, near_first(SEATS, seat), points_after(view), strict=True)
    frame = Frame(
        steps=len(view.history),
        players=[Player(name, role, points, f"of {rules.target}") for name, role, points in plates],
        hands=(held, far[len(his) :] if shown else [BACK] * (HAND_SIZE - len(his))),
        piles=_tricks(view, played, far[: len(his)]),
        stake=f"For {_worth(board.stake, view)}",
    )
    if board.seat is None:
        frame.result = _result(view, names)
        return frame
    frame.turn, frame.choices = side_of(board.seat, seat), _choices(view, held)
    frame.question = {"view": json.loads(view.to_json())}
    if not view.to_act:
        frame.prompt = "His turn. Choose what he does."
    elif any(choice.face for choice in frame.choices):
        frame.prompt = "Your turn. Press a card."
    else:
        frame.prompt = "Your turn to answer."
    return frame


def _tell_move(frame: Frame, before: truc.View, after: truc.View, names: Names) -> None:
    """Give a frame the move that led to it, and the news of that."""
    action, rules, was = after.history[-1], after.rules, before.board
    side, trick = NEAR if before.to_act else FAR, len(was.tricks)
    phase = "Redeal" if action in _OF_A_REDEAL else f"Trick {trick + 1}"
    if not is_card(action, rules):
        phrase = _PHRASES.get(action, action)
        deed = phrase if action in _VERBS else f"say {phrase}"
        if after.board.offered > after.board.stake and action not in ("accept", "concede"):
            deed += f", for {_worth(after.board.offered, after)}"
        frame.move = Move(side, words_for(action, rules), phase, spoken=True)
        frame.news = [f"{does(names[side], deed)}."]
        return
    pile = frame.piles[trick]
    frame.move = Move(side, with_suits(pile.faces[side] or ""), phase, spoken=False)
    news = [f"{does(names[side], words_for(action, rules).lower())}."]
    if pile.winner is not None:
        news.append(f"{does(names[pile.winner], 'take the trick')}.")
    elif all(pile.faces):
        news.append("The trick is tied.")
    frame.news = news


def of_round(
    view: truc.View, title: str, names: Names = ANYBODY, thrown: Cards = (), shown: Cards = ()
) -> Deal:
    """A round as far as a view of it.

    Args:
        view: The near side's.
        title: The round's.
        names: The two sides'.
        thrown: His hand before a redeal. If that is not known, the frames begin after it.
        shown: The other's hand as dealt, if that may be seen.
    """
    history, dealt = view.history, dealt_to(view)
    redealt_at = history.index("agree") + 1 if "agree" in history else 0
    frames: list[Frame] = []
    before = None
    for steps in range(0 if thrown else redealt_at, len(history) + 1):
        hand, other = (thrown, ()) if steps < redealt_at else (dealt, shown)
        now = view_with(view, history[:steps], hand)
        frame = _frame(now, names, other)
        if before:
            _tell_move(frame, before, now, names)
            if before.to_act and (len(before.actions) > 1 or now.history[-1] == "concede"):
                frames[-1].played = now.history[-1]
        frames.append(frame)
        before = now
    me, opponent = points_in(view)
    address = {"hand": " ".join(dealt), "thrown": " ".join(thrown), "history": " ".join(history)}
    position = {"seat": SEATS[view.seat], "me": me, "opponent": opponent}
    return Deal(title, frames, address | position | options_in(view.rules))


def explored(start: truc.View, hand: str, history: str, thrown: str) -> Line:
    """A line from the `start` of a round, as far as it is legal with a hand.

    Without a hand he has that of the start. When a redeal has just been agreed, he gets a new one.
    """
    said, notice = words(history, "history"), ""
    cards, old = words(hand, "hand") or start.hand, words(thrown, "hand")
    if "agree" not in said:
        cards, old = old or cards, ()
    elif said[-1] == "agree" and not old:
        cards, old = truc.Round.shuffled(random.SystemRandom(), rules=start.rules).hands[0], cards
    for kept in reversed(range(len(said) + 1)):
        try:
            view = view_with(start, said[:kept], cards)
            break
        except InputError:
            if not kept:
                raise
            action = said[kept - 1]
            named = words_for(action, start.rules) if action.isalnum() else action
            notice = cut_notice(kept - 1, f"{quoted(named)} cannot come next")
    deal = of_round(view, "The round", thrown=old if "agree" in view.history else ())
    rules = view.rules
    pack = [
        {"name": card, "face": faces_of([card], rules)[0], "copies": rules.pack.count(card)}
        for card in cards_of(rules)
    ]
    picker = Picker([pack], HAND_SIZE)
    return Line(game_of(rules), ANYBODY, [deal], 0, view.history, notice, picker)


def of_table(table: TrucTable, names: Names, first: int, is_over: bool) -> Line:
    """A game against the bot, from its `first` round on. Once it is over his cards are shown."""
    rounds, seats, _ = table.now
    first, deals = min(first, len(rounds) - 1), []
    for at in range(first, len(rounds)):
        played, seat = rounds[at], seats[at]
        opening = next(state.deal for state in table.states if len(state.deals) > at)
        thrown = opening.hands[seat] if "agree" in played.history else ()
        shown = dealt_to(played.view(1 - seat)) if is_over else ()
        deals.append(of_round(played.view(seat), f"Round {at + 1}", names, thrown, shown))
    return Line(game_of(rounds[0].rules), names, deals, first)


def of_record(path: FilePath) -> list[Line]:
    """A record, from the side of each player whose hands it has for review."""
    rules, rounds = read_record(path, None)
    has_both = any(len(each.reviewed) > 1 for each in rounds)
    names = ("First player", "Second player") if has_both else ANYBODY
    lines = [Line(game_of(rules), near_first(names, player), []) for player in (0, 1)]
    first_seat = 1  # The first player's. He changes seat every round, unless a star says otherwise.
    for number, recorded in enumerate(rounds, 1):
        first_seat = 1 - first_seat if has_both else recorded.reviewed[0]
        for seat in recorded.reviewed:
            line, (me, opponent) = (
                lines[side_of(seat, first_seat)],
                near_first(recorded.score, seat),
            )
            (*earlier, hand), his = recorded.deals[seat], recorded.deals[1 - seat][-1]
            view = truc.View.of(
                hand, recorded.history, seat=seat, me=me, opponent=opponent, rules=rules
            )
            thrown = _if_whole(earlier[0]) if earlier else ()
            line.deals.append(of_round(view, f"Round {number}", line.names, thrown, _if_whole(his)))
    return [line for line in lines if line.deals]


def _if_whole(hand: Cards) -> Cards:
    return hand if len(hand) == HAND_SIZE else ()
