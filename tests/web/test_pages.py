"""The study table in real Chromium, as a person uses it on a desktop and on a phone.

With SCREENSHOTS set to a folder, each `look` saves a picture there in both themes.
"""

import os
import re
import shutil
import subprocess
import time
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect
from serving import against_the_rule_player

from cardsolve import piquet, truc

pytestmark = pytest.mark.slow

PATIENCE = 180_000  # Milliseconds. A first solve may compile.
expect.set_options(timeout=PATIENCE)
SIZES = {"desktop": {"width": 1280, "height": 800}, "phone": {"width": 390, "height": 844}}
AXE = "axe-core@4.14.1"
EXAMPLES = Path(__file__).parents[2] / "examples"
HAND = "AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C"
PRESSABLE = "#board [data-action], #board .main"


@pytest.fixture(scope="module", params=SIZES)
def tab(request, browser, server):
    """One for all the tests at a size, since a new one is dear."""
    options = {"reduced_motion": "reduce", "permissions": ["clipboard-read", "clipboard-write"]}
    context = browser.new_context(viewport=SIZES[request.param], base_url=server.url, **options)
    page = context.new_page()
    page.faults = faults = []
    page.set_default_timeout(PATIENCE)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
    page.on("request", lambda sent: server.url in sent.url or faults.append(sent.url))
    yield page
    context.close()


@pytest.fixture
def page(tab):
    yield tab
    tab.evaluate("localStorage.clear(), sessionStorage.clear()")
    faults, tab.faults[:] = [*tab.faults], []
    assert not faults


@pytest.fixture(scope="module")
def axe(tmp_path_factory):
    if not (npm := shutil.which("npm")):
        pytest.skip("needs npm, to fetch axe-core")
    folder = tmp_path_factory.mktemp("axe")
    subprocess.run([npm, "install", "--silent", "--no-audit", "--prefix", folder, AXE], check=True)
    return (folder / "node_modules/axe-core/axe.min.js").read_text("utf-8")


def look(page, name, *on_one_screen):
    """The page must fit its width, and some of its parts must be in sight without scrolling."""
    size = page.viewport_size
    if folder := os.environ.get("SCREENSHOTS"):
        for theme in "dark", "light":
            page.emulate_media(color_scheme=theme)
            page.screenshot(path=Path(folder, f"{name}-{size['width']}-{theme}.png"))
    assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
    for part in on_one_screen:
        bottom = "part => part.getBoundingClientRect().bottom + scrollY"
        assert page.locator(part).first.evaluate(bottom) <= size["height"], part


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def says(page, part, words):
    expect(page.locator(part)).to_contain_text(words)


def choose(page, *actions):
    """Press some actions on the board, each once the last is drawn."""
    for action in actions:
        pressed = page.locator(f"#board [data-action='{action}']").first.element_handle()
        pressed.click()
        pressed.wait_for_element_state("hidden")


def field(page, name):
    return parse_qs(urlsplit(page.evaluate("location.href")).query).get(name, [""])[0]


def near_hand(page):
    return [card.get_attribute("data-face") for card in page.locator(".hand.near .card").all()]


# Exploring.


def test_the_explorer_shows_the_librarys_advice_and_follows_its_address(page):
    page.goto("/truc?hand=K+K+Q")
    page.get_by_label("You are").select_option("dealer")
    page.get_by_label("Your points").select_option("8")
    page.get_by_label("His points").select_option("10")
    says(page, ".plate.far", "10 of 12")
    says(page, "#advice[aria-busy=false]", "What he does next")
    look(page, "explore-his-turn", "#advice .options")
    choose(page, "K")
    press(page, "Change hand")
    for rank in "nine", "seven", "ace":
        page.get_by_role("dialog").get_by_role("button", name=rank).click()
    look(page, "explore-picker")
    press(page, "Done")  # The line is kept.
    says(page, "#advice", "Mix: mon reste 82%, play the ace 18%.")
    says(page, "#advice tr:has-text('Play the seven')", "38.94%")
    says(page, ".chance", "46.1%")
    says(page, "#board [data-action=A] .badge", "18%")
    hand, chance = next(iter(truc.explain("7 A 9", "K", me=8, opponent=10).opponent.items()))
    says(page, "#range", f"{hand.replace('T', '10')} {chance:.1%}")
    expect(page.locator("#grid button")).to_have_count(120)
    look(page, "explore", ".hand.near", ".news", "#advice .options")

    choose(page, "A", "9")
    page.keyboard.press("ArrowLeft")
    page.reload()
    says(page, "#moves [aria-current=true]", "You: A")
    press(page, "Copy link")
    says(page, "#status", "copied")
    assert page.evaluate("navigator.clipboard.readText()") == page.evaluate("location.href")
    page.locator("#moves .far").first.click()
    page.locator("#grid:not([inert]) button", has_text="7 A Q").click()  # It has no nine to lead.
    says(page, "#status", "The line is cut after 2 moves")
    assert (field(page, "hand"), field(page, "history")) == ("7 A Q", "K A")
    page.go_back()
    says(page, "#moves", "9")


def test_a_redeal_gives_a_new_hand_and_a_slip_says_what_is_assumed(page):
    page.goto("/truc?hand=9+9+9&me=10&opponent=8")
    says(page, "#range", "if he plays well")
    choose(page, "propose", "agree")
    new = field(page, "hand")
    assert field(page, "thrown") == "9 9 9" and [card[0] for card in near_hand(page)] == new.split()
    page.reload()
    says(page, ".news", "agrees")
    assert field(page, "hand") == new
    page.keyboard.press("Home")
    assert [card[0] for card in near_hand(page)] == ["9"] * 3

    as_dealer = "/truc?hand=K+K+Q&seat=dealer&me=8&opponent=10&history="
    page.goto(f"{as_dealer}propose+refuse+K")
    says(page, "#range", "assumes that he does so with any hand")
    page.goto(f"{as_dealer}7+Q+7&at=2")
    says(page, "#range[aria-busy=false]", "holds each card")
    page.keyboard.press("End")
    says(page, "#range", "It assumes that he may hold anything")
    assert "plays well" not in page.inner_text("#range")


def test_a_wait_shows_its_progress_and_an_error_is_text_in_sight(page):
    page.goto("/truc?doubling=true&non_dealer_wins_ties=true")
    expect(page.locator("#advice-status progress")).to_be_visible()
    look(page, "explore-waiting", "#advice-status")
    page.goto("/truc?hand=<img/src=x>")
    says(page, "#status .error", "'<img/src=x>' in the hand is not a card")
    look(page, "explore-error", "#status")
    page.get_by_role("link", name="Start afresh").click()
    expect(page.locator("#grid button")).to_have_count(120)


def test_piquet_prices_a_discard_follows_its_address_and_stays_still(page):
    page.goto(f"/piquet?hand={HAND.replace('7C', '8C')}")
    press(page, "Change hand")
    picker = page.get_by_role("dialog")
    seven = picker.get_by_role("button", name="seven of clubs")
    place = seven.bounding_box()
    seven.click()
    says(page, "dialog", "You have 12. Press one to put it back.")
    assert seven.bounding_box() == place
    look(page, "piquet-picker", "dialog")
    picker.get_by_role("button", name="eight of clubs").click()
    seven.click()
    press(page, "Done")
    says(page, ".headline", re.compile("Throw 9♥.? 7♥.? J♦.? 8♦.? 7♣"))
    for card in "seven of spades", "seven of clubs", "eight of spades", "seven of hearts":
        page.get_by_role("button", name=card).click()
    page.reload()
    says(page, "#verdict", "a blunder, which costs")
    look(page, "piquet", ".hand.near", "#verdict", ".headline")

    page.get_by_label("You are").select_option("younger")  # He may not throw four.
    says(page, ".prompt", "Mark up to 3 cards")
    says(page, "#advice[aria-busy=false] .headline", "Throw")
    expect(page.locator("#board .main")).to_be_disabled()
    page.get_by_role("button", name="Keep them all").click()
    says(page, "#verdict", "Throw nothing: a blunder")
    page.get_by_label("Playing for").select_option("1")
    says(page, "#advice", "Your chances in the partie")
    page.go_back()
    page.go_back()
    expect(page.get_by_label("You are")).to_have_value("elder")
    expect(page.get_by_label("Elder took")).to_be_hidden()
    expect(page.get_by_label("Your total")).to_be_hidden()
    press(page, "Throw 4 cards")
    says(page, "#moves", "You draw")


# Playing.


def start(page, server, game, seed, *choices):
    """Deal from the lobby, and give the game's file."""
    page.goto(f"/play?seed={seed}")
    for name in game, *choices:
        page.get_by_role("radio", name=name).check()
    press(page, "Deal")
    page.locator(PRESSABLE).first.wait_for()
    return server.games / f"{field(page, 'game')}.txt"


def play_to_the_end(page, *liked):
    """Press the first of some actions that is offered, or else the first thing that can be."""
    while True:
        page.locator(PRESSABLE).first.wait_for()
        if page.get_by_role("link", name="Review my play").count():
            return
        drawn = page.locator(".hand.far").element_handle()
        if page.get_by_role("button", name="Throw marked").count():
            page.locator(".hand.near button").last.click()
        favoured = (page.locator(f"#board [data-action='{action}']") for action in liked)
        next(filter(lambda each: each.count(), favoured), page.locator(PRESSABLE)).first.click()
        drawn.wait_for_element_state("hidden")


def click_twice(page, target, meanwhile):
    """A double click, whose second half comes only when the next screen is there."""
    target.hover()
    page.mouse.down()
    page.mouse.up()
    meanwhile.wait_for()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


def enter_twice(page, target, meanwhile):
    """The same for Enter. The keys bear their own times, so a slow machine cannot part them."""
    browser, now = page.context.new_cdp_session(page), time.time()
    key = {"key": "Enter", "windowsVirtualKeyCode": 13, "text": "\r"}
    target.focus()
    page.keyboard.press("Shift")  # The gesture before this one is over.
    for delay in 0, 0.2:
        for kind in "keyDown", "keyUp":
            browser.send("Input.dispatchKeyEvent", key | {"type": kind, "timestamp": now + delay})
        meanwhile.wait_for()


def test_one_gesture_is_one_action(page, server):
    earlier = {*server.games.glob("*.txt")}
    page.goto("/?seed=7")
    look(page, "home", ".hero .main")
    page.get_by_role("button", name="Deal me a hand").dblclick()
    raising, accepted = page.locator("[data-action=raise]"), page.locator(".speech")
    raising.wait_for()
    (game,) = {*server.games.glob("*.txt")} - earlier

    next_turn = page.locator("#study:has(#moves .far) [data-action]").first
    click_twice(page, page.locator(".hand.near button").first, next_turn)
    expect(page.locator("#moves .near")).to_have_count(1)
    press(page, "Undo")
    expect(page.locator("#moves .near")).to_have_count(0)
    enter_twice(page, raising, page.locator("#board:has(.speech) [data-action]:focus"))
    expect(accepted).to_have_text("Accept")  # Where the bot sits.
    press(page, "Hints")
    says(page, "#board .badge.best", "%")
    look(page, "play-truc", ".hand.near", ".news", "#advice .options")
    assert game.read_text().splitlines()[-2].endswith("| raise accept")

    page.get_by_role("button", name="End the game").dblclick()
    says(page, "dialog", "you cannot go on")
    look(page, "play-end")
    press(page, "Cancel")
    page.reload()
    expect(page.locator(".hand.near button")).to_have_count(3)
    press(page, "End the game")
    press(page, "End it")
    expect(page.get_by_role("link", name="Review my play")).to_be_visible()

    page.goto("/play")
    row = page.locator(".games li").first
    expect(row).to_contain_text(re.compile(r"Le Truc against the casual bot.*20\d\d.*0.0Stopped"))
    look(page, "play-lobby")
    enter_twice(page, row.get_by_role("button", name="Delete"), page.get_by_role("dialog"))
    says(page, "dialog", "cannot be brought back")
    assert game.exists()
    page.get_by_role("dialog").get_by_role("button", name="Delete").dblclick()
    expect(page.locator(f"#kept [data-key={game.stem}]")).to_have_count(0)
    assert {*server.games.glob("*.txt")} == earlier


def test_a_whole_game_of_le_truc_and_its_review(page, server):
    game = start(page, server, "Le Truc", 7, "Strong")
    choose(page, "A", "K")
    page.reload()
    play_to_the_end(page, "reste", "accept")
    loser = min(int(each) for each in page.locator(".points b").all_inner_texts())
    says(page, ".banner", re.compile(f"wins? the gameBy 12 points to {loser}."))
    look(page, "play-truc-over", ".banner")

    page.get_by_role("link", name="Review my play").click()
    review = truc.review(game)
    says(page, "#summaries", f"{len(review)} decisions cost {review.loss:.2%} of a game")
    with page.expect_download() as download:
        page.get_by_role("link", name="Save the record").click()
    assert download.value.path().read_text() == game.read_text()
    worst = page.locator(".mistakes li").first
    worst.get_by_role("button").click()
    says(page, "#verdict", f"costs {review[0].loss:.2%}")
    assert [card[0] for card in near_hand(page)] == review[0].hand.split()
    expect(page.locator(".graph circle")).to_have_count(page.locator(".mistakes li").count())
    says(page, "#advice .played", "chosen")
    look(page, "review-truc", ".hand.near", "#verdict")

    worst.get_by_role("link", name="Drill").click()
    choose(page, review[0].action)
    says(page, "#verdict", f"costs {review[0].loss:.2%}")
    page.get_by_role("link", name="Explore").last.click()
    expect(page.locator("#grid [aria-current=true]")).to_have_text(
        review[0].hand.replace("T", "10")
    )


@pytest.mark.parametrize(
    ("name", "ranks", "first_round", "actions"),
    [
        ("Put", 6, "4-4 | *3 2 2 | K Q J |", ["3"]),
        ("Truco Paulista", 5, "11-11 | vira K | *AC AH J | 3 2 K |", ["AC", "down-J"]),
        ("Truco Mineiro", 4, "10-8 | *4C 7H K | 3 2 A |", ["accept", "4C", "down-K"]),
    ],
)
def test_a_relative_is_played_to_its_end_and_reviewed(
    page, server, name, ranks, first_round, actions
):
    """The game starts late and has a short pack, so that its rounds are quick to solve."""
    page.route("**/study/prepare", lambda route: route.abort())  # The round at 0-0 is not wanted.
    game = start(page, server, name, 1, "Expert")
    shortened = re.sub("(?m)^ranks: .*\n|^(?=0-0)", f"ranks: {ranks}\n", game.read_text(), count=1)
    game.write_text(re.sub("(?m)^0-0 .*", first_round, shortened))
    page.unroute("**/study/prepare")
    page.reload()
    press(page, "Hints")
    says(page, f"#board [data-action='{actions[0]}'] .badge", "%")
    says(page, ".centre", "Vira" if "vira" in first_round else "Trick 1")
    for action in actions:
        choose(page, action)
    page.locator("#advice[aria-busy=false] .options").wait_for()
    look(page, f"play-{name}", ".hand.near", ".news", "#advice .options")
    play_to_the_end(page)
    says(page, ".banner", "You win the game")
    page.get_by_role("link", name="Review my play").click()
    says(page, "#summaries", f"cost {truc.review(game).loss:.2%} of a game")


def test_a_partie_of_piquet_is_played_to_its_payment(page, server):
    game = start(page, server, "Piquet", 3, "Beginner", "A partie")
    against_the_rule_player(game)
    game.write_text(game.read_text().replace("deal 1\nscore: 0-0", "deal 6\nscore: 143-57"))
    page.reload()
    expect(page.get_by_role("button", name="Throw marked")).to_be_disabled()
    look(page, "play-piquet", ".hand.near", ".actions")
    play_to_the_end(page)
    (last,) = piquet.read_deals(game)
    partie = piquet.Partie(totals=(57, 143), deals=5).after(last)
    says(page, ".banner", f"By {max(partie.totals)} to {min(partie.totals)}")
    says(page, ".banner", re.compile(f"pays? {abs(partie.payment)}: "))
    says(page, "#score tbody tr:last-child", "Score{1}{0}".format(*partie.totals))
    look(page, "play-piquet-over", ".banner")


# Reviewing and drilling.


def paste(page, record):
    page.get_by_label("Paste or type").fill(record)
    press(page, "Review it")


def test_a_record_is_kept_and_its_faults_are_marked(page):
    record = (EXAMPLES / "piquet-deal.txt").read_text("utf-8")
    page.goto("/review")
    page.get_by_label("Paste or type").fill(record.replace("talon", "<img/src=x>"))
    page.reload()
    press(page, "Review it")
    says(page, "#record-status .error", "line 6")
    says(page, "#lines .faulty", "<img/src=x>: JC QD")
    look(page, "review-error", "#record-status")
    paste(page, record.replace("KC AC, ", ""))
    says(page, "#record-status .error", "is a trick left out before it?")
    paste(page, record.replace("TH 8D, ", ""))
    says(page, "#record-status .notice", "after 11 of the 12 tricks, without 8♦ 10♥")
    says(page, "#lines .faulty", "play: QS TS")

    sheet = (EXAMPLES / "piquet-chouette.txt").read_text("utf-8")
    paste(page, re.sub(r"\bA\b", "<i>Ann<i>", sheet))
    says(page, "#accounts", "<i>Ann<i>")
    assert page.locator("main img, #accounts i").count() == 0


def test_a_record_of_piquet_is_drawn_and_each_player_has_his_own_losses(page):
    page.goto("/review")
    hands = f"elder: {HAND}\nyounger: JS 9S QH JH TH 8H QD TD 9D AC KC JC\n"
    exchange = "talon: TS AH AD 9C KD 7D TC 8C\nelder discards: AS\nyounger discards: 8H 9S 9D\n"
    paste(page, f"players: Ann, KC\n{hands}{exchange}")  # A name may look like a card.
    for summary, name in zip(range(2), ("Ann", "KC"), strict=True):
        says(
            page, f".summary >> nth={summary}", re.compile(f"^{name}1 decision cost [0-9.]+ points")
        )
    ann, kc = map(float, re.findall("decision cost ([0-9.]+)", page.inner_text("#summaries")))
    assert ann > 10 > kc
    press(page, "Change sides")
    says(page, ".plate.near", "KC")
    page.locator(".mistakes li").first.get_by_role("link", name="Explore").click()
    says(page, ".headline", "Throw")
    assert near_hand(page) == HAND.split()
    page.go_back()
    page.locator(".mistakes li").first.get_by_role("link", name="Drill").click()
    page.get_by_role("button", name="ace of spades").click()
    press(page, "Throw 1 card")
    says(page, "#verdict", f"costs {ann:.2f}")

    page.goto("/review")
    all_good = "".join(f"younger {kind}: good\n" for kind in ("point", "sequence", "set"))
    paste(page, f"elder: AS KS QS JS 8S 7S KH 7H KD 7D KC 7C\n{all_good}play:")
    says(page, ".headline", "Any of the four")
    page.reload()
    says(page, "#advice", "Any of the four")
    look(page, "review-piquet", ".hand.near", ".headline")


@pytest.mark.parametrize("kind", ["truc&first=10&second=8", "piquet", "piquet&phase=play"])
def test_the_drill_prices_each_answer_and_keeps_a_total(page, kind):
    page.goto(f"/drill?seed=1&game={kind}")
    costs = []
    for count in 1, 2:
        if kind == "piquet":
            page.locator(".hand.near button").first.click()
        onward = page.get_by_role("button", name="Next position")
        click_twice(page, page.locator(PRESSABLE).last, onward)
        says(page, "#totals", f"of {count} answer")
        cost = re.search(r"which costs ([\d.]+)", page.inner_text("#verdict"))
        costs.append(float(cost[1]) if cost else 0)
        says(page, "#advice", "Action")
        look(page, f"drill-{len(kind)}", ".hand.near", "#verdict", ".headline")
        onward.dblclick()
        expect(onward).to_have_count(0)
    page.reload()
    says(page, "#totals", "of 2 answers")
    total = float(re.search(r"cost of ([\d.]+)", page.inner_text("#totals"))[1])
    assert total == pytest.approx(sum(costs), abs=0.011)


# The other pages, and access.


def test_the_odds_and_the_sheet_are_pages(page):
    page.goto("/truc/odds")
    cell = page.locator(".odds").last.locator("tr").nth(1 + 8).locator("a").nth(10)
    expect(cell).to_have_text(f"{100 - 100 * truc.win_chance((10, 8)):.0f}")
    look(page, "odds")
    cell.click()
    says(page, ".plate.near", "8 of 12You dealer")
    page.goto("/truc/sheet?first=10&second=10")
    expect(page.locator("#sheet tbody tr")).to_have_count(2 * 120)
    look(page, "sheet")
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4"))) == 1


def tab_to(page, words):
    for _ in range(60):
        page.keyboard.press("Tab")
        name = page.evaluate("(it => it.ariaLabel ?? it.textContent)(document.activeElement)")
        if name.startswith(words):
            return page.keyboard.press("Enter")
    raise AssertionError(f"Tab never comes to {words!r}")


def test_the_keyboard_alone_plays_and_axe_finds_nothing_serious(page, axe):
    """The desktop is checked in the light theme, and the phone in the dark."""

    def check(ready):
        page.locator(ready).first.wait_for()
        page.evaluate(axe)
        faults = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        serious = [each for each in faults if each["impact"] in ("serious", "critical")]
        assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []

    page.emulate_media(color_scheme="dark" if page.viewport_size == SIZES["phone"] else "light")
    page.goto("/?seed=7")
    check(".spread svg")
    tab_to(page, "Play")
    check("#lobby:not([hidden])")
    page.goto("/?seed=7")
    tab_to(page, "Deal me a hand")
    page.locator(PRESSABLE).first.wait_for()
    tab_to(page, "Mon reste")
    expect(page.locator(PRESSABLE).first).to_be_focused()  # Once the bot has answered.
    tab_to(page, "End the game")
    tab_to(page, "End it")
    expect(page.get_by_role("link", name="Review my play")).to_be_focused()
    page.keyboard.press("Shift")  # Any other key tells a second Enter from a double one.
    page.keyboard.press("Enter")
    page.get_by_text("in all").wait_for()
    page.goto("/review")
    tab_to(page, "Le Truc")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    check("#summaries:has-text('in all') .mistakes li")
    page.goto(f"/piquet?hand={HAND}")
    page.locator(".headline").wait_for()
    tab_to(page, "7")  # The seven of spades.
    check(".verdict")
    page.goto("/truc?hand=7+A+9&me=10&opponent=8&history=9+K+Q")
    check("#grid button")
    page.goto("/piquet/rules")
    check(".ranking svg")
    look(page, "rules")
    page.emulate_media(color_scheme="light")
