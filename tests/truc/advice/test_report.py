"""The report and the cheat sheet, in real headless Chromium."""

import itertools
import json
import random
import re
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

from cardsolve import truc
from cardsolve._formats.templating import COMPONENTS
from cardsolve.truc._export.report import COLOURS, sheet_page


@pytest.fixture(scope="module")
def report(late, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    truc.report(late, path)
    return path.as_uri()


@pytest.mark.slow
@pytest.mark.parametrize("width", [360, 1200])
def test_the_page_loads_nothing_fits_and_explores(browser, report, width):
    page, requests, errors = browser.new_page(viewport={"width": width, "height": 800}), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(report)
    assert page.locator(".odds td").count() == 2 * 144
    dealers = page.locator("#odds .pairs > div", has_text="You are the dealer")
    assert "Your points" in dealers.inner_text() and "opponent's points" in dealers.inner_text()
    own = dealers.locator("tr").nth(2 + 8).locator("td").nth(10).inner_text()
    assert own == f"{100 - 100 * truc.win_chance((10, 8)):.1f}"
    assert page.locator("#opening .grid > div").count() == 120
    assert re.search(r"K: \d+%", page.inner_text("#opening .grid"))
    assert page.evaluate("document.documentElement.scrollWidth") <= width

    page.get_by_role("button", name="K ·").click()
    assert "After K" in page.inner_text("#where")
    advice = truc.advise("7 A 9", "K", me=10, opponent=10)
    shown = page.locator("#hands .grid > div", has_text="7 A 9").inner_text()
    assert f"{advice.best}: {advice.probabilities[advice.best]:.0%}" in shown
    page.get_by_role("button", name="reste ·").click()
    assert 20 < page.locator("#hands .grid > div").count() <= 36
    page.get_by_role("button", name="Back").click()
    assert "the dealer acts" in page.inner_text("#where")
    page.get_by_role("button", name="Back").click()
    for action in "Q", "reste", "accept", "K":
        page.get_by_role("button", name=re.compile(f"^{action} ·")).press("Enter")
        assert page.evaluate("document.activeElement.parentNode.id") == "actions"
    assert re.match("After Q reste accept K .*the dealer acts", page.inner_text("#where"))
    faintest = "cells => Math.min(...cells.map(cell => getComputedStyle(cell).opacity))"
    assert page.locator("#hands .grid > div").evaluate_all(faintest) == 1
    assert (requests, errors) == ([report], [])


@pytest.mark.slow
def test_the_odds_fit_on_a4(browser, report):
    page = browser.new_page(viewport={"width": 718, "height": 1000})  # A4, less the margins.
    page.emulate_media(media="print")
    page.goto(report)
    spare = "tables => tables.map(table => table.parentNode.clientWidth - table.offsetWidth)"
    assert min(page.locator(".odds").evaluate_all(spare)) >= 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 718


@pytest.mark.slow
def test_the_explorer_follows_99_rounds_in_100_to_their_end(report, late):
    text = Path(url2pathname(urlsplit(report).path)).read_text("utf-8")
    lines = json.loads(re.search("const lines = (.*);", text)[1])
    rng, bot, followed = random.Random(0), truc.Bot(late, seed=0), 0
    for _ in range(3000):
        state = truc.Round.shuffled(rng, late.score)
        while not state.over and " ".join(state.history) in lines:
            state = state.after(bot(state.view()))
        followed += state.over
    assert followed / 3000 == pytest.approx(0.99, abs=0.006)
    assert "follows 99% of rounds" in text and "cardsolve serve" in text


def test_each_kind_of_action_has_its_own_grey():
    style = next(path for path in COMPONENTS if path.suffix == ".css").read_text("utf-8")
    greys = []
    for kind, colour in COLOURS.items():
        assert f".{kind.split()[0]} {{ background: {colour}" in style
        red, green, blue = bytes.fromhex(colour[1:])
        greys.append(0.299 * red + 0.587 * green + 0.114 * blue)
    assert min(b - a for a, b in itertools.pairwise(sorted(greys))) > 25


@pytest.fixture(scope="module")
def sheet(love_all):
    return sheet_page(truc.cheat_sheet(love_all))


@pytest.mark.slow
@pytest.mark.parametrize("width", [360, 390])
def test_every_column_of_the_sheet_is_beside_its_hand_on_a_phone(browser, sheet, width):
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.set_content(sheet)
    rights = "cells => cells.map(cell => cell.getBoundingClientRect().right)"
    edges = page.locator("#sheet td").evaluate_all(rights)
    assert (len(edges), max(edges) <= width) == (120 * 13, True)
    assert "Cards rank 7 8 A K Q J T 9" in sheet and "For example" in sheet


@pytest.mark.slow
@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_cheat_sheet_prints_on_one_page(browser, sheet, paper):
    page = browser.new_page()
    page.set_content(sheet)
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 718, "height": 1000})  # A4, less the margins.
    assert page.evaluate("document.documentElement.scrollWidth") <= 718


def test_figures_and_a_round_for_points(tmp_path):
    points = truc.solve_points(rules=truc.Rules(3, 2))
    assert list(truc.figures(points)) == ["opening", "answers", "bluffing"]
    truc.report(points, tmp_path / "points.html")
    assert "Win chance at each score" not in (tmp_path / "points.html").read_text("utf-8")


@pytest.mark.slow
def test_the_figures_of_the_real_game(late):
    figures = truc.figures(late)
    assert len(figures["odds"].axes[1].texts) == 144
    assert len(figures["answers"].axes) == 8
