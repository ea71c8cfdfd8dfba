"""The commands of Normand and Voleur."""

from pathlib import Path

import pytest

from cardsolve.piquet import several

ROOT = Path(__file__).parents[3]
EXAMPLES, SAMPLES = ROOT / "examples", ROOT / "tests" / "samples"
FOSTER, SEAT = EXAMPLES / "voleur-deal.txt", EXAMPLES / "voleur-seat.txt"


def test_score_counts_fosters_deal(cli):
    out = cli("piquet", "voleur", "score", FOSTER).out
    assert "makes 22" in out and out.endswith("Elder's side 70, Dealer's side 15.\n")
    (deal,) = cli("piquet", "voleur", "score", FOSTER, "--json").json["deals"]
    assert (deal["totals"], deal["over"], deal["items"][-1]["reason"]) == ([70, 15], True, "capot")


def test_score_keeps_a_games_totals_as_the_deal_passes(cli, tmp_path):
    lines = "game: normand", "players: Ann, Bob, Cy", "deal 1", "count: 30-5-9", "deal 2"
    (path := tmp_path / "game.txt").write_text("\n".join([*lines, "count: 12-3-70"]))
    out = cli("piquet", "normand", "score", path).out
    assert out.endswith("Totals: Ann 100, Bob 17, Cy 12. Ann counted out, and won the game.\n")


@pytest.mark.parametrize("form", ["normand", "voleur"])
def test_advise_prints_the_librarys_advice(cli, form):
    path = EXAMPLES / f"{form}-seat.txt"
    advice = several.advise(several.read_view(path))
    assert cli("piquet", form, "advise", path).out == f"{advice}\n"
    found = cli("piquet", form, "advise", path, "--json").json
    assert (found["best"], found["values"]) == (advice.best, advice.values)


def test_a_score_can_be_given_either_way(cli):
    advise = "piquet", "normand", "advise", EXAMPLES / "normand-seat.txt", "--effort", 0.1
    own = cli(*advise, "--me", 20, "--opponent", 30, "--opponent", 10).out
    assert own == cli(*advise, "--score", "10-20-30").out != cli(*advise).out


def test_a_review_finds_what_was_lost_in_each_phase(cli):
    found = cli("piquet", "voleur", "review", FOSTER, "--effort", 0.25, "--json").json
    lost = {(each["seat"], each["action"]): each["loss"] for each in found["decisions"]}
    assert lost["dealer", "pass"] == pytest.approx(10, abs=0.5)  # He had carte blanche.
    assert lost["third", "KC"] > 5  # On his partner's ace.
    assert found["loss"] == pytest.approx(sum(found["phases"].values()))
    out = cli("piquet", "voleur", "review", FOSTER, "--effort", 0.02).out
    assert out.index("Elder lost") < out.index("Third lost") < out.index("Dealer lost")
    one = several.review(FOSTER, player="second", effort=0.02)
    assert {verdict.seat for verdict in one} == {"second"}


@pytest.mark.parametrize("form", ["normand", "voleur"])
def test_match_gives_the_librarys_figures(cli, form):
    flags = "--player", "rules", "--against", "random", "--deals", 5
    found = cli("piquet", form, "match", *flags, "--json").json
    assert found["deals"] == 5 and found["lower"] < found["mean"] < found["upper"]
    assert f"gains {found['mean']:.2f} points a deal" in cli("piquet", form, "match", *flags).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["normand", "score", FOSTER], "of Piquet Voleur, not of Piquet Normand"),
        (["score", FOSTER], "of Piquet Voleur, not of two-hand"),
        (["voleur", "advise", EXAMPLES / "piquet-seat.txt"], "Piquet, not of Piquet Voleur"),
        (["voleur", "review", EXAMPLES / "piquet-cent.txt"], "au cent, not of Piquet Voleur"),
        (["voleur", "play", "--resume", SAMPLES / "normand-stopped-v1.txt"], "Normand, not of"),
        (["voleur", "advise", FOSTER], "the deal is over"),
        (["voleur", "advise", SEAT, "--score", "1-2-3"], "not a number for each of"),
        (["voleur", "advise", SEAT, "--me", 3], "--opponent once"),
        (["normand", "play", "--seat", "third"], "elder, middle, dealer"),
        (["normand", "match", "--against", "rulez"], "rules"),
    ],
)
def test_bad_input_gets_one_message(cli, arguments, message):
    outcome = cli("piquet", *arguments)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err
