// The board with its move list, its score sheet and the keys that step through them.
import { Board, NEAR } from "./board.js";
import { withCards } from "./cards.js";
import { byId, make, redraw } from "./components.js";
import { figures, note, query } from "./page.js";

const SIGNS = { "an inaccuracy": "?!", "a mistake": "?", "a blunder": "??" };
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" };

/** Every frame of some deals in order, each with its deal. */
export const stepsOf = (deals) =>
  deals.flatMap((deal) => deal.frames.map((frame) => ({ deal, frame })));

/** The URL of a step in a page that takes an explorer's address, if it has one. */
export const linkTo = (path, { deal, frame }, more = {}) =>
  deal.address && path + query({ ...more, ...deal.address, at: frame.steps });

/** The sign for a verdict, as a chess book has it. */
export const signOf = ({ grade }) =>
  grade && make("b", { className: `sign ${grade.split(" ")[1]}`, title: grade }, SIGNS[grade]);

/** The frames of a line that are known so far, and the one that is on the board. */
export class Table {
  board = new Board(byId("board"));
  steps = [];
  at = 0;
  #arrive;

  /** `arrive` is called with each step that is come to, and is to show it on the board. */
  constructor(arrive) {
    this.#arrive = arrive;
    const targets = {
      first: () => 0,
      back: () => this.at - 1,
      next: () => this.at + 1,
      last: () => this.steps.length - 1,
    };
    for (const [id, target] of Object.entries(targets)) byId(id).onclick = () => this.go(target());
    addEventListener("keydown", (event) => {
      const isTaken = event.altKey || event.ctrlKey || event.metaKey || byId("study").hidden;
      if (!KEYS[event.key] || isTaken || event.target.closest("input, select, textarea, dialog")) {
        return;
      }
      event.preventDefault();
      this.go(targets[KEYS[event.key]]());
    });
  }

  get step() {
    return this.steps[this.at];
  }

  get isAtTheEnd() {
    return this.at === this.steps.length - 1;
  }

  /** Take new steps, and show one: by default the last. */
  show(steps, at = steps.length - 1) {
    byId("study").hidden = false;
    [this.steps, this.at] = [steps, Math.max(0, Math.min(at, steps.length - 1))];
    byId("first").ariaDisabled = byId("back").ariaDisabled = this.at === 0;
    byId("next").ariaDisabled = byId("last").ariaDisabled = this.isAtTheEnd;
    this.listMoves();
    this.#showScore();
    this.#arrive(this.step);
  }

  go(at) {
    if (at !== this.at && this.steps[at]) this.show(this.steps, at);
  }

  /** Draw the move list. A move whose step has the `verdict` on it gets a sign. */
  listMoves() {
    const parts = [];
    let row = null;
    this.steps.forEach(({ deal, frame }, at) => {
      const { move, result } = frame;
      if (!move) {
        parts.push(this.#entry(at, "heading", deal.title));
        row = null;
      } else {
        if (row?.dataset.phase !== move.phase) {
          row = make("div", { className: "moves-row", "data-phase": move.phase });
          parts.push(row);
        }
        const { verdict } = this.steps[at - 1];
        const mover = make("span", { className: "unseen" }, `${frame.players[move.side].name}: `);
        const words = [mover, withCards(move.words), verdict && signOf(verdict)];
        row.append(this.#entry(at, move.side === NEAR ? "near" : "far", words));
        if (move.notes.length) row.append(note(withCards(move.notes.join(" "))));
      }
      if (result) parts.push(make("p", { className: "outcome" }, `${result.title}.`));
    });
    const box = byId("moves");
    redraw(box, parts);
    const current = box.querySelector("[aria-current=true]");
    if (box.contains(document.activeElement)) current.focus({ preventScroll: true });
    const below = current.getBoundingClientRect().top - box.getBoundingClientRect().top;
    box.scrollTop += this.isAtTheEnd ? box.scrollHeight : below - box.clientHeight / 2;
  }

  /** Tab comes only to the current entry, and the arrow keys go on from there. */
  #entry(at, className, words) {
    const isCurrent = at === this.at;
    const state = { "aria-current": isCurrent, tabIndex: isCurrent ? 0 : -1, "data-repeats": "" };
    return make(
      "button",
      { type: "button", className, onclick: () => this.go(at), ...state },
      words,
    );
  }

  #showScore() {
    const { deal, frame } = this.step;
    const points = ({ players }) => players.map((each) => each.points);
    const rows = this.steps
      .slice(0, this.at + 1)
      .filter((each) => each.frame.result && (each.deal !== deal || !frame.count.length))
      .map((each) => [each.deal.title, ...each.frame.result.gained]);
    rows.push(...frame.count);
    const [{ frame: opening }] = this.steps;
    if (!opening.result && points(opening).some(Boolean))
      rows.unshift(["Before", ...points(opening)]);
    const header = ["Score sheet", ...frame.players.map((each) => each.name)];
    const hasSheet = this.steps.at(-1).deal !== this.steps[0].deal || frame.count.length > 0;
    redraw(
      byId("score"),
      hasSheet && figures({ header, rows: [...rows, ["Score", ...points(frame)]] }),
      frame.reminders.map((line) => note(withCards(line))),
    );
  }
}
