"""Piquet's commands, in every form."""

from pathlib import Path

import pytest

from cardsolve import piquet
from cardsolve.piquet import several

ROOT = Path(__file__).parents[2]
EXAMPLES, SAMPLES = ROOT / "examples", ROOT / "tests" / "samples"
SEAT, CHOUETTE = SAMPLES / "piquet-seat-v1.txt", SAMPLES / "piquet-chouette-v1.txt"
FOSTER, VOLEUR_SEAT = EXAMPLES / "voleur-deal.txt", EXAMPLES / "voleur-seat.txt"
HAND = "AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C"
QUICK = "--effort", 0.02, "--threads", 1


def test_discard_prints_the_librarys_advice(cli):
    asked = "piquet", "discard", "--hand", HAND, *QUICK
    found = cli(*asked, "--seat", "younger", "--elder-took", 4, "--json").json
    advice = piquet.advise_discard(HAND, "younger", elder_took=4, effort=0.02)
    assert found["best"] == list(advice.best) == found["options"][0]["discard"]
    assert [(o["value"], o["stderr"]) for o in found["options"]] == [o[1:3] for o in advice.options]
    out = cli(*asked, "--compare", "7s7h", "--score", "70:82", "--deals-left", 2).out
    assert "7S 7H (yours)" in out
    assert "final payment" in out


def test_every_discard_to_compare_is_priced_and_every_card_to_keep_is_kept(cli):
    asked = "piquet", "discard", "--hand", HAND, *QUICK, "--keep", "7C", "--keep", "7H 9H"
    asked += "--compare", "7S", "--compare", "8S", "--compare", "AS KS"
    found = cli(*asked, "--json").json
    assert [each["discard"] for each in found["comparisons"]] == [["7S"], ["8S"], ["AS", "KS"]]
    assert found["compared"] == found["comparisons"][0]
    assert not {"7C", "7H", "9H"} & {*found["best"]}
    assert cli(*asked).out.count("(yours)") == 3


@pytest.mark.parametrize(
    ("form", "library"), [("piquet", piquet), ("normand", several), ("voleur", several)]
)
def test_advise_prints_the_librarys_advice(cli, form, library):
    path = EXAMPLES / f"{form}-seat.txt"
    group = ["piquet"] if form == "piquet" else ["piquet", form]
    advice = library.advise(library.read_view(path), effort=0.02)
    assert cli(*group, "advise", path, *QUICK).out == f"{advice}\n"
    found = cli(*group, "advise", path, *QUICK, "--json").json
    assert found["best"] == advice.best == found["options"][0]["action"]
    assert {option["action"]: option["value"] for option in found["options"]} == advice.values
    if library is several:
        assert found["values"] == advice.values


def test_advise_shows_where_the_cards_lie(cli):
    found = cli("piquet", "advise", SEAT, *QUICK, "--json").json
    assert sum(found["opponent"].values()) == pytest.approx(10)
    assert "100%" in cli("piquet", "advise", SEAT, *QUICK).out


def test_discard_and_advise_say_what_their_values_are(cli):
    flags = "piquet", "discard", "--hand", HAND, "--target", 150, *QUICK
    advice = piquet.advise_discard(
        HAND, rules=piquet.Rules(target=150), standing=(120, 70), effort=0.02
    )
    assert cli(*flags, "--score", "120-70").out == f"{advice}\n"
    assert cli(*flags, "--me", 120, "--opponent", 70).out == f"{advice}\n"
    found = cli("piquet", "advise", SEAT, "--target", 100, *QUICK, "--json").json
    assert (found["unit"], "Each later deal" in found["note"]) == (advice.unit, True)


def test_a_score_can_be_given_either_way(cli):
    advise = "piquet", "normand", "advise", EXAMPLES / "normand-seat.txt", "--effort", 0.1
    own = cli(*advise, "--me", 20, "--opponent", 30, "--opponent", 10).out
    assert own == cli(*advise, "--score", "10-20-30").out != cli(*advise).out


def test_open_gives_every_lead_and_a_line(cli):
    flags = "--leader", "JC KH KS", "--other", "JD JH 7S", "--leader-tricks", 8
    found = cli("piquet", "open", *flags, "--json").json
    assert (found["value"], len(found["values"]), len(found["line"])) == (14, 3, 3)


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


def test_score_keeps_a_chouettes_sheet(cli):
    assert cli("piquet", "score", CHOUETTE).out == f"{piquet.read_sheet(CHOUETTE)}\n"
    found = cli("piquet", "score", CHOUETTE, "--json").json
    assert (found["balances"], found["next"]) == ({"A": 19, "B": -50, "C": 31}, ["C", "B"])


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


def test_a_match_au_cent_is_counted_in_games(cli):
    flags = "--player", "rules", "--against", "random", "--pairs", 2, "--threads", 1
    assert "net wins in 100 games" in cli("piquet", "match", "--target", 100, *flags).out


@pytest.mark.parametrize("form", ["normand", "voleur"])
def test_match_gives_the_librarys_figures(cli, form):
    flags = "--player", "rules", "--against", "random", "--deals", 5
    found = cli("piquet", form, "match", *flags, "--json").json
    assert found["deals"] == 5 and found["lower"] < found["mean"] < found["upper"]
    assert f"gains {found['mean']:.2f} points a deal" in cli("piquet", form, "match", *flags).out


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
        (["discard", "--hand", HAND, "--no-small-cards"], "give a --target too"),
        (["discard", "--hand", HAND, "--target", 100, "--deals-left", 2], "no deals left"),
        (["discard", "--hand", HAND, "--target", 100, "--score", "100-2"], "from 0 to 99"),
        (["play", "--target", 100, "--deals-left", 2], "no deals left"),
        (
            ["play", "--resume", SAMPLES / "piquet-stopped-v1.txt", "--target", 100],
            "Rubicon Piquet, not of Piquet au cent",
        ),
        (["match", "--target", 50], "100, 101 or 150"),
        (["advise", CHOUETTE], "a chouette, not of two-hand"),
        (["review", CHOUETTE], "a chouette, not of two-hand"),
        (["normand", "score", FOSTER], "of Piquet Voleur, not of Piquet Normand"),
        (["score", FOSTER], "of Piquet Voleur, not of two-hand"),
        (["voleur", "advise", EXAMPLES / "piquet-seat.txt"], "Piquet, not of Piquet Voleur"),
        (["voleur", "review", EXAMPLES / "piquet-cent.txt"], "au cent, not of Piquet Voleur"),
        (["voleur", "play", "--resume", SAMPLES / "normand-stopped-v1.txt"], "Normand, not of"),
        (["voleur", "advise", FOSTER], "the deal is over"),
        (["voleur", "advise", VOLEUR_SEAT, "--score", "1-2-3"], "not a number for each of"),
        (["voleur", "advise", VOLEUR_SEAT, "--me", 3], "--opponent once"),
        (["normand", "play", "--seat", "third"], "elder, middle or dealer"),
        (["normand", "match", "--against", "rulez"], "rules"),
    ],
)
def test_bad_input_gets_one_message(cli, arguments, message):
    outcome = cli("piquet", *arguments)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err
