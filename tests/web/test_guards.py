"""Bad requests get one quick sentence, and nothing else."""

import json
import random
import socket
import sys
from pathlib import Path

import psutil
import pytest
from serving import JSON, Server

from cardsolve import truc
from cardsolve._web import limits
from cardsolve._web.guards import origin_in

HAND = "AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C"
ADVISE, BODY = "/api/truc/advise", '{"hand": "7 A 9"}'
RECORD = (Path(__file__).parents[1] / "samples/piquet-seat-v1.txt").read_text()


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ("", 400, "the body must be one JSON object"),
        ("[]", 400, "the body must be one JSON object"),
        ("{'hand': 1}", 400, "the body is not JSON"),
        ("[" * 30_000, 400, "a request's body may be nested 32 deep at most"),
        (b"\xff\xfe{", 400, "the body is not JSON"),
        ("{}", 400, "'hand' is missing"),
        ('{"hnad": "7 A 9"}', 400, "'hnad' is not a field of this route (did you mean 'hand'?)"),
        ('{"hand": "7 A 9", "file": "a.txt"}', 400, "'file' is not a field"),
        ('{"hand": "7 A 9", "me": "8"}', 400, "'me': input should be a valid integer"),
        ('{"hand": "7 A 9", "me": 12}', 400, "the game ends at 12"),
        ('{"hand": "7 A 9", "rules": {"copies": 5}}', 400, "'rules.copies': input should be less"),
        ('{"hand": "7 A 9", "rules": {"target": 13}}', 400, "'rules.target': input should be less"),
        (json.dumps({"hand": "7 " * 300}), 400, "at most 500"),
        (json.dumps({"hand": "7" * limits.BODY_BYTES}), 413, "65,536 bytes at most"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_body_is_refused(server, body, status, message):
    found, said = server.send("POST", ADVISE, body).error
    assert (found, message in said) == (status, True), said


def test_the_other_limits_hold(server):
    assert server.send("POST", ADVISE, iter([b" " * 40_000] * 2)).error[0] == 413  # In chunks.
    assert server.send("POST", ADVISE, BODY, {"Content-Type": "text/plain"}).error[0] == 415
    assert server.post("/api/piquet/discard", hand=HAND, effort=4.1).error[0] == 400
    record = "copies: 16\n0-0 | 7 A 9 | ? | A"
    assert "up to 4 copies" in server.post("/api/truc/review", record=record).error[1]
    assert server.get(ADVISE).error == (405, "'/api/truc/advise' does not take GET")
    for path in "/docs", "/api/truc", "/static/pages.py", "/static/..%2Fpages.py", "/study/games/a":
        assert server.get(path).error[0] == 404


def test_it_listens_on_loopback_and_answers_to_no_other_name_or_origin(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
    for host in "localhost", f"LOCALHOST:{server.port}", "[::1]:80":
        assert server.get("/", Host=host).status == 200
    for host in "cards.example", "localhost.example", "192.0.2.1", "a@localhost", "[", "":
        assert "--allow-host" in server.get("/", Host=host).error[1]
    assert server.send("POST", ADVISE, BODY, JSON | {"Origin": server.url}).status == 200
    for origin in "https://cards.example", "null", "http://127.0.0.1:1":
        reply = server.send("POST", ADVISE, BODY, JSON | {"Origin": origin})
        assert (reply.error[0], reply.headers["Access-Control-Allow-Origin"]) == (403, None)
    assert "default-src 'self'" in server.get("/play").headers["Content-Security-Policy"]


def test_a_name_and_an_origin_can_be_allowed_for_the_api_alone(tmp_path):
    app = "https://app.example"
    flags = "--allow-origin", f"{app}:443/", "--allow-host", "Cards.example"
    with Server(tmp_path, *flags) as server:
        assert server.get("/", Host="cards.example:8000").status == 200
        assert (
            server.get("/", Host="cards.example:443", Origin="https://cards.example").status == 200
        )
        asking = {"Access-Control-Request-Method": "POST", "Origin": app}
        asking["Access-Control-Request-Headers"] = "content-type"
        assert server.send("OPTIONS", ADVISE, None, asking).status == 200
        for status, body, headers in [
            (200, BODY, JSON),
            (400, "{}", JSON),
            (400, BODY, JSON | {"Host": "strange.example"}),
            (413, " " * (limits.BODY_BYTES + 1), JSON),
            (413, iter([b" " * 40_000] * 2), JSON),
            (415, BODY, {"Content-Type": "text/plain"}),
        ]:
            reply = server.send("POST", ADVISE, body, headers | {"Origin": app})
            assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (status, app)
            assert "Retry-After" in reply.headers["Access-Control-Expose-Headers"]
        for path, origin in [
            ("/study/games", app),
            ("/api/truc/odds", "https://other.example"),
            ("/api/truc/odds", "http://app.example"),
            ("/api/truc/odds", f"{app}:80"),
        ]:
            reply = server.get(path, Origin=origin)
            assert (reply.error[0], reply.headers["Access-Control-Allow-Origin"]) == (403, None)


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("HTTP://App.example:80/", "http://app.example"),
        ("http://localhost:03000", "http://localhost:3000"),
        ("https://[0:0::1]:443", "https://[::1]"),
        ("capacitor://localhost/", "capacitor://localhost"),
    ],
)
def test_an_origin_matches_what_a_browser_sends_for_it(typed, sent):
    assert origin_in(typed) == origin_in(sent) is not None


def test_what_cannot_be_served_is_said_at_the_start(cli, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for flags, message in [
            (["--port", taken.getsockname()[1]], "Choose another with --host or --port"),
            (["--allow-origin", "*"], "an origin is written as"),
            (["--allow-host", "http://a"], "a name alone"),
            (["--games", tmp_path / "file"], "it is not a folder"),
        ]:
            outcome = cli("serve", "--no-browser", *flags)
            assert (outcome.status, message in outcome.err) == (2, True), outcome.err
    monkeypatch.delitem(sys.modules, "cardsolve._web.server")
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert 'pip install "cardsolve[web]"' in cli("serve").err


ODD = [None, True, -1, 0, 2.5, 10**30, float("nan"), "", " ", "\0", "\ud800", "<b>", "../x", "é♠"]
ODD += [[], [[]], [None], ["7"], [1, 2], {}, {"a": {}}, {"7 7 8": -1}, "7" * 400]


def spoilt(value, rng):
    """The value with one part, at any depth, removed or made odd."""
    if isinstance(value, dict | list) and value and rng.random() < 0.85:
        key = rng.choice([*value] if isinstance(value, dict) else range(len(value)))
        copy = value.copy()
        if rng.random() < 0.15:
            del copy[key]
        else:
            copy[key] = spoilt(value[key], rng)
        return copy
    if isinstance(value, str) and value and rng.random() < 0.4:
        at = rng.randrange(len(value))
        return value[:at] + rng.choice(["", "\n", ":", "9", "\0", "|"]) + value[at + 1 :]
    return rng.choice(ODD)


@pytest.mark.slow
def test_seeded_bad_requests_never_get_a_500(server):
    round_ = server.post("/api/truc/deal", seed=1, score=[10, 8]).json
    deal = server.post("/api/piquet/deal", seed=1).json
    truc_position = {"hand": "7 A 9", "history": "K", "rules": {"sixes": False}}
    view = json.loads(truc.View.of("7 A 9", "K").to_json())
    quick = {"effort": 0.01, "seed": 1}
    game = server.post("/study/games", game="truc", level="expert", seed=1).json["name"]
    sound = {
        "api/truc/advise": truc_position | {"why": True, "against": None, "resolve": False},
        "api/truc/odds": {"rules": {"target": 3}},
        "api/truc/move": truc_position | {"level": "casual", "seed": 1},
        "api/truc/actions": round_["position"],
        "api/truc/deal": {"score": [1, 2], "hands": ["7 A 9", "K K Q"], "rules": {"ranks": 8}},
        "api/truc/next": {"state": round_["state"], "action": "raise", "hands": None},
        "api/truc/review": {"record": "0-0 | ? | 7 A 9 | K 9", "resolve": False},
        "api/piquet/discard": {"hand": HAND, "seat": "elder", "compare": "7S", "keep": "AS"}
        | quick,
        "api/piquet/advise": {"record": RECORD, "method": "averaging", "me": None} | quick,
        "api/piquet/move": deal["position"] | {"level": "beginner"} | quick,
        "api/piquet/actions": deal["position"],
        "api/piquet/deal": {"standing": [1, 2, 3], "elder": None, "rules": {"target": None}},
        "api/piquet/next": {"state": deal["state"], "action": "pass"},
        "api/piquet/score": {"record": RECORD},
        "api/piquet/review": {"record": f"elder: {HAND}\nelder discards: 7S", "player": "A"}
        | quick,
        "study/explore/truc": {"hand": "7 A 9", "history": "K", "seat": "dealer", "target": "9"},
        "study/explore/piquet": {"record": RECORD, "history": "pass,pass", "hand": HAND, "deal": 1},
        "study/record": {"record": RECORD},
        "study/advice": {"view": view},
        "study/verdict": {"view": view, "action": "A"},
        "study/drill": {"game": "truc", "first": 0, "seed": 1},
        f"study/games/{game}/act": {"turn": 1, "action": "accept"},
    }
    rng, statuses = random.Random(0), []
    for path, body in sound.items():
        for _ in range(15):
            reply = server.send("POST", f"/{path}", sent := json.dumps(spoilt(body, rng)))
            assert reply.status == 200 or reply.error[0] in (400, 409), (path, sent, reply.text)
            statuses.append(reply.status)
    assert statuses.count(400) > len(statuses) * 2 / 3
    assert statuses.count(200) > len(statuses) / 24


@pytest.mark.parametrize("depth", [limits.NESTING, 500, 900, 5000])
@pytest.mark.parametrize(
    ("route", "field"),
    [("piquet/advise", "view"), ("piquet/move", "view"), ("truc/next", "state")],
)
def test_a_deep_body_is_refused_by_the_limit(server, route, field, depth):
    body = f'{{"{field}": ' + '{"a": ' * depth + "1" + "}" * (depth + 1)
    refusal = server.send("POST", f"/api/{route}", body).error
    assert refusal == (400, "a request's body may be nested 32 deep at most")


def test_a_record_that_is_mostly_spaces_is_read(server):
    padded = RECORD.replace("younger takes:", "younger" + " " * 60_000 + "takes")
    answers = [server.post("/api/piquet/actions", record=each).json for each in (RECORD, padded)]
    assert answers[0] == answers[1]
