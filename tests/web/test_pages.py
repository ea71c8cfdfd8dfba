"""Each page in real Chromium, on a desktop and on a phone. SCREENSHOTS names a folder for them."""

import functools
import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from serving import against_the_rule_player

from cardsolve import piquet, truc
from cardsolve._web.study.games import KeptGame

PATIENCE = 180_000  # Milliseconds. A first solve may have to compile.
expect.set_options(timeout=PATIENCE)
DESKTOP, PHONE = ({"width": width, "height": 800} for width in (1200, 360))
HAND = "AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C"
SUITS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
RANKS = dict(
    zip("AKQJT987", ["ace", "king", "queen", "jack", "ten", "nine", "eight", "seven"], strict=True)
)


def name_of(card):
    return f"{RANKS[card[0]]} of {SUITS[card[1]]}"


@pytest.fixture
def page(browser, server):
    context = browser.new_context(viewport=PHONE, base_url=server.url)
    page, faults = context.new_page(), []
    page.set_default_timeout(PATIENCE)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
    page.on("request", lambda sent: server.url in sent.url or faults.append(sent.url))
    yield page
    context.close()
    assert not faults


def look(page, name):
    """The page must fit each width, with no table cut off."""
    cut = "[...document.querySelectorAll('.scroll')].some(box => box.scrollWidth > box.clientWidth)"
    for size in DESKTOP, PHONE:
        page.set_viewport_size(size)
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}-{size['width']}.png"), full_page=True)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
        assert not page.evaluate(cut)


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def follow(page, action):
    expect(page.locator("#hands .grid")).to_be_visible()
    page.locator(f"#table [data-action='{action}']").first.click()


@pytest.mark.slow
def test_the_explorer_follows_a_line_and_its_address_holds_it(page):
    page.goto("/")
    look(page, "home")
    page.get_by_role("link", name="Lay out a hand").click()
    expect(page.locator("#hands .grid")).to_be_visible()
    page.get_by_label("You are the").select_option("dealer")
    page.get_by_label("Your points").select_option("8")
    page.get_by_label("His points").select_option("10")
    press(page, "Change your hand")
    for rank in "nine", "seven", "ace":
        press(page, f"Add the {rank}")
    expect(page.locator("#advice td:first-child").nth(2)).to_have_text("Play the ace")
    look(page, "explorer-his-turn")
    follow(page, "K")
    expect(page.locator("#advice")).to_contain_text("Mix: mon reste 82%, play the ace 18%.")
    expect(page.locator("#advice tr", has_text="Play the seven")).to_contain_text("38.94%")
    expect(page.locator("#hands .grid > div")).to_have_count(120)
    expect(page.locator("#hands .own")).to_contain_text("7 A 9")
    hand, chance = next(iter(truc.explain("7 A 9", "K", me=8, opponent=10).opponent.items()))
    expect(page.locator("#range")).to_contain_text(f"{hand}{chance:.1%}")
    look(page, "explorer")

    for action in "9", "raise", "accept", "9", "A", "7":  # The solution plays no such line.
        follow(page, action)
    expect(page.locator("#table")).to_contain_text("Trick 2: yours")
    page.go_back()
    page.reload()
    expect(page.locator("#table")).to_contain_text(
        "he raises, you accept, he plays the nine, you play the ace."
    )
    follow(page, "7")
    follow(page, "Q")
    expect(page.locator("#table")).to_contain_text("You take the round, for 2 points.")
    look(page, "explorer-end")


def test_the_explorer_works_by_keyboard_and_keeps_the_focus(page):
    page.goto("/truc")
    expect(page.locator("#hands .grid")).to_be_visible()
    for _ in range(20):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.dataset.action") == "raise":
            break
    page.keyboard.press("Enter")
    expect(page.locator("#advice")).to_contain_text("What he does next")
    expect(page.locator("#table [data-action=accept]")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#table")).to_contain_text("The stake is 2 points")


@pytest.mark.slow
def test_a_wait_shows_its_progress_and_an_error_is_text_beside_its_field(page):
    page.goto("/truc?doubling=true&non_dealer_wins_ties=true")
    expect(page.locator("#turn-status progress[value]")).to_be_visible()
    look(page, "explorer-waiting")
    page.goto("/truc?history=<img/src=x>")
    expect(page.locator("#setup-status")).to_contain_text("'<img/src=x>', is not a card")
    look(page, "explorer-error")
    press(page, "Start the round again")
    expect(page.locator("#hands .grid")).to_be_visible()

    page.goto("/piquet")
    page.get_by_label("Paste or type").fill("elder: <img/src=x>")
    press(page, "Count it")
    expect(page.locator("#record-status .error")).to_contain_text("The record, line 1")
    sheet = (Path(__file__).parents[2] / "examples/piquet-chouette.txt").read_text("utf-8")
    page.get_by_label("Paste or type").fill(re.sub(r"\bA\b", "<i>Ann<i>", sheet))
    press(page, "Count it")
    expect(page.locator("#record-answer")).to_contain_text("<i>Ann<i>")
    assert page.locator("main img, #record-answer i").count() == 0


@pytest.mark.slow
def test_piquet_gives_discards_a_price_and_answers_on_a_record(page):
    page.goto("/piquet")
    for card in HAND.split():
        page.locator("#pack").get_by_role("button", name=name_of(card)).click()
    shown = page.locator("#discards .cards svg")
    expect(shown).to_have_count(5)
    advice = piquet.advise_discard(HAND, compare="7S 7C")
    assert [each.get_attribute("aria-label") for each in shown.all()] == [
        *map(name_of, advice.best)
    ]
    for card in "7S", "7C":
        page.locator("#own").get_by_role("button", name=name_of(card)).click()
    page.reload()
    expect(page.locator("#own")).to_contain_text(f"That costs {advice.compared.loss:.1f} ±")
    page.get_by_text("How often each discard scores").click()
    look(page, "piquet")
    page.get_by_label("Playing for").select_option("1")
    expect(page.locator("#discards")).to_contain_text("Your chances in the partie")

    press(page, "Show an example")
    for button, words in [
        ("Advise the next step", "The chance that he holds each card"),
        ("Count it", "point of 6"),
        ("Review it", "decisions cost"),
    ]:
        press(page, button)
        expect(page.locator("#record-answer")).to_contain_text(words)
        look(page, f"piquet-{button.split()[0].lower()}")


def start(page, kind, seed, level="strong"):
    page.goto(f"/play?seed={seed}")
    page.get_by_label("Game", exact=True).select_option(kind)
    page.get_by_label("The bot's level").select_option(level)
    press(page, "Deal")


def turns(page):
    """Each time that the user is to act, until the game is over."""
    while True:
        expect(page.locator("#table button:enabled, #tools .main").first).to_be_visible()
        if page.locator("#tools .main").count():
            return
        felt = page.locator("#table .felt").element_handle()
        yield page.locator("#table")
        felt.wait_for_element_state("hidden")


def review_and_download(page, name):
    press(page, "Review my play")
    expect(page.locator("#review")).to_contain_text("in all")
    look(page, name)
    with page.expect_download() as download:
        press(page, "Download the record")
    return download.value.path()


@pytest.mark.slow
def test_a_whole_game_of_le_truc(page):
    start(page, "truc", 7)
    press(page, "Hint")
    expect(page.locator("#hint")).to_contain_text("Your chance of the game")
    look(page, "play-truc")
    before = page.inner_text("#table")
    page.reload()
    expect(page.locator("#table")).to_have_text(before, use_inner_text=True)
    for table in turns(page):
        # After a first round of cards, staking the game keeps the rounds to be solved few.
        reste = table.locator("[data-action=reste]")
        is_bold = reste.count() and "Round 1." not in page.inner_text("#news")
        (reste if is_bold else table.get_by_role("button").first).click()
    expect(page.locator("#news")).to_contain_text(re.compile("wins? the game"))
    review = truc.review(review_and_download(page, "play-truc-review"))
    expect(page.locator("#review")).to_contain_text(f"cost {review.loss:.2%} of a game")


def take_a_turn_of_piquet(table):
    if "to throw" in table.inner_text():
        table.locator(".pick").last.click()
    main = table.locator(".main")
    (main if main.count() else table.locator("button:enabled").first).click()


@pytest.mark.slow
def test_a_partie_of_piquet_is_played_to_its_payment(page, server):
    earlier = set(server.games.glob("*.txt"))
    start(page, "partie", 3, "beginner")
    next(turns(page))
    (game,) = set(server.games.glob("*.txt")) - earlier
    against_the_rule_player(game)
    kept = KeptGame(game)
    while len(kept._table.now.deals) < 6:  # The browser plays only the last deal.
        kept._table.take(kept._table.bot_action())
    kept.play_on()
    page.reload()
    for table in turns(page):
        take_a_turn_of_piquet(table)
    with page.expect_download() as download:
        press(page, "Download the record")
    partie = functools.reduce(
        piquet.Partie.after, piquet.read_deals(download.value.path()), piquet.Partie()
    )
    expect(page.locator("#news")).to_contain_text(f"by {abs(partie.payment)}")


@pytest.mark.slow
def test_a_whole_deal_of_piquet(page):
    start(page, "deal", 7)
    for number, table in enumerate(turns(page)):
        if number in (0, 1, 9):
            press(page, "Hint")
            expect(page.locator("#hint")).to_contain_text("The best play")
            look(page, f"play-piquet-{number}")
        take_a_turn_of_piquet(table)
    (deal,) = piquet.read_deals(review_and_download(page, "play-piquet-review"))
    expect(page.locator("#news")).to_contain_text(f"you count {deal.count.elder} as Elder")
    page.get_by_role("link", name="New game").click()
    expect(page.locator("#kept tbody tr").first).to_contain_text("Piquet")
    look(page, "play-lobby")


@pytest.mark.parametrize(
    "kind", ["truc", *(pytest.param(k, marks=pytest.mark.slow) for k in ("discards", "cards"))]
)
def test_the_drill_prices_each_answer_and_keeps_a_total(page, kind):
    page.goto(f"/drill?seed=1&kind={kind}")
    costs = []
    for count in 1, 2:
        page.locator("#table button:enabled").first.click()
        if kind == "discards":
            press(page, "Throw 1 card")
        expect(page.locator("#total")).to_contain_text(f"{count} answer")
        cost = re.search(r"costs ([\d.]+|nothing)", page.inner_text("#verdict"))[1]
        costs.append(0 if cost == "nothing" else float(cost))
        look(page, f"drill-{kind}")
        page.keyboard.press("Enter")
    page.reload()
    expect(page.locator("#total")).to_contain_text("2 answers")
    total = float(re.search(r"cost ([\d.]+)", page.inner_text("#total"))[1])
    assert total == pytest.approx(sum(costs), abs=0.011)
