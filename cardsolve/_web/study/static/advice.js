// Advice and verdicts, for any game.
import { Asker } from "./asking.js";
import { face, withCards } from "./cards.js";
import { bar, byId, make, percent, redraw } from "./components.js";
import { figures, folded, note } from "./page.js";
import { signOf } from "./table.js";

const MOST_ROWS = 7;

export const amount = (cost, unit) => `${cost.toFixed(2)}${unit}`;

export const betterOf = ({ best }) => `Best: ${best[0].toLowerCase()}${best.slice(1)}.`;

/** What an action cost, in a sentence. */
export function verdictOf(verdict) {
  const { words, cost, error, unit, grade } = verdict;
  const price = `${cost.toFixed(2)}${error >= 0.005 ? ` ± ${error.toFixed(2)}` : ""}${unit}`;
  let judged = "that costs nothing.";
  if (grade) judged = `${grade}, which costs ${price}. ${betterOf(verdict)}`;
  else if (cost >= 0.005) judged = `that is about as good as the best, at a cost of ${price}.`;
  const sign = signOf(verdict) || make("b", { className: "sign good" }, "✓");
  return make("p", { className: "verdict" }, sign, " ", withCards(`${words}: ${judged}`));
}

function chanceBar(chance) {
  const words = make("span", {}, "Chance of the game ", make("b", {}, percent(chance)));
  return make("div", { className: "chance" }, words, bar([["won", chance]]));
}

function optionRows(options, { measure, is_discard }, played) {
  const row = ({ action, words, share, value, kind }) =>
    make(
      "tr",
      { className: action === played ? "played" : "" },
      make(
        "th",
        { scope: "row" },
        withCards(words),
        action === played && make("small", {}, " chosen"),
      ),
      !is_discard &&
        make(
          "td",
          { className: "mix" },
          make("span", { className: "often" }, bar([[kind, share]]), percent(share, 0)),
        ),
      measure && make("td", {}, value),
    );
  const titles = ["Action", !is_discard && "How often", measure].filter(Boolean);
  return make(
    "table",
    { className: "figures options" },
    make(
      "thead",
      {},
      make(
        "tr",
        {},
        titles.map((text) => make("th", { scope: "col" }, text)),
      ),
    ),
    make("tbody", {}, options.map(row)),
  );
}

function adviceOf(advice, played) {
  const { headline, options, chance, warning, reasons, method, tables } = advice;
  const isLong = options.length > MOST_ROWS;
  const ranked = isLong ? options.toSorted((a, b) => b.share - a.share) : options;
  const first = ranked.filter(
    (each, at) => !isLong || at < MOST_ROWS - 2 || each.action === played,
  );
  const others = ranked.filter((each) => !first.includes(each));
  return [
    chance !== undefined && chanceBar(chance),
    make("h2", { className: "headline" }, withCards(headline)),
    optionRows(first, advice, played),
    isLong && folded(`${others.length} other choices`, optionRows(others, advice, played)),
    warning && make("p", { className: "notice" }, warning),
    reasons.length > 0 && make("p", {}, reasons.join(" ")),
    tables.map((table) => folded(table.title, figures(table))),
    method.length > 0 && folded("How to read this", note(method.join(" "))),
  ];
}

function rangeOf({ caption, cards, hands }) {
  const cell = ([card, chance]) =>
    make(
      "div",
      { className: chance === null ? "gone" : "" },
      face(card),
      chance === null ? "–" : percent(chance, 0),
    );
  const likely = hands.map(([words, chance]) =>
    make("li", {}, make("b", {}, withCards(words)), " ", percent(chance)),
  );
  return [
    make("h2", {}, "The chance that he holds each card"),
    note(caption),
    make(
      "div",
      { className: "holdings" },
      cards.map((row) => make("div", {}, row.map(cell))),
    ),
    hands.length > 0 && [
      make("h3", {}, "His likeliest hands"),
      make("ul", { className: "tags" }, likely),
    ],
  ];
}

/** Keeps the advice, the range and the board's hints in step with the frame that is shown. */
export class Adviser {
  #asker = new Asker(byId("advice-status"));
  #board;

  constructor(board) {
    this.#board = board;
  }

  clear() {
    this.#asker.clear();
    this.#draw();
  }

  /** Show the advice at a frame, and give it. `played` is the action that was taken there. */
  async show(frame, played = null) {
    if (!frame.question) return this.clear();
    this.#setBusy(true); // The last advice stays, faded, so that the page keeps its shape.
    const advice = await this.#asker.ask("/study/advice", frame.question, { waiting: "Solving" });
    if (advice) {
      this.#draw(adviceOf(advice, played), advice.range && rangeOf(advice.range));
      this.#board.hint(advice);
    } else if (this.#asker.remarks.length) this.#draw();
    return advice;
  }

  #draw(advice, range) {
    redraw(byId("advice"), advice);
    redraw(byId("range"), range);
    this.#setBusy(false);
  }

  #setBusy(isBusy) {
    byId("advice").ariaBusy = byId("range").ariaBusy = isBusy;
  }
}
