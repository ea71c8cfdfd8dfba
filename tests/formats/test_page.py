"""Piquet's report, in real headless Chromium."""

import pytest

from cardsolve import piquet


@pytest.mark.parametrize("width", [360, pytest.param(1200, marks=pytest.mark.slow)])
def test_the_piquet_page_loads_nothing_and_fits(browser, cli, tmp_path, width):
    assert cli("piquet", "report", "--out", tmp_path / "piquet.html").status == 0
    page, requests = browser.new_page(viewport={"width": width, "height": 800}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "piquet.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator("#wins td").count() == page.locator("#payments td").count() == 144
    assert "Younger pays these points to Elder" in page.inner_text("#payments")
    short = [float(text[:-1]) for text in page.locator("#short td:nth-child(2)").all_inner_texts()]
    assert short == sorted(short, reverse=True) and short[0] > 80 and short[-1] < 5
    elder_on_70 = page.locator("#rubiconed-elder tr").nth(2 + 3).locator("td").all_inner_texts()
    # Against 50 he is seldom behind. Against 100 or more, to be short is to be rubiconed.
    assert (round(short[6]), elder_on_70[1], elder_on_70[6]) == (56, "12", "56")

    found = piquet.look_up("AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C")
    for trait, value in found.traits.items():
        page.locator(f"#traits [name={trait}]").select_option(value)
    plan = page.locator("#plans tbody tr:visible td:nth-child(2) div").first.inner_text()
    assert page.locator("#plans tbody tr:visible").count() == 1
    assert plan.startswith(f"{found.plans[0].keep}, takes\xa0{found.plans[0].take}")
    assert page.locator("#sinking tr").count() == 1 + 21
    assert page.locator("#crib li").first.inner_text() == piquet.crib().elder[0]
    assert page.locator("#scores i[title^=Elder]").nth(2).bounding_box()["width"] > width / 5
    assert len(requests) == 1


def test_piquet_figures():
    figures = piquet.figures()
    assert list(figures) == ["scores", "plans", "rubicon"]
    assert sum(bar.get_height() for bar in figures["scores"].axes[0].patches) == pytest.approx(200)
