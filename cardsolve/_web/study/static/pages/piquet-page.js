// Piquet: the best discards from a hand, and answers about a record.
import {address, changed, follow, go, numberIn} from "./address.js";
import {Asker} from "./asking.js";
import {SUITS, cardName, pick, withCards} from "./cards.js";
import {byId, make, redraw} from "./components.js";
import {discardAdvice, piquetAdvice, piquetCount, piquetReview, priceOf} from "./piquet-advice.js";
import {markable} from "./piquet-table.js";
import {heading, paragraph} from "./prose.js";

const HAND_SIZE = 12, RANKS = [..."AKQJT987"];
const PACK = [...SUITS].flatMap(suit => RANKS.map(rank => rank + suit));
const EXAMPLE = `# What Elder knows, after two tricks. T is the ten.
elder: AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C
elder discards: 9H 7H 8D 7C
elder draws: TS AH AD 9C
elder sees: KD
younger takes: 3
younger point: good
younger sequence: good
younger set: good
play: AS 9S, KS 7D
`;

const form = byId("setup"), aboutHand = new Asker(byId("setup-status")), aboutRecord = new Asker(byId("record-status"));
const cardsIn = name => [...new Set((address().get(name) ?? "").toUpperCase().match(/\S+/g))];
const inOrder = cards => PACK.filter(card => cards.includes(card)).join(" ");
const setHand = cards => go({hand: inOrder(cards), compare: ""});

function showPack(hand) {
  const toggle = card => () => {
    if (hand.includes(card)) setHand(hand.filter(each => each !== card));
    else if (hand.length < HAND_SIZE) setHand([...hand, card]);
    else redraw(byId("picked"), make("span", {className: "error"}, "You have twelve cards. Press one to put it back first."));
  };
  redraw(byId("picked"), `Press the twelve cards that you were dealt. You have ${hand.length}.`);
  redraw(byId("pack"), [...SUITS].map(suit => make("div", {className: "cards suit"}, RANKS.map(rank =>
    pick(rank + suit, cardName(rank + suit), {"aria-pressed": hand.includes(rank + suit), onclick: toggle(rank + suit)})))));
}

function showOwn(hand, verdict) {
  const marked = new Set(cardsIn("compare"));
  redraw(byId("own"), heading("Price your own discard"), make("div", {className: "felt"},
    paragraph("Mark the cards that you would throw."),
    markable(hand, marked, () => go({compare: inOrder([...marked])})),
    make("p", {className: "prompt", "aria-live": "polite"}, verdict)));
}

function question(hand) {
  const asked = {hand, seat: address().get("seat") ?? "elder"};
  if (asked.seat === "younger") asked.elder_took = numberIn("elder_took", 5);
  if (cardsIn("compare").length) asked.compare = cardsIn("compare");
  if (!address().has("deals_left")) return asked;
  return {...asked, deals_left: numberIn("deals_left"), me: numberIn("me", 0), opponent: numberIn("opponent", 0)};
}

async function show() {
  const hand = cardsIn("hand"), known = hand.filter(card => PACK.includes(card));
  form.elements.elder_took.closest("label").hidden = form.elements.seat.value !== "younger";
  byId("totals").hidden = !address().has("deals_left");
  showPack(known);
  aboutHand.clear();
  redraw(byId("discards"));
  if (known.length === hand.length && hand.length < HAND_SIZE) return redraw(byId("own"));
  showOwn(known, "");
  const advice = await aboutHand.ask("/api/piquet/discard", question(hand), {waiting: "Trying every discard"});
  if (!advice) return;
  redraw(byId("discards"), discardAdvice(advice));
  showOwn(known, advice.compared && priceOf(advice));
}

async function askAboutRecord(event) {
  event.preventDefault();
  const views = {
    advise: advice => [paragraph(withCards(advice.description)), make("div", {className: "narrow"}, piquetAdvice(advice))],
    score: piquetCount,
    review: piquetReview,
  };
  const {name} = event.submitter;
  redraw(byId("record-answer"));
  const answer = await aboutRecord.ask(`/api/piquet/${name}`, {record: byId("record").value});
  if (answer) redraw(byId("record-answer"), views[name](answer));
}

form.onchange = event => go(changed(event));
byId("clear").onclick = () => setHand([]);
byId("shuffle").onclick = async () => {
  const dealt = await aboutHand.ask("/api/piquet/deal", {});
  if (dealt) setHand(dealt.position.view.hand);
};
byId("example").onclick = () => {
  const typed = byId("record").value;
  if (typed.trim() && typed !== EXAMPLE) aboutRecord.complain("the example would replace your record, so empty the box first");
  else byId("record").value = EXAMPLE;
};
byId("record-form").onsubmit = askAboutRecord;
follow(form, show);
