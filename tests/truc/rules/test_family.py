"""The rules of Put and Truco, how they are typed, and how they are stored."""

import itertools
import pickle
import random
from collections import Counter
from dataclasses import replace

import pytest

from cardsolve import InputError, truc
from cardsolve.truc import MINEIRO, PAULISTA, PUT
from cardsolve.truc._rules.notation import describe, read_position, words
from cardsolve.truc._rules.ranges import read_against
from cardsolve.truc._rules.record import heading, line_of, read_record
from cardsolve.truc._rules.round import position_of
from cardsolve.truc._rules.rules import packs_of

QUEENS = replace(PAULISTA, vira="7")  # The queens are the manilhas.
OWN_GAME = truc.Rules(3, (2, 3, 4), 6, name="Ours", order="A K 2", stakes=(1, 2, 5), reraises=True)


def played(history, rules=QUEENS, score=(0, 0), hands=("3 K 4", "2 K 5")):
    state = truc.Round.of(hands, score, rules)
    for action in history.split():
        state = state.after(action)
    return state


def test_the_packs():
    assert ("".join(PUT.cards), len(PUT.pack)) == ("32AKQJT987654", 52)
    assert " ".join(MINEIRO.cards) == "4C 7H AS 7D 3 2 A K J Q 7 6 5 4"
    assert [*Counter(MINEIRO.pack).values()] == [1, 1, 1, 1, 4, 4, 3, 4, 4, 4, 2, 4, 4, 3]
    assert " ".join(QUEENS.cards) == "QC QH QS QD 3 2 A K J 7 6 5 4"
    assert (len(QUEENS.pack), QUEENS.pack.count("7")) == (39, 3)
    assert replace(PAULISTA, vira="3").cards[0] == "4C"
    assert sorted(packs_of(PAULISTA).values()) == pytest.approx([0.1] * 8 + [0.2])


@pytest.mark.parametrize(
    ("rules", "winners"),
    [
        (
            PUT,
            {"AA": 0, "ABA": 0, "A-A": 0, "-AA": 0, "--A": 0, "B--": 1, "A-B": None, "---": None},
        ),
        (QUEENS, {"AA": 0, "ABB": 1, "A-": 0, "-B": 1, "AB-": 0, "--B": 1, "---": 0}),
        (MINEIRO, {"BA-": 1, "---": None}),
    ],
)
def test_how_tricks_decide_a_round(rules, winners):
    for tricks, winner in winners.items():
        by_trick = zip(tricks.ljust(3, "-"), ("32", "KJ", "65"), strict=True)
        pairs = [{"A": pair, "B": pair[::-1], "-": pair[0] * 2}[won] for won, pair in by_trick]
        state = truc.Round.of(list(zip(*pairs, strict=True)), rules=rules)
        for pair, _ in itertools.product(pairs[: len(tricks)], range(2)):
            state = state.after(pair[state.seat])
        assert (state.over, state.winner) == (True, winner), tricks


@pytest.mark.parametrize(
    ("rules", "score", "history", "winner", "stake"),
    [
        (PUT, (0, 0), "put concede", 0, 1),
        (PUT, (1, 3), "3 reste see 2 K 5", 0, 4),
        (QUEENS, (0, 0), "truco concede", 0, 1),
        (QUEENS, (0, 0), "truco seis concede", 1, 3),
        (QUEENS, (0, 0), "raise raise raise raise aceito 3 2 K 5", 0, 12),
        (MINEIRO, (0, 0), "truco seis dez corro", 0, 6),
        (MINEIRO, (0, 0), "3 2 K 5", 0, 2),
        (QUEENS, (11, 4), "concede", 1, 1),
        (QUEENS, (4, 11), "concede", 0, 1),
        (QUEENS, (4, 11), "accept 3 2 K 5", 0, 3),
        (MINEIRO, (10, 4), "concede", 1, 2),
        (MINEIRO, (10, 4), "accept 3 2 K 5", 0, 4),
        (QUEENS, (0, 0), "3 2 down-K 5 K 4", 1, 1),
        (QUEENS, (0, 0), "3 2 down-4 down-K", 0, 1),
    ],
)
def test_what_a_round_is_worth(rules, score, history, winner, stake):
    state = played(history, rules, score)
    assert (state.over, state.winner, state.stake) == (True, winner, stake)


@pytest.mark.parametrize(
    ("score", "history", "seat", "actions"),
    [
        ((0, 0), "", 0, "3 K 4 truco"),
        ((0, 0), "truco", 1, "accept concede seis"),
        ((0, 0), "truco seis accept", 0, "3 K 4"),
        ((0, 0), "truco accept 3", 1, "2 K 5 seis"),
        ((0, 0), "truco accept 3 2", 0, "K 4 down-K down-4"),
        ((0, 0), "K K", 0, "3 4 down-3 down-4 truco"),
        ((9, 9), "truco", 1, "accept concede"),
        ((9, 8), "truco", 1, "accept concede seis"),
        ((0, 11), "", 1, "accept concede"),
        ((0, 11), "accept", 0, "3 K 4"),
        ((11, 11), "", 0, "3 K 4"),
    ],
)
def test_who_may_do_what_in_truco(score, history, seat, actions):
    state = played(history, score=score)
    assert (state.seat, " ".join(state.actions())) == (seat, actions)


@pytest.mark.parametrize(
    ("rules", "text", "standard"),
    [
        (QUEENS, "Zap copas espadilha ouros pica-fumo", "QC QH QS QD QD"),
        (QUEENS, "q♣️, Q ♥ 3s 7d qd4c", "QC QH 3 7 QD 4"),
        (QUEENS, "DOWN down-4♣ down-zap Truco", "down down-4 down-QC truco"),
        (MINEIRO, "4c 4h 4 7♦ 7s espadilha", "4C 4 4 7D 7 AS"),
        (PUT, "10d 32a mon reste R", "T 3 2 A put R"),
    ],
)
def test_spellings(rules, text, standard):
    assert words(text, "history", rules) == tuple(standard.split())


@pytest.mark.parametrize(
    ("hand", "history", "options", "message"),
    [
        ("3 K 4", "", {"vira": None}, "needs its vira"),
        ("3 K 4", "", {"vira": "9"}, "the vira must be one of"),
        ("3 K 4", "", {"rules": PUT}, "Put turns no vira"),
        ("3 Q 4", "", {}, "'Q' is a manilha, so it needs its suit: QC or QH"),
        ("3 K 4", "Q", {}, "word 1 .* needs its suit"),
        ("zap K 4", "QC", {}, "one too many: the pack has 1;"),
        ("7 7 7", "7", {}, "the pack has 3 beside the vira"),
        ("3 K 4", "seis", {}, "not the next bet, which is 'truco'"),
        ("3 K 4", "truco seis dez", {}, "which is 'nove'"),
        ("3 K 4", "trucco", {}, "did you mean 'truco'"),
        ("3 K 4", "propose", {}, "has no redeal"),
        ("3 K 4", "down", {}, "the first trick is played face up"),
        ("3 K 4", "3 2 down 5 K", {}, "name your own"),
        ("2 K 5", "3 2 down-4", {}, "names the non-dealer's face-down card"),
        ("3 K 4", "3 2 down-6 5 K", {}, "your hand does not hold"),
        ("3 K 4", "3 2 down", {"rules": PUT, "vira": None}, "every card is played face up"),
        ("3 K 4", "K", {"me": 11}, "must first accept or concede"),
        ("3 K 4", "accept truco", {"me": 11}, "so near game that there are none"),
        ("3 K 4", "", {"rules": MINEIRO, "vira": None, "me": 3}, "a multiple of 2"),
    ],
)
def test_an_impossible_position_is_refused(hand, history, options, message):
    with pytest.raises(InputError, match=message):
        truc.View.of(hand, history, **{"rules": PAULISTA, "vira": "7"} | options)


def test_a_face_down_card_is_its_players_secret():
    state, other = played("3 2 down-4"), played("3 2 down-K")
    assert state.view() == other.view() == truc.View.of("2 K 5", "3 2 down", rules=QUEENS)
    assert (state.view(0).history[-1], state.view().board.played[0]) == ("down-4", ("3", "down"))
    assert position_of(state.view()).cards_played == ("3", "2")
    own = read_position("3 K 4", "3 2 down-4 raise", QUEENS, (0, 0))
    assert (own.hand, own.cards_played, own.history[-1]) == (("K",), ("3", "4", "2"), "truco")
    assert sum(read_against("zap, 3", position_of(state.view()), QUEENS)) == 2
    with pytest.raises(InputError, match="only the 1 that he still holds"):
        read_against("3 K 4", position_of(state.view()), QUEENS)


def test_a_position_in_words():
    view = played("3 2 down-4 truco seis").view()
    assert describe(position_of(view), view.score, view.rules) == (
        "You are the dealer, on 0 to 0, holding K 5. The vira is 7, so the manilhas are QC QH QS "
        "QD. The first trick is your opponent's (your 2 against 3). Your opponent has led a card "
        "face down to the second trick. The stake is 3 points. Your opponent accepts your bet and "
        "says seis, to play for 6."
    )
    view = played("", score=(3, 11)).view()
    assert "concede 1 point, or accept and play for 3" in describe(position_of(view), view.score)


@pytest.mark.parametrize(
    "rules", [PUT, MINEIRO, PAULISTA, replace(PAULISTA, non_dealer_wins_ties=False), OWN_GAME]
)
def test_a_game_survives_json_pickles_and_its_record(rules, tmp_path):
    rng, game, rounds, text = random.Random(3), truc.Game(rules), [], heading(rules)
    while not game.over:
        states = [game.deal(rng)]
        while not (state := states[-1]).over:
            assert truc.View.from_json(state.view().to_json()) == state.view()
            assert position_of(state.view()).hand == state.hand(state.seat)
            states.append(state.after(rng.choice(state.actions())))
        assert truc.Round.from_json(state.to_json()) == pickle.loads(pickle.dumps(state)) == state
        game, text = game.after(state), text + line_of(states, 0)
        rounds.append((state.score, state.vira, state.history))
    assert truc.Game.from_json(game.to_json()) == game
    (tmp_path / "game.txt").write_text(text)
    found, recorded = read_record(tmp_path / "game.txt", None)
    assert found == rules
    assert [(each.score, each.vira, each.history) for each in recorded] == rounds


def test_an_old_pickle_gets_its_cards_from_its_rules():
    state = played("6", truc.Rules(sixes=True), hands=("7 6 9", "A 6 K"))
    fields = state.__getstate__()
    old = object.__new__(truc.Round)
    old.__setstate__(fields | {"_situation": fields["_situation"][:14]})
    assert old.after("A") == state.after("A")


@pytest.mark.parametrize(
    "line",
    [
        "0-0 | vira 7 | zap 3 4 | ? | 3 5 down-4 down",
        "Round 1: 0-0, Vira: 7♦; Q♣ 3♠ 4♥; 5; 3 5 down-4 down",
        "vira 7 | 0-0 | *QC 3 4 | 5 K K | 3 5 down-4 down",
        "0-0 | 7 | QC 3 4 | 5 K K | 3 5 down-4 down",
    ],
)
def test_a_typed_record(line, tmp_path):
    (tmp_path / "game.txt").write_text(f"Truco Paulista\n{line}\n", encoding="utf-8")
    rules, (found,) = read_record(tmp_path / "game.txt", MINEIRO)
    assert (rules, found.vira, found.reviewed) == (PAULISTA, "7", (0,))
    assert (found.deals[0], found.history) == ((("QC", "3", "4"),), ("3", "5", "down-4", "down"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("game: paulista\n0-0 | 3 K 4 | ? | 3", "line 2: .* needs its vira"),
        ("game: put\n0-0 | vira 7 | 3 K 4 | ? | 3", "line 2: Put turns no vira"),
        ("game: mineiro\n0-0 | 3 K 4 | ? | 3 2 down", "line 2: .* must name its face-down cards"),
        ("game: mineiro\n0-0 | zap K 4 | 4C | 4", "line 2: the round has 2 of '4C'; the pack, 1"),
        ("game: put\ngame: mineiro\n0-0 | 3 K 4 | ? | 3", "line 2: .* names its game twice"),
        ('rules: {"rank": 3}\n0-0 | 3 K 4 | ? | 3', "line 1: the rules must be the options"),
    ],
)
def test_a_faulty_record(text, message, tmp_path):
    (tmp_path / "game.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        read_record(tmp_path / "game.txt", None)


def test_a_record_of_le_truc_is_not_read_as_a_relative(tmp_path):
    (tmp_path / "game.txt").write_text(heading(truc.Rules()) + "0-0 | 7 A K | ? | K")
    assert read_record(tmp_path / "game.txt", PUT)[0] == truc.Rules()
