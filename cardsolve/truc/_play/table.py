"""A game or a rubber of Le Truc, or of a relative, between the user and a bot."""

import functools
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from cardsolve._core.chance import seeded
from cardsolve._core.display import Prose
from cardsolve._core.errors import InputError
from cardsolve._formats.notation import at_line
from cardsolve._play.saved_games import Setup
from cardsolve._play.table import Prompt, State, Table
from cardsolve.truc._advice.advice import Advice
from cardsolve.truc._game.advisers import adviser_at
from cardsolve.truc._game.game_policy import GamePolicy
from cardsolve.truc._play.bots import opponent
from cardsolve.truc._play.prefetch import likely_scores
from cardsolve.truc._rules.notation import card_in_words, check_cards, describe, words
from cardsolve.truc._rules.record import RecordedRound, heading, line_of, read_record
from cardsolve.truc._rules.round import Round, position_of, shuffled_hands, with_vira_turned
from cardsolve.truc._rules.rules import (
    HAND_SIZE,
    SWITCH_HELP,
    SWITCHES,
    WHOLE_GAME,
    Rules,
    Score,
    ladder,
    round_rules,
)
from cardsolve.truc._rules.scoring import Game, Rubber
from cardsolve.truc._rules.situation import DOWN, face_down, is_down

_LE_TRUC_BETS = (
    "Before it you may raise the stake, or say reste to stake the whole game. Answer a bet with "
    "accept or concede. You may also concede at any turn. Before the first card the non-dealer may "
    "propose new hands, and the dealer may agree or refuse."
)


def _help(rules: Rules) -> str:
    """How to type the actions of a round."""
    sentences = [f"Type a card to play it; they rank {' '.join(rules.cards)}."]
    if rules.stakes:
        bets = zip(rules.bets or ["raise"] * len(rules.stakes), rules.stakes[1:], strict=False)
        listed = [f"{bet} for {'the game' if to == WHOLE_GAME else to}" for bet, to in bets]
        answers = "accept, concede or the next bet" if rules.reraises else "accept or concede"
        if listed:
            sentences.append(f"Before it you may bet: {', '.join(listed)}. Answer with {answers}.")
        sentences.append("You may also concede at any turn.")
    else:
        sentences.append(_LE_TRUC_BETS)
    if rules.face_down:
        example = face_down(rules.cards[-1])
        sentences.append(f"After the first trick you may play a card face down, as in {example}.")
    if rules.hand_of_eleven:
        first, second, *_ = ladder(rules)
        sentences.append(
            f"A player alone on {rules.target - first} concedes {first}, or accepts and plays for "
            f"{second}."
        )
    return " ".join([*sentences, *(SWITCH_HELP[name] for name in SWITCHES if getattr(rules, name))])


class Dealt(NamedTuple):
    """The cards of one deal: the non-dealer's hand and the dealer's, and any vira."""

    hands: Sequence[Sequence[str]]
    vira: str | None = None


class Start(NamedTuple):
    """Where a game begins.

    Attributes:
        game: The score before the first round.
        deals: The first deals, redeals too. Later ones are shuffled.
        played: The rounds of a record that is resumed.
        path: That record.
    """

    game: Game
    deals: Sequence[Dealt] = ()
    played: Sequence[RecordedRound] = ()
    path: Path = Path()

    @classmethod
    def recorded(cls, path: Path, asked: Rules | None = None) -> Self:
        """That of a record. Its own rule options replace those that were `asked` for."""
        rules, rounds = read_record(path, asked)
        deals: list[Dealt] = []
        for each in rounds:
            deals += (Dealt(hands, each.vira) for hands in zip(*each.deals, strict=True))
            if any(len(hand) < HAND_SIZE for hands in each.deals for hand in hands):
                with at_line(path, each.line):
                    raise InputError("a game can be resumed only if every hand is given whole")
        return cls(Game(rules, rounds[0].score), deals, rounds, path)

    @property
    def starred_seat(self) -> int | None:
        """The seat that a star marks as the user's in a record's first round, if there is one."""
        marked = self.played[0].reviewed if self.played else ()
        return marked[0] if len(marked) == 1 else None


class Series(NamedTuple):
    """A rubber or a single game, scored round by round, as the protocol's `Game`.

    Attributes:
        current: The game in hand, or the last.
        rubber: The games that are over.
        is_rubber: Whether more games follow the first.
    """

    current: Game
    rubber: Rubber
    is_rubber: bool

    @property
    def over(self) -> bool:
        return self.current.over

    def player(self, seat: int) -> int:
        return self.current.player(seat)

    def deal(self, rng: random.Random) -> Round:
        return self.current.deal(rng)

    def after(self, played: Round) -> Self:
        game, rubber = self.current.after(played), self.rubber
        if game.over:
            rubber = rubber.after(game)
            if self.is_rubber and not rubber.over:
                game = rubber.next_game()
        return self._replace(current=game, rubber=rubber)


class TrucTable(Table[Round, Series]):
    """The table of Le Truc's family. The bot plays by a whole game's `policy`, if there is one."""

    def __init__(self, setup: Setup, start: Start, policy: GamePolicy | None = None) -> None:
        self._rules, self._given = start.game.rules, start.deals
        self._bot = functools.partial(opponent, setup.against, self._rules, policy, in_play=True)
        self._bot(0)  # So that any fault in `against` is found before the game starts.
        self._rng, self._shuffled = setup.rng(), list[Dealt]()
        self._rng.getrandbits(64)  # A seed's first draw is not for the cards.
        super().__init__(setup, Series(start.game, Rubber(self._rules), setup.rubber))
        for number, recorded in enumerate(start.played, 1):
            with at_line(start.path, recorded.line):
                self._check_next(number, recorded)
                for action in recorded.history:
                    self.take(action)

    def _check_next(self, number: int, recorded: RecordedRound) -> None:
        if self.over:
            more = "" if self.setup.rubber else "; for a rubber, add --rubber"
            raise InputError(f"the game is over before this round{more}")
        if len(self.now.deals) != number:
            raise InputError("the round before this one is not played to its end")
        if recorded.score != (score := self.now.game.current.score):
            raise InputError("the rounds before make the score {}-{}".format(*score))

    def _dealt(self, place: int) -> Dealt:
        """The cards of a deal, by its place among all the deals and redeals."""
        if place < len(self._given):
            return self._given[place]
        while len(self._shuffled) <= place:
            rules = with_vira_turned(self._rng, self._rules)
            self._shuffled.append(Dealt(shuffled_hands(self._rng, rules), rules.vira))
        return self._shuffled[place]

    def _round(self, place: int, score: Score | None) -> Round:
        hands, vira = self._dealt(place)
        return Round.of(hands, score, self._rules, vira=vira)

    def _next_deal(self, earlier: tuple[Round, ...], game: Series) -> Round:
        return self._round(_deals_in(earlier), game.current.score)

    def _after_chance(self, deal: Round) -> Round:
        if not deal.redeal_due:
            return deal
        return deal.redeal(self._dealt(_deals_in(self.now.deals)).hands)

    def likely_rounds(self) -> list[tuple[Rules, Score]]:
        """The round in hand and those likely to come next, whose vira the seed has fixed."""
        deal = self.now.deal
        score, *later = likely_scores(deal.view(), deal.stake)
        next_rules = round_rules(self._rules, self._dealt(_deals_in(self.now.deals)).vira)
        return [(deal.rules, score), *((next_rules, each) for each in later)]

    def bot_action(self) -> str:
        deals, deal = self.now.deals, self.now.deal
        seed = seeded(f"{self.setup.seed} {len(deals)} {len(deal.history)}").getrandbits(63)
        return self._bot(seed)(deal.view())

    def read(self, typed: str) -> str:
        view = self.now.deal.view()
        action = " ".join(words(typed, "action", view.rules)).replace(f"{DOWN} ", face_down(""))
        if not position_of(view).situation.allows(action, view.hand):
            check_cards([action], view.rules)
            raise InputError(f"{typed!r} is not legal here")
        return action

    def prompt(self) -> Prompt:
        view = self.now.deal.view()
        return Prompt(
            position=Prose(describe(position_of(view), view.score, view.rules)).as_text(),
            choices=", ".join(view.actions),
            help=_help(view.rules),
        )

    def advice(self) -> Advice:
        """For the seat to act, from the solution that the bot plays by, so no other is solved."""
        view = self.now.deal.view()
        assert view.score is not None
        return adviser_at(view.rules, view.score, in_play=True).advise(position_of(view), True)

    def hint(self) -> str:
        advice = self.advice()
        return f"{advice._table().as_text()}\n{Prose(advice.note).as_text()}".rstrip()

    def points(self, state: State[Round, Series]) -> Score:
        """The user's and the bot's, in the game in hand."""
        return self._users_first(state.game.current.points)

    def greeting(self) -> str:
        return self._heading(self.now)

    def news(self, before: State[Round, Series], after: State[Round, Series]) -> Iterator[str]:
        played = after.deals[len(before.deals) - 1]
        action = played.view(before.seat).history[-1]
        if not before.is_users_turn:
            verb = "plays" if is_down(action) or action in played.rules.cards else "says"
            yield f"Your opponent {verb} {card_in_words(action)}."
        elif before.is_forced and action != "concede":
            yield f"You play {action}."
        if not played.over:
            return
        taker = "You take" if played.winner == before.seat else "Your opponent takes"
        yield "The round is void." if played.winner is None else f"{taker} the round."
        game, rubber = before.game.current.after(played), after.game.rubber
        if game.over:
            yield f"\n{self._wins(game.winner)} the game."
            if rubber.over:
                yield f"{self._wins(rubber.winner)} the rubber."
            elif self.setup.rubber:
                yield "Games: you {}, your opponent {}.".format(*self._users_first(rubber.games))
        if not after.deal.over:
            yield self._heading(after)

    def _heading(self, state: State[Round, Series]) -> str:
        own, other = self.points(state)
        return f"\nRound {len(state.deals)}. You have {own} and your opponent {other}."

    def _users_first(self, by_player: Score) -> Score:
        return by_player[self.user], by_player[1 - self.user]

    def _wins(self, winner: int | None) -> str:
        return "You win" if winner == self.user else "Your opponent wins"

    def record(self) -> str:
        lines, (rounds, seats, _) = [heading(self._rules)], self.now
        for number, (played, seat) in enumerate(zip(rounds, seats, strict=True)):
            place = _deals_in(rounds[:number])
            # Of a round's states, its line needs those with freshly dealt hands, and the last.
            states = [self._round(place, played.score)]
            if "agree" in played.history:
                agreed = states[0].after("propose").after("agree")
                states += [agreed, agreed.redeal(self._dealt(place + 1).hands)]
            lines.append(line_of([*states, played], seat))
        return "".join(lines)


def _deals_in(rounds: Sequence[Round]) -> int:
    """How many times the cards were dealt in some rounds."""
    return sum(2 if "agree" in each.history else 1 for each in rounds)
