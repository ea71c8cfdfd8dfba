"""Pickles name only public modules, and those of every release still load."""

import json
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
# Written by commit 41fc9fa: what each public call gave, and the reprs of its attributes.
LATER_SAMPLE = SAMPLE.with_name("pickles-41fc9fa.zip")
ATTRIBUTES = json.loads(zipfile.ZipFile(LATER_SAMPLE).read("attributes.json"))
TOY = truc.Rules(2, 3, 2)


def old(name, sample=SAMPLE):
    if "openspiel" in name:
        pytest.importorskip("pyspiel")
    with zipfile.ZipFile(sample) as archive:
        return pickle.loads(archive.read(name))


def later(name):
    return old(name, LATER_SAMPLE)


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


@pytest.mark.parametrize("name", ATTRIBUTES)
def test_a_pickle_of_41fc9fa_has_the_attributes_that_it_had(name):
    loaded = pickle.loads(pickle.dumps(later(name)))
    assert type(loaded) is type(later(name))
    assert {key: repr(getattr(loaded, key)) for key in ATTRIBUTES[name]} == ATTRIBUTES[name]


@pytest.mark.parametrize("form", ["piquet", "au cent", "normand", "voleur"])
@pytest.mark.parametrize("steps", [3, 15])
def test_a_deal_of_41fc9fa_goes_on_as_a_new_one_does(form, steps):
    deal = later(f"{form} deal after {steps}")
    new = type(deal).from_json(deal.to_json())
    assert (deal, deal.view(), later(f"{form} view after {steps}")) == (new, new.view(), new.view())
    while not new.over:
        deal, new = (each.after(each.actions()[0]) for each in (deal, new))
    assert (deal, deal.count) == (new, new.count)


def test_bots_and_solvers_of_41fc9fa_still_answer():
    view = truc.Round.of(("7 7 8", "7 8 8"), (0, 0), TOY).view()
    for name in "truc.Bot", "truc.player bot", "truc.player casual", "truc.Bot with habits":
        assert later(name)(view) in view.actions
    assert later("truc.exploit, used").solution.advise("7 7 8", "8 raise").best
    view = later("piquet view after 3")
    assert later("piquet.Bot.__call__: its object, used")(view) in view.actions
    view = later("normand view after 15")
    assert later("several.Bot.__call__: its object, used")(view) in view.actions
    ending = later("piquet.Ending.advise: its object, used")
    assert ending.advise("8H 8D", "AS") == later("piquet.Ending.advise")
    assert later("piquet.solve_ending").advise("8H 8D", "AS").best == "8H"
    solved = cardsolve.solve(later("truc.as_game"), iterations=2)
    assert solved.value == pytest.approx(later("cardsolve.solve of a round").value)


@pytest.mark.parametrize("name", [name for name in ATTRIBUTES if "state after" in name])
def test_an_openspiel_state_of_41fc9fa_goes_on_as_a_new_one_does(name):
    state = later(name)
    new = later(name.partition(" state")[0]).new_initial_state()
    for action in state.history():
        new.apply_action(action)
    while not new.is_terminal():
        assert (str(state), state.legal_actions()) == (str(new), new.legal_actions())
        for each in state, new:
            each.apply_action(each.legal_actions()[0])
    assert state.returns() == new.returns()


def test_an_openspiel_policy_of_41fc9fa_still_answers():
    policy = later("openspiel policy")
    state = policy.game.new_initial_state().child(0).child(1)
    assert sum(policy.action_probabilities(state).values()) == pytest.approx(1)


def test_old_pickles_load_in_a_process_that_has_imported_nothing(python):
    program = f"""import pickle, zipfile
archive = zipfile.ZipFile({str(SAMPLE)!r})
for name in "truc advice", "round", "deal":
    print(type(pickle.loads(archive.read(name))).__name__)
"""
    assert python("-c", program).out.split() == ["Advice", "Round", "Deal"]
