"""Pickles name only public modules, and those of the first release still load."""

import pickle
import pickletools
import random
import re
import zipfile
from pathlib import Path

import pytest

import cardsolve
from cardsolve import piquet, truc

# Written by commit 0f006f7, one object to a member.
SAMPLE = Path(__file__).parent / "samples" / "pickles-0f006f7.zip"
NAMES = zipfile.ZipFile(SAMPLE).namelist()
TOY = truc.Rules(2, 3, 2)


def old(name):
    if "openspiel" in name:
        pytest.importorskip("pyspiel")
    with zipfile.ZipFile(SAMPLE) as archive:
        return pickle.loads(archive.read(name))


@pytest.mark.parametrize("name", [name for name in NAMES if "openspiel" not in name])
def test_an_old_pickle_loads_and_is_pickled_again_with_no_private_path(name):
    loaded = old(name)
    again = pickle.dumps(loaded)
    texts = [text for _, text, _ in pickletools.genops(again) if isinstance(text, str)]
    assert not [text for text in texts if re.match(r"cardsolve[\w.]*\._", text)]
    if name not in ("truc bot", "piquet bot"):
        assert str(pickle.loads(again)) == str(loaded)


def test_old_states_of_play_go_on():
    state = truc.Round.of(("7 7 8", "7 8 8"), (0, 1), TOY).after("8").after("raise")
    assert (old("round"), old("truc view")) == (state, state.view())
    assert old("round").after("concede").winner == 1
    assert (old("game"), old("rubber")) == (truc.Game(TOY, (1, 0), 0), truc.Rubber(TOY, (1, 0)))
    deal = old("deal")
    assert (deal.view(), deal.count) == (old("piquet view"), old("count"))
    assert piquet.Deal.from_json(deal.to_json()) == deal
    assert old("piquet bot")(deal.view()) in deal.actions()
    assert old("partie").standing == (20, 10, 3)


@pytest.mark.parametrize("name", ["fresh solution", "used solution", "used solution, protocol 0"])
def test_an_old_solution_still_advises(name, tmp_path):
    advice = old("truc advice")
    assert old(name).advise("7 7 8", "8 raise") == advice
    assert advice.sample(random.Random(0)) == old("truc bot")(old("truc view"))
    old(name).save(tmp_path / "round.zip")
    assert cardsolve.load(tmp_path / "round.zip").advise("7 7 8", "8 raise") == advice


def test_old_results_and_functions_keep_their_contents():
    assert (old("function"), old("piquet function")) == (truc.advise, piquet.advise_discard)
    averaged = piquet.advise(old("piquet view"), method="averaging")
    assert old("piquet advice").options == averaged.options
    assert old("kuhn").policy()[1]["2b"] == {0: 0, 1: 1}
    assert old("exploit").locks == {}
    for score, chance in truc.odds(rules=TOY).scores.items():
        assert old("odds").scores[score] == pytest.approx(chance)


def test_old_openspiel_objects_load():
    assert str(old("openspiel le_truc")) == str(truc.openspiel_game((0, 1), rules=TOY))
    assert old("openspiel piquet").num_players() == 2
    assert "non-dealer [7 7 8]" in str(old("openspiel state"))


def test_old_pickles_load_in_a_process_that_has_imported_nothing(python):
    program = f"""import pickle, zipfile
archive = zipfile.ZipFile({str(SAMPLE)!r})
for name in "truc advice", "round", "deal":
    print(type(pickle.loads(archive.read(name))).__name__)
"""
    assert python("-c", program).out.split() == ["Advice", "Round", "Deal"]
