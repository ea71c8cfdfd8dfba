"""The report, in real headless Chromium."""

import os
import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from cardsolve import piquet, truc
from cardsolve.truc._export.page import sheet_page


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not path:
        pytest.skip("needs Chromium on the path, or in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    truc.report(truc.solution_at((0, 0)), path)
    return path.as_uri()


@pytest.mark.slow
@pytest.mark.parametrize("width", [360, 1200])
def test_the_page_loads_nothing_fits_and_explores(browser, report, width):
    page, requests, errors = browser.new_page(viewport={"width": width, "height": 800}), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(report)
    assert page.locator(".odds td").count() == 144
    assert page.locator("#opening .grid > div").count() == 120
    assert page.evaluate("document.documentElement.scrollWidth") <= width

    page.get_by_role("button", name="K ·").click()
    assert "After K" in page.inner_text("#where")
    advice = truc.advise("7 A 9", "K")
    shown = page.locator("#hands > div", has_text="7 A 9").inner_text()
    assert f"{advice.best} {advice.probabilities[advice.best]:.0%}" in shown
    page.get_by_role("button", name="raise ·").click()
    assert page.locator("#hands > div").count() == 36
    page.get_by_role("button", name="Back").click()
    assert "the dealer acts" in page.inner_text("#where")
    assert (requests, errors) == ([report], [])


@pytest.mark.slow
@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_cheat_sheet_prints_on_one_page(browser, paper):
    page = browser.new_page()
    page.set_content(sheet_page(truc.cheat_sheet(truc.solution_at((0, 0)))))
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 718, "height": 1000})  # A4, less the margins.
    assert page.evaluate("document.documentElement.scrollWidth") <= 718


@pytest.mark.parametrize("width", [360, 1200])
def test_the_piquet_page_loads_nothing_and_fits(browser, cli, tmp_path, width):
    assert cli("piquet", "report", "--out", tmp_path / "piquet.html").status == 0
    page, requests = browser.new_page(viewport={"width": width, "height": 800}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "piquet.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator("#rubicon td").count() == 144
    assert page.locator("#sinking tr").count() == 1 + 21
    assert page.locator("#crib li").first.inner_text() == piquet.crib().elder[0]
    assert page.locator("#scores i[title^=Elder]").nth(2).bounding_box()["width"] > width / 5
    assert len(requests) == 1


def test_piquet_figures():
    figures = piquet.figures()
    assert list(figures) == ["scores", "plans", "rubicon"]
    assert sum(bar.get_height() for bar in figures["scores"].axes[0].patches) == pytest.approx(200)


def test_figures_and_a_round_for_points(tmp_path):
    points = truc.solve_points(rules=truc.Rules(4, 2))
    assert list(truc.figures(points)) == ["opening", "answers", "bluffing"]
    truc.report(points, tmp_path / "points.html")
    assert "Win chance at each score" not in (tmp_path / "points.html").read_text("utf-8")
    figures = truc.figures(truc.solution_at((0, 0)))
    assert len(figures["odds"].axes[0].texts) == 144
    assert len(figures["answers"].axes) == 8
