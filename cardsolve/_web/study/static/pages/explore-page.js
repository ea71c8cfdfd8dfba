// The explorer of any game. Its address holds the hand, the line and the place in it.
import { Adviser, verdictOf } from "./advice.js";
import { Asker } from "./asking.js";
import { withCards } from "./cards.js";
import { bar, byId, make, percent, redraw } from "./components.js";
import { address, amend, entryOf, fill, follow, go, linkButton, note } from "./page.js";
import { pickHand } from "./picker.js";
import { stepsOf, Table } from "./table.js";

// The colours of the grid. Those without words here go by the game's own.
const KINDS = {
  highest: "Highest card",
  middle: "Middle card",
  lowest: "Lowest card",
  down: "A card face down",
  raise: null,
  reste: null,
  accept: null,
  concede: null,
};
const { game } = document.body.dataset;
const form = byId("setup");
const [asker, pricer] = [new Asker(byId("status")), new Asker(byId("verdict-status"))];
const table = new Table(arrive);
const adviser = new Adviser(table.board);
let line = null;

/** Go to another position. Whatever was marked or stepped to in the last is dropped. */
const change = (changes) => go({ at: null, compare: null, ...changes });

/** The changes that drop the fields which a control makes meaningless. */
const clearedBy = ({ dataset }) =>
  Object.fromEntries((dataset.clears?.split(" ") ?? []).map((name) => [name, null]));

/** Change the hand that is on the board, which may be one that a redeal will replace. */
function takeHand(changes) {
  const { at, hand, thrown } = address();
  const isThrown = thrown && table.step.frame.steps <= line.history.indexOf("agree");
  change({ at, ...changes, ...(isThrown && { thrown: changes.hand, hand }) });
}

function act(action) {
  const { steps } = table.step.frame;
  if (line.history[steps] === action) table.go(table.at + 1);
  else change({ history: [...line.history.slice(0, steps), action].join(",") });
}

function gridOf(cells) {
  const kinds = new Map(cells.flatMap((cell) => cell.mix).map((each) => [each.kind, each.words]));
  const key = Object.entries(KINDS)
    .filter(([kind]) => kinds.has(kind))
    .map(([kind, words]) =>
      make("span", {}, make("i", { className: kind }), words ?? kinds.get(kind)),
    );
  const buttons = cells.map(({ words, mix, is_rare, is_own, address: changes }) => {
    const said = mix.map((each) => `${each.words} ${percent(each.share, 0)}`).join(", ");
    const properties = {
      className: is_rare ? "rare" : "",
      title: said,
      "aria-label": `${words}: ${said}`,
      "aria-current": is_own,
      "data-key": words,
      onclick: () => takeHand(changes),
    };
    const parts = mix.map((each) => [each.kind, each.share]);
    return make("button", properties, make("span", {}, withCards(words)), bar(parts));
  });
  return [
    make("h2", {}, `What ${table.step.frame.turn ? "he does" : "you would do"} with each hand`),
    note("Press a hand to take it. One in a dashed box seldom comes this way."),
    make("p", { className: "legend" }, key),
    make("div", { className: "hands" }, buttons),
  ];
}

async function arrive({ frame }) {
  const { at = String(table.steps.at(-1).frame.steps), compare } = address();
  const isMarked = compare && frame.marking && at === String(frame.steps);
  amend({ at: table.isAtTheEnd ? null : frame.steps });
  table.board.show(frame, { act });
  if (isMarked) table.board.mark(compare);
  else price(null);
  byId("grid").inert = true;
  const advice = await adviser.show(frame);
  if (table.step.frame !== frame) return;
  byId("grid").inert = false;
  redraw(byId("grid"), advice?.grid.length > 0 && gridOf(advice.grid));
}

/** Say what the marked cards would cost. */
async function price(action) {
  amend({ compare: action });
  pricer.clear();
  redraw(byId("verdict"));
  if (!action) return;
  const question = { ...table.step.frame.question, action };
  const verdict = await pricer.ask("/study/verdict", question, { waiting: "Pricing your choice" });
  if (verdict) redraw(byId("verdict"), verdictOf(verdict));
}

/** Show only the fields that apply: each may name another, and the value that it needs there. */
function showFields() {
  for (const label of form.querySelectorAll("[data-needs]")) {
    const [name, value] = label.dataset.needs.split("=");
    const { value: given } = form.elements[name];
    label.hidden = value ? given !== value : !given;
  }
  form.hidden = "record" in address();
}

async function show() {
  byId("study").hidden = false;
  showFields();
  const remedy = linkButton("Start afresh", `/${game}`);
  const found = await asker.ask(`/study/explore/${game}`, { ...address(), game }, { remedy });
  byId("study").classList.toggle("failed", !found && asker.remarks.length > 0);
  if (!found) return;
  line = found;
  if (line.notice) asker.tell("notice", [line.notice]);
  amend(line.deals[0].address ?? {});
  fill(form);
  const steps = stepsOf(line.deals);
  const at = Number(address().at ?? Infinity);
  table.show(
    steps,
    steps.findLastIndex(({ frame }) => frame.steps <= at),
  );
}

form.onchange = ({ target }) => change({ ...clearedBy(target), ...entryOf(target) });
table.board.onMark = price;
byId("change").onclick = ({ currentTarget: pressed }) =>
  pickHand(line.picker, (hand) => takeHand({ ...clearedBy(pressed), hand }));
byId("copy").onclick = async () => {
  try {
    await navigator.clipboard.writeText(location.href);
    asker.tell("done", ["the link is copied"]);
  } catch {
    asker.tell("notice", ["this browser will not copy it, so take the link from the address bar"]);
  }
};
follow(form, show);
