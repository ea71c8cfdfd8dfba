"""The games that the server keeps, and the drill's positions."""

import functools
import io
import json
import random
import re
from collections import Counter

import pytest
from serving import Server, against_the_rule_player

from cardsolve import piquet, truc
from cardsolve._web.responses import run_task
from cardsolve._web.study import drill, games


class Game:
    def __init__(self, server, **setup):
        self.name = server.post("/study/games", {"level": "beginner"} | setup).json["name"]
        self.server, self.route = server, f"/study/games/{self.name}"
        self.path = server.games / f"{self.name}.txt"
        if setup["kind"] != "truc":
            against_the_rule_player(self.path)
        self.step("play-on")

    def step(self, path, **body):
        self.seen = self.server.post(f"{self.route}/{path}", body).json
        return self.seen

    def act(self, action):
        return [self.step("act", turn=self.seen["turn"], action=action), self.step("play-on")]


def test_no_hidden_card_of_piquet_reaches_the_browser(server):
    game = Game(server, kind="deal", seat=1, seed=5)
    while not game.seen["over"]:
        view = piquet.read_deals(game.path)[-1].view("younger")
        known = {*view.dealt, *view.drawn, *view.turned_up, *view.played}
        known |= {card for pick in view.shown[0] for cards in pick for card in cards}
        assert (
            {*view.hand} <= {*re.findall(r"\b[AKQJT987][SHDC]\b", json.dumps(game.seen))} <= known
        )
        assert "seed" not in json.dumps(game.seen)
        assert server.get(f"{game.route}/record").error[0] == 409
        game.act(view.actions[-1] if view.phase == "exchange" else view.actions[0])
    assert server.get(f"{game.route}/record").json["record"] == game.path.read_text()


def test_what_le_truc_shows_does_not_depend_on_the_bots_hand(server):
    game = Game(server, kind="truc", seed=1)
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
        game = Game(server, kind="truc", seed=2)
        before = game.step("act", turn=1, action="raise")
        server.process.kill()
    with Server(tmp_path) as game.server:
        assert game.server.get(game.route).json == before
        assert [each["name"] for each in game.server.get("/study/games").json] == [game.name]
        assert game.step("play-on")["turn"] > before["turn"]
        assert game.step("stop")["over"] and game.server.get(game.route).json["stopped"]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO("quit\n"))
    assert "To go on" in cli("truc", "play", "--resume", game.path).out


def test_a_stale_or_illegal_step_changes_nothing(server):
    game = Game(server, kind="truc", seed=2)
    kept = game.path.read_text()
    assert server.post(f"{game.route}/act", turn=2, action="raise").error[0] == 409
    assert server.post(f"{game.route}/act", turn=1, action="accept").error[0] == 400
    assert game.path.read_text() == kept
    assert server.send("DELETE", game.route).status == 200
    assert server.get(game.route).error == (404, "there is no such game; it may have been deleted")


@pytest.mark.parametrize("kind", ["partie", "cent"])
def test_a_partie_goes_on_to_its_next_deal(server, kind):
    game = Game(server, kind=kind, seed=4)
    while (scene := game.seen["scene"])["number"] == 1:
        game.act(scene["hand"][-1] if scene["discards"] else scene["actions"][0])
    first, _ = piquet.read_deals(game.path)
    assert scene["seat"] == "Younger"
    assert f"you count {first.count.elder} as Elder" in " ".join(game.seen["news"])


@pytest.mark.parametrize("action", ["pass", "announce"])
@pytest.mark.parametrize(("seat", "seed"), [(0, 3516), (1, 1136)])
def test_a_carte_blanche_may_be_announced_or_kept_quiet(server, seat, seed, action):
    game = Game(server, kind="deal", seat=seat, seed=seed)
    assert game.seen["scene"]["actions"] == ["announce", "pass"]
    assert game.act(action)[-1]["scene"]["phase"] == "exchange"
    assert piquet.read_deals(game.path)[0].blanche[seat] == (action == "announce")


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
    drawn = Counter(kind(drill.truc_position(rng, (0, 0))) for _ in range(2000))
    for each, count in met.items():
        assert drawn[each] / 2000 == pytest.approx(count / met.total(), abs=0.03)


def test_a_game_that_is_deleted_as_it_is_listed_is_left_out(server):
    game = Game(server, kind="truc", seed=1)
    lost = server.games / f"truc-{'0' * 16}.txt"
    lost.symlink_to("nowhere")  # It is in the folder's listing, but has gone when it is looked at.
    listed = [each["name"] for each in server.get("/study/games").json]
    lost.unlink()
    assert game.name in listed and lost.stem not in listed


def test_a_game_that_is_deleted_as_it_is_read_is_no_such_game(server, monkeypatch):
    path, read_setup = Game(server, kind="truc", seed=1).path, games.stored_setup
    monkeypatch.setattr(games, "stored_setup", lambda *_: path.unlink() or read_setup(path))
    outcome = run_task(lambda: games._after(path, None))
    assert outcome.status == 404 and str(server.games) not in outcome.body.decode()
