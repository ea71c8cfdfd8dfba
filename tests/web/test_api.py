"""The HTTP API gives the commands' answers, in the shapes that its schema states."""

import dataclasses
import json
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from cardsolve import piquet, truc
from cardsolve._answers import piquet as piquet_answers, truc as truc_answers
from cardsolve._web import bodies
from cardsolve._web.routes import router

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests/samples"
HAND = "AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C"
ROUTES = {route.path: route for route in router.routes}


def answer(server, path, body=(), **fields):
    """What a route sends, which must be just what its schema says."""
    found = server.post(f"/api/{path}", body, **fields).json
    shape = TypeAdapter(ROUTES[f"/api/{path}"].response_model)
    by_schema = shape.dump_python(shape.validate_python(found), mode="json", exclude_defaults=True)
    assert (by_schema, list(by_schema)) == (found, list(found))
    return found


def flags_for(fields):
    for name, value in (fields | fields.get("rules", {})).items():
        if name != "rules":
            yield f"--{name.replace('_', '-')}"
            if value is not True:
                yield value


@pytest.mark.parametrize(
    ("path", "fields"),
    [
        ("truc/advise", {"hand": "7 A 9", "history": "K", "me": 8, "opponent": 10}),
        ("truc/advise", {"hand": "7 A 9", "history": "A raise", "why": True}),
        ("truc/advise", {"hand": "A 9", "history": "7 Q", "me": 11, "opponent": 11, "why": True}),
        (
            "truc/advise",
            {"hand": "AKQ", "history": "reste", "me": 8, "opponent": 10, "against": "any"},
        ),
        ("truc/advise", {"hand": "7 6 9", "rules": {"sixes": True, "target": 5}}),
        ("truc/advise", {"hand": "7 8 A", "rules": {"ranks": 4, "copies": 2, "target": 3}}),
        ("truc/odds", {}),
        ("piquet/discard", {"hand": HAND, "seat": "elder", "effort": 0.02}),
        (
            "piquet/discard",
            {"hand": HAND, "seat": "younger", "elder_took": 4, "compare": "7S 7H", "effort": 0.02}
            | {"me": 70, "opponent": 82, "deals_left": 1},
        ),
    ],
)
def test_an_answer_is_what_the_command_prints(server, cli, path, fields):
    assert answer(server, path, fields) == cli(*path.split("/"), *flags_for(fields), "--json").json


@pytest.mark.parametrize(
    ("compare", "sizes"),
    [(["7S", "8S"], [2]), (["7S 8S", "9H"], [2, 1]), ([["7S"], ["8S"]], [1, 1])],
)
def test_every_discard_in_a_list_is_priced(server, compare, sizes):
    found = answer(server, "piquet/discard", {"hand": HAND, "compare": compare, "effort": 0.02})
    assert [len(each["discard"]) for each in found["comparisons"]] == sizes


@pytest.mark.parametrize(
    ("path", "record", "fields"),
    [
        ("truc/review", "10-8 | ? | 7 A 9 | K 9 concede", {}),
        ("piquet/advise", SAMPLES / "piquet-seat-v1.txt", {"effort": 0.02}),
        ("piquet/review", SAMPLES / "piquet-seat-v1.txt", {"effort": 0.02}),
        ("piquet/score", SAMPLES / "piquet-partie-v1.txt", {}),
        ("piquet/score", SAMPLES / "piquet-cent-v1.txt", {}),
        ("piquet/score", SAMPLES / "piquet-chouette-v1.txt", {}),
        ("piquet/score", SAMPLES / "piquet-ecrire-v1.txt", {}),
    ],
)
def test_a_record_gets_the_commands_answer(server, cli, tmp_path, path, record, fields):
    text = record if isinstance(record, str) else record.read_text("utf-8")
    (tmp_path / "a.txt").write_text(text, "utf-8")
    printed = cli(*path.split("/"), tmp_path / "a.txt", *flags_for(fields), "--json").json
    assert answer(server, path, fields, record=text) == printed


def test_an_error_is_the_commands_and_names_no_file(server, cli):
    printed = json.loads(cli("truc", "advise", "--hand", "7 A X", "--json").out)["error"]
    assert server.post("/api/truc/advise", hand="7 A X").error == (400, printed)
    for path in "piquet/score", "piquet/advise", "piquet/review", "truc/review":
        for record in "", "elder: AS AS", str(SAMPLES / "piquet-partie-v1.txt"):
            status, message = server.post(f"/api/{path}", record=record).error
            assert (status, "the record" in message, "record.txt" in message) == (400, True, False)


def test_a_notice_comes_in_a_header_every_time(server):
    for _ in range(2):
        reply = server.post("/api/truc/review", record="Tuesday\n10-8 | ? | 7 A 9 | K 9 concede")
        assert json.loads(reply.headers["Cardsolve-Notices"]) == [
            "the record, line 1: 'Tuesday' is not understood, so it is skipped as a title."
        ]


def test_a_round_is_played_as_the_engine_plays_it(server):
    state = truc.Round.shuffled(random.Random(3), (10, 8))
    now = answer(server, "truc/deal", score=[10, 8], seed=3)
    while not now["over"]:
        assert truc.Round.from_json(now["state"]) == state
        assert truc.View.of(**now["position"] | {"rules": None}) == state.view()
        assert answer(server, "truc/actions", now["position"])["actions"] == [*state.actions()]
        action = answer(server, "truc/move", now["position"], seed=1, level="casual")["action"]
        assert action == truc.Bot(seed=1, level="casual")(state.view())
        now, state = (
            answer(server, "truc/next", state=now["state"], action=action),
            state.after(action),
        )
    assert now["points"] == [*truc.Game(points=(10, 8)).after(state).points]
    assert (now["winner"], now["position"]) == (["non-dealer", "dealer"][state.winner], None)


def test_a_redeal_takes_new_hands(server):
    now = answer(server, "truc/deal", hands=["7 A 9", ["K", "K", "Q"]])
    asked = answer(server, "truc/next", state=now["state"], action="propose")["state"]
    again = answer(server, "truc/next", state=asked, action="agree", hands=["8 8 8", "9 9 9"])
    assert again["position"]["hand"] == ["8", "8", "8"]
    assert len(answer(server, "truc/next", state=asked, action="agree")["position"]["hand"]) == 3


def test_a_deal_is_played_as_the_engine_plays_it(server):
    state, bot = piquet.Deal.shuffled(random.Random(3)), piquet.Bot(seed=1, level="beginner")
    now = answer(server, "piquet/deal", seed=3)
    while not now["over"]:
        assert piquet.View.from_json(now["position"]["view"]) == state.view()
        assert answer(server, "piquet/actions", now["position"])["actions"] == now["actions"]
        action = answer(server, "piquet/move", now["position"], seed=1, level="beginner")["action"]
        assert action == bot(state.view())
        now = answer(server, "piquet/next", state=now["state"], action=action)
        state = state.after(action)
    assert now["points"] == [state.count.elder, state.count.younger]


def test_a_bot_with_no_seed_mixes(server):
    position = {"hand": "7 A 9", "history": "K", "me": 8, "opponent": 10}
    assert {answer(server, "truc/move", position)["action"] for _ in range(120)} >= {"A", "reste"}


def test_the_schema_has_the_public_routes_and_the_manual_lists_them(server):
    paths = server.get("/openapi.json").json["paths"]
    assert paths.keys() == ROUTES.keys()
    assert all(f"`{path}`" in (ROOT / "docs/api.md").read_text("utf-8") for path in paths)
    assert paths["/api/truc/advise"]["post"]["responses"].keys() == {"200", "4XX", "503"}
    assert server.get("/api/truc/odds").json == answer(server, "truc/odds")


def fields_in(kind):
    names = getattr(kind, "_fields", None) or [field.name for field in dataclasses.fields(kind)]
    return {name for name in names if not name.startswith("_")}


@pytest.mark.parametrize(
    ("sent", "result"),
    [
        (truc_answers.TrucExplanation, truc.Explanation),
        (truc_answers.TrucVerdict, truc.Verdict),
        (truc_answers.Chance, truc.Chance),
        (piquet_answers.Discard, piquet.Discard),
        (piquet_answers.DiscardAdvice, piquet.DiscardAdvice),
        (piquet_answers.PiquetOption, piquet.Option),
        (piquet_answers.PiquetAdvice, piquet.Advice),
        (piquet_answers.SeveralAdvice, piquet.several.Advice),
        (piquet_answers.PiquetVerdict, piquet.Verdict),
        (piquet_answers.Item, piquet.Item),
    ],
)
def test_an_answer_leaves_out_no_field_of_the_librarys_result(sent, result):
    assert fields_in(sent) >= fields_in(result)


@pytest.mark.parametrize(
    ("body", "rules"), [(bodies.TrucRules, truc.Rules), (bodies.PiquetRules, piquet.Rules)]
)
def test_a_request_takes_every_rule_option_with_its_default(body, rules):
    assert body().model_dump() == dataclasses.asdict(rules())


def test_a_round_of_truco_is_played_by_its_name_with_its_vira(server):
    rules = {"game": "paulista", "vira": 7}
    now = answer(server, "truc/deal", hands=["zap 3 4", "2 K 5"], rules=rules)
    for action in "3", "5", "truco", "accept", "down-4":
        now = answer(server, "truc/next", state=now["state"], action=action)
    assert (now["stake"], now["position"]["history"][-1]) == (3, "down")
    assert answer(server, "truc/actions", now["position"])["actions"] == now["actions"]
    assert answer(server, "truc/deal", rules={"game": "paulista"})["position"]["rules"]["vira"]

    on_eleven = answer(server, "truc/deal", score=[3, 11], rules=rules)["position"]
    assert answer(server, "truc/actions", on_eleven)["seat"] == "dealer"
    assert answer(server, "truc/actions", on_eleven)["actions"] == ["accept", "concede"]

    small = {"game": "put", "ranks": 3, "copies": 2, "target": 2}
    advice = answer(server, "truc/advise", hand="3 3 2", rules=small)
    assert [each["action"] for each in advice["actions"]] == ["3", "2", "put"]
    for dear in {"game": "mineiro", "spoiler_leads": True}, {"game": "put", "target": 6}:
        status, message = server.post("/api/truc/odds", rules=dear).error
        assert (status, "up to 8 strengths" in message) == (400, True)


def test_the_javascript_client_runs(server):
    if not (node := shutil.which("node")):
        from playwright._impl._driver import compute_driver_executable  # It brings its own Node.

        node = compute_driver_executable()[0]
    printed = subprocess.check_output([node, ROOT / "examples/client.mjs", server.url], text=True)
    assert "reste: 81.6% of the time" in printed
    assert "Throw 9H 7H JD 8D 7C" in printed
    assert "The score is" in printed
