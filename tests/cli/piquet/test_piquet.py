import re
from pathlib import Path

import pytest

from cardsolve import piquet

HAND = "AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C"
SEAT = Path(__file__).parents[2] / "samples" / "piquet-seat-v1.txt"


def test_discard(cli):
    found = cli(
        "piquet", "discard", "--hand", HAND, "--seat", "younger", "--elder-took", 4, "--json"
    ).json
    advice = piquet.advise_discard(HAND, "younger", elder_took=4)
    assert found["best"] == list(advice.best) == found["options"][0]["discard"]
    assert [(o["value"], o["stderr"]) for o in found["options"]] == [o[1:3] for o in advice.options]
    out = cli(
        "piquet",
        "discard",
        "--hand",
        HAND,
        "--compare",
        "7s7h",
        "--score",
        "70:82",
        "--deals-left",
        2,
    ).out
    assert "7S 7H (yours)" in out
    assert "final payment" in out


def test_every_discard_to_compare_is_priced_and_every_card_to_keep_is_kept(cli):
    asked = "piquet", "discard", "--hand", HAND, "--effort", 0.1, "--keep", "7C", "--keep", "7H 9H"
    asked += "--compare", "7S", "--compare", "8S", "--compare", "AS KS"
    found = cli(*asked, "--json").json
    assert [each["discard"] for each in found["comparisons"]] == [["7S"], ["8S"], ["AS", "KS"]]
    assert found["compared"] == found["comparisons"][0]
    assert not {"7C", "7H", "9H"} & {*found["best"]}
    assert cli(*asked).out.count("(yours)") == 3


def test_advise_shows_where_the_cards_lie(cli):
    found = cli("piquet", "advise", SEAT, "--json").json
    assert found["best"] == found["options"][0]["action"]
    assert sum(found["opponent"].values()) == pytest.approx(10)
    assert "100%" in cli("piquet", "advise", SEAT).out


def test_open(cli):
    found = cli(
        "piquet",
        "open",
        "--leader",
        "JC KH KS",
        "--other",
        "JD JH 7S",
        "--leader-tricks",
        8,
        "--json",
    ).json
    assert (found["value"], len(found["values"]), len(found["line"])) == (14, 3, 3)


@pytest.mark.slow
def test_a_partie_is_played_with_hints_and_recorded(cli, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shown, turns = [], iter(range(10_000))

    def reply(prompt):
        """Slip once and ask for one hint; then throw one card, declare all and play the first."""
        shown.append(capsys.readouterr().out)
        if (turn := next(turns)) < 2:
            return ["AS AS", "hint"][turn]
        if " cards (or" in prompt:
            return re.findall(r"holding (\w\w)", "".join(shown))[-1]
        return re.match(r"Choose (\w+)", prompt)[1]

    monkeypatch.setattr("builtins.input", reply)
    outcome = cli("piquet", "play", "--seed", 3)
    text = "".join(shown) + outcome.out
    assert "AS is twice in the discard" in text
    assert "standard errors" in text
    deals = piquet.read_deals("piquet-1.txt")
    assert [deal.over for deal in deals] == [True] * 6
    payment = cli("piquet", "score", "piquet-1.txt", "--json").json["payment"]
    assert f"Winner: the bot, by {-payment}" in text
    before_play = text[: text.index("You are to lead")]
    assert not [
        card
        for card in deals[0].dealt[1]
        if card in before_play.replace("AS is", "") and card not in deals[0].view(0).seen
    ]


def test_quitting_keeps_the_deal_so_far(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda prompt: "quit")
    assert cli("piquet", "play", "--seed", 3, "--record", tmp_path / "a.txt").status == 0
    assert piquet.read_view(tmp_path / "a.txt").phase == "exchange"
    assert "never overwritten" in cli("piquet", "play", "--record", tmp_path / "a.txt").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["discard", "--hand", HAND, "--score", "1-2"], "both --score and --deals-left"),
        (["discard", "--hand", "AS"], "has 1 cards"),
        (["advise", "missing.txt"], "cannot read missing.txt"),
        (["advise", SEAT, "--blueprint", SEAT], "is not a cardsolve file"),
        (["table", "--out", "a.csv", "--part", "declaration"], "did you mean 'declarations'"),
        (["table", "--out", "a.xls"], "cannot tell the format"),
        (["solve", "--effort", "-1"], "effort must be"),
        (["match", "--pairs", "1"], "pairs must be"),
    ],
)
def test_bad_input_gets_one_message(cli, arguments, message):
    outcome = cli("piquet", *arguments)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err
