"""The games that the server keeps, the frames and verdicts that it gives, and the drill."""

import functools
import io
import itertools
import json
import random
import re
from collections import Counter
from pathlib import Path

import pytest
from serving import Server, against_the_rule_player

from cardsolve import piquet, truc
from cardsolve._answers import to_json
from cardsolve._answers.scenes import Option, headline_of, piquet as piquet_scenes
from cardsolve._play.protocol import play_deal
from cardsolve._web.responses import run_task
from cardsolve._web.study import drill, games

EXAMPLES = Path(__file__).parents[2] / "examples"
LETTERS = str.maketrans("♠♥♦♣", "SHDC")


def cards_in(sent):
    """Every card in some JSON, whether it is spelt for the program or for a reader."""
    text = json.dumps(sent, ensure_ascii=False).translate(LETTERS)
    return {card.replace("10", "T") for card in re.findall(r"\b(?:10|[AKQJT987])[SHDC]\b", text)}


class Game:
    def __init__(self, server, **setup):
        self.name = server.post("/study/games", {"level": "beginner"} | setup).json["name"]
        self.server, self.route = server, f"/study/games/{self.name}"
        self.path = server.games / f"{self.name}.txt"
        if setup["game"] == "piquet":
            against_the_rule_player(self.path)
        self.step("play-on")

    @property
    def frame(self):
        return self.seen["line"]["deals"][-1]["frames"][-1]

    @property
    def actions(self):
        return [choice["action"] for choice in self.frame["choices"]]

    def step(self, path, **body):
        self.seen = self.server.post(f"{self.route}/{path}", body).json
        return self.seen

    def act(self, action):
        return [self.step("act", turn=self.seen["turn"], action=action), self.step("play-on")]


def test_no_hidden_card_of_piquet_reaches_the_browser(server):
    game = Game(server, game="piquet", seat=1, seed=5)
    while not game.seen["over"]:
        view = piquet.read_deals(game.path)[-1].view("younger")
        known = {*view.dealt, *view.drawn, *view.turned_up, *view.played}
        known |= {card for pick in view.shown[0] for cards in pick for card in cards}
        assert {*view.hand} <= cards_in(game.seen) <= known
        assert "seed" not in json.dumps(game.seen)
        assert server.get(f"{game.route}/record").error[0] == 409
        game.act(view.actions[-1] if view.phase == "exchange" else view.actions[0])
    assert server.get(f"{game.route}/record").json["record"] == game.path.read_text()


def test_no_frame_of_piquet_has_a_card_before_its_player_sees_it():
    for seed in range(6):
        player = piquet.player("random", seed=seed)
        deal = play_deal(piquet.Deal.shuffled(random.Random(seed)), [player, player])
        states = [piquet.Deal(deal.dealt, deal.talon)]
        for action in deal.history:
            states.append(states[-1].after(action))
        for seat in 0, 1:
            *frames, _ = piquet_scenes._Onlooker(seat, ("You", "He"), "he").frames(deal)
            for frame in frames:
                view = json.loads(states[frame.steps].view(seat).to_json())
                frame.played = None
                assert cards_in(json.loads(to_json(frame))) <= cards_in(view)


def test_a_card_that_the_bot_hides_stays_hidden(server):
    name = server.post("/study/games", game="mineiro", level="expert", seed=1).json["name"]
    path, seen = server.games / f"{name}.txt", []
    for hidden in "KJ":
        line = f"8-8 | *7 6 5 | 3 K J | 5 3 down-{hidden}"
        path.write_text(re.sub("(?m)^[0-9]-[0-9] .*", line, path.read_text()))
        seen.append(server.get(f"/study/games/{name}").json)
    assert seen[0] == seen[1]
    assert seen[0]["line"]["deals"][0]["frames"][-1]["piles"][1]["faces"] == [None, "?"]


def test_a_dealer_alone_on_ten_is_asked(server):
    address = {"game": "mineiro", "seat": "dealer", "me": "10", "opponent": "2"}
    (frame,) = server.post("/study/explore/mineiro", address).json["deals"][0]["frames"]
    assert frame["prompt"] == "Your turn to answer." and frame["question"]["view"]["actions"]
    assert [each["meaning"] for each in frame["choices"]] == [
        "play for 4 points",
        "give up 2 points",
    ]


def test_each_hand_in_a_grid_can_be_taken_with_its_line(server):
    """That is so on either player's turn, and after either has hidden a card."""
    position = {"game": "paulista", "ranks": "5", "vira": "K", "me": "11", "opponent": "11"}
    for history in "3 K down-J 2", "3 K down-J 2 2", "J 2 down", "J 2 down 3 AC":
        address = position | {"hand": "AC 3 J", "history": history}
        (deal,) = server.post("/study/explore/paulista", address).json["deals"]
        grid = server.post("/study/advice", deal["frames"][-1]["question"]).json["grid"]
        for cell in grid[:: len(grid) // 2]:
            taken = server.post("/study/explore/paulista", address | cell["address"]).json
            frame = taken["deals"][0]["frames"][-1]
            assert (frame["steps"], frame["turn"]) == (len(history.split()), 0)
            assert cell["words"].startswith(frame["hands"][0][0][0])


def test_what_le_truc_shows_does_not_depend_on_the_bots_hand(server):
    game = Game(server, game="truc", seed=1)
    line = game.path.read_text().splitlines()[-2]
    score, own, _, history = line.split("|")
    for other in " 7 7 8 ", " T T 9 ":
        changed = game.path.read_text().replace(
            line, line := "|".join([score, own, other, history])
        )
        game.path.write_text(changed)
        assert server.get(game.route).json == game.seen


@pytest.mark.slow
def test_a_restart_loses_nothing_and_the_terminal_can_go_on(tmp_path, cli, monkeypatch):
    with Server(tmp_path) as server:
        game = Game(server, game="truc", seed=2)
        before = game.step("act", turn=1, action="raise")
        server.process.kill()
    with Server(tmp_path) as game.server:
        assert game.server.get(game.route).json == before
        (listed,) = game.server.get("/study/games").json["games"]
        assert listed["name"] == game.name
        assert game.step("play-on")["turn"] > before["turn"]
        assert game.step("stop")["over"] and game.server.get(game.route).json["stopped"]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO("quit\n"))
    assert "To go on" in cli("truc", "play", "--resume", game.path).out


def test_a_stale_or_illegal_step_changes_nothing(server):
    game = Game(server, game="truc", seed=2)
    kept = game.path.read_text()
    assert server.post(f"{game.route}/act", turn=2, action="raise").error[0] == 409
    assert server.post(f"{game.route}/act", turn=1, action="accept").error[0] == 400
    assert server.post(f"{game.route}/undo", turn=1).error == (409, "there is nothing to take back")
    assert game.path.read_text() == kept
    assert server.send("DELETE", game.route).status == 200
    assert server.get(game.route).error == (404, "there is no such game; it may have been deleted")


def test_a_game_takes_house_rules_as_a_form_gives_them(server):
    game = Game(server, game="truc", target="5", sixes=True, doubling=False, seed=1)
    assert {"target: 5", "sixes: yes"} <= {*game.path.read_text().splitlines()}
    options = {"target": "150", "younger_must_discard": True}
    game = Game(server, game="piquet", length="cent", seat=1, seed=1, **options)
    assert piquet.read_deals(game.path)[0].rules == piquet.Rules(True, target=150)
    assert game.frame["marking"]["least"] == 1
    assert "up to 12 points" in server.post("/study/games", game="truc", target=13).error[1]


@pytest.mark.parametrize("length", ["partie", "cent"])
def test_a_partie_goes_on_to_its_next_deal_and_undo_comes_back(server, length):
    game = Game(server, game="piquet", length=length, seed=4)
    while len(game.seen["line"]["deals"]) == 1:
        before = game.seen
        game.act((game.actions or game.frame["hands"][0])[0])
    first, _ = piquet.read_deals(game.path)
    assert game.frame["players"][0] == {
        "name": "You",
        "role": "Younger",
        "points": first.count.elder,
        "detail": "",
    }
    assert game.seen["line"]["deals"][0]["frames"][-1]["result"]["gained"] == [*first.count.totals]
    assert game.step("undo", turn=game.seen["turn"])["turn"] <= before["turn"]
    assert len(piquet.read_deals(game.path)) == 1 and len(game.actions) > 1


@pytest.mark.parametrize("action", ["pass", "announce"])
@pytest.mark.parametrize(("seat", "seed"), [(0, 3516), (1, 1136)])
def test_a_carte_blanche_may_be_announced_or_kept_quiet(server, seat, seed, action):
    game = Game(server, game="piquet", seat=seat, seed=seed)
    assert game.actions == ["announce", "pass"]
    game.act(action)
    assert game.frame["marking"]["verb"] == "Throw"
    assert piquet.read_deals(game.path)[0].blanche[seat] == (action == "announce")


def test_the_page_cannot_tell_that_the_bot_has_a_carte_blanche(server):
    name = server.post("/study/games", game="piquet", level="beginner", seed=1136).json["name"]
    against_the_rule_player(server.games / f"{name}.txt")
    assert not server.get(f"/study/games/{name}").json["waiting"]


def costs_in(server, record):
    """For each player of a record, what each of his decisions costs."""
    return [
        [
            server.post("/study/verdict", frame["question"], action=frame["played"]).json["cost"]
            for deal in line["deals"]
            for frame in deal["frames"]
            if "played" in frame
        ]
        for line in server.post("/study/record", record=record).json["lines"]
    ]


def test_verdicts_on_le_truc_are_those_of_its_review(server, tmp_path):
    record = (
        "10-8 | K Q 9 | 7 A 9 | K 9 concede\n10-8 | 9 9 T > A K J | ? | propose agree A 7 reste"
    )
    (tmp_path / "game.txt").write_text(record)
    costs = costs_in(server, record)
    expected = [100 * verdict.loss for verdict in truc.review(tmp_path / "game.txt")]
    assert sorted(itertools.chain(*costs), reverse=True) == pytest.approx(expected)


@pytest.mark.slow
def test_verdicts_on_piquet_are_those_of_its_review(server):
    record = (EXAMPLES / "piquet-seat.txt").read_text("utf-8")
    review = server.post("/api/piquet/review", record=record).json
    assert costs_in(server, record) == [[each["loss"] for each in review["decisions"]]]


@pytest.mark.parametrize(
    ("record", "title", "lines"),
    [
        ("score: 120-110\ncount: 30-5", "Bob wins the partie", "Ann pays 135: the difference"),
        ("score: 81-90\ncount: 9-40", "Ann wins the partie", "with a Rubicon. Bob pays 320: both"),
    ],
)
def test_the_end_of_a_partie_says_who_pays_what(server, record, title, lines):
    (line,) = server.post("/study/record", record=f"players: Ann, Bob\ndeal 6\n{record}").json[
        "lines"
    ]
    result = line["deals"][-1]["frames"][-1]["result"]
    assert result["title"] == title and lines in " ".join(result["lines"])


def test_a_mix_is_worded_by_its_shares():
    def headline(*shares):
        return headline_of([Option(c, f"Play {c}", p) for c, p in zip("abc", shares, strict=True)])

    assert headline(0.001, 0.999, 0) == "Play b."
    assert headline(0.5, 0, 0.5) == "Either: play a or c."
    assert headline(0.2, 0.4, 0.4) == "Mix: play b 40%, play c 40%, play a 20%."


@pytest.mark.slow
def test_the_drill_draws_positions_as_often_as_they_arise(monkeypatch):
    def kind(view):
        return view.seat, len(view.board.tricks), bool(view.board.offer)

    # That holds for any player, and this one is quick.
    rng, bot, met = random.Random(0), functools.cache(truc.player("never-bluff")), Counter()
    monkeypatch.setattr(truc, "Bot", lambda seed: bot)
    for _ in range(3000):
        state = truc.Round.shuffled(rng)
        while not state.over:
            met[kind(state.view())] += len(state.actions()) > 1
            state = state.after(bot(state.view()))
    drawn = Counter(kind(drill.truc_position(rng, (0, 0), truc.Rules())) for _ in range(2000))
    for each, count in met.items():
        assert drawn[each] / 2000 == pytest.approx(count / met.total(), abs=0.03)


def test_a_game_that_is_deleted_as_it_is_listed_is_left_out(server):
    game = Game(server, game="truc", seed=1)
    lost = server.games / f"truc-{'0' * 16}.txt"
    lost.symlink_to("nowhere")  # It is in the folder's listing, but has gone when it is looked at.
    listed = [each["name"] for each in server.get("/study/games").json["games"]]
    lost.unlink()
    assert game.name in listed and lost.stem not in listed


def test_a_game_that_is_deleted_as_it_is_read_is_no_such_game(server, monkeypatch):
    path, read_setup = Game(server, game="truc", seed=1).path, games.stored_setup
    monkeypatch.setattr(games, "stored_setup", lambda *_: path.unlink() or read_setup(path))
    outcome = run_task(lambda: games._after(path, None))
    assert outcome.status == 404 and str(server.games) not in outcome.body.decode()


def test_a_damaged_game_is_listed_so_that_it_can_be_deleted(server):
    game = Game(server, game="truc", seed=1)
    game.path.write_text("not a game")
    latest, *_ = server.get("/study/games").json["games"]
    assert (latest["name"], latest["title"]) == (game.name, "A damaged game")
    assert server.send("DELETE", game.route).status == 200
