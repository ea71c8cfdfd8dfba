// The board: one frame of any game, as `_answers/scenes` describes it, and the presses on it.
import { BACK, face, slot, withCards } from "./cards.js";
import { make, percent, redraw } from "./components.js";
import { button, counted, figures } from "./page.js";

export const [NEAR, FAR] = [0, 1];

/** The milliseconds between two moves. The style sheet shortens it for those who want no motion. */
export const beat = () => Number(getComputedStyle(document.body).getPropertyValue("--beat"));

const badge = (action) => make("span", { className: "badge", "data-badge": action });

function plate({ players, turn }, side) {
  const { name, role, points, detail } = players[side];
  return make(
    "div",
    { className: `plate ${side === NEAR ? "near" : "far"} ${turn === side ? "to-act" : ""}` },
    make("span", { className: "points" }, make("b", {}, points), detail && ` ${detail}`),
    make("span", { className: "who" }, make("b", {}, name), " ", make("small", {}, role)),
  );
}

function pile({ label, faces, is_trick, winner }) {
  const place = (side) =>
    make(
      "span",
      { className: `place ${side === NEAR ? "near" : "far"} ${winner === side ? "wins" : ""}` },
      faces[side] && face(faces[side]),
    );
  const cards = is_trick ? [FAR, NEAR].map(place) : faces.map(slot);
  return make(
    "figure",
    { className: "pile" },
    make("div", { className: is_trick ? "trick" : "fan" }, cards),
    make("figcaption", {}, label),
  );
}

function middle({ piles, calls, players }) {
  if (piles.length || !calls.length) return piles.map(pile);
  return figures({ header: ["Class", ...players.map((each) => each.name)], rows: calls });
}

const banner = ({ title, lines, winner }) =>
  make(
    "div",
    { className: `banner ${winner === NEAR ? "won" : ""}` },
    make("b", {}, title),
    lines.map((line) => make("span", {}, line)),
  );

export class Board {
  /** Called with the action that the marked cards make, or with null if they make none. */
  onMark = () => {};
  #box;
  #news = make("p", { className: "news", "aria-live": "polite" });
  #felt = make("div", { className: "felt" });
  #frame;
  #act;

  constructor(box) {
    this.#box = box;
    box.append(this.#felt, this.#news); // The news stays in the page, so that it is read aloud.
  }

  /**
   * Draw a frame. If there is an `act`, the frame's choices can be pressed, and it is given the
   * action. Any `controls` take their place.
   */
  show(frame, { act = null, controls = [] } = {}) {
    const before = this.#places();
    const hadFocus = this.#box.contains(document.activeElement);
    [this.#frame, this.#act] = [frame, act];
    const { move, result, stake } = frame;
    const speaks = move?.spoken && move.side === FAR;
    redraw(
      this.#felt,
      plate(frame, FAR),
      make("span", { className: "stake" }, stake),
      make("div", { className: "hand far fan" }, this.#farHand()),
      speaks && make("p", { className: "speech" }, move.words),
      make("div", { className: "centre" }, middle(frame)),
      make("p", { className: "prompt" }, act && frame.prompt),
      result ? banner(result) : make("div", { className: "hand near fan" }, this.#nearHand()),
      make(
        "div",
        { className: `actions ${act && frame.turn === FAR ? "his" : ""}` },
        act && this.#buttons(),
        controls,
      ),
      plate(frame, NEAR),
    );
    const ending = result && make("span", { className: "unseen" }, ` ${result.title}.`);
    redraw(this.#news, withCards(frame.news.join(" ")), ending);
    this.#showMarks();
    this.#slideFrom(before);
    if (hadFocus && !this.#felt.contains(document.activeElement)) this.focus();
  }

  /** Put advice on the cards and the buttons, which stay as they are under the finger. */
  hint({ options, is_discard }) {
    const labels = new Map(options.map(({ action, share }) => [action, percent(share, 0)]));
    const likeliest = Math.max(...options.map((each) => each.share));
    const best = options.filter((each) => each.share > likeliest - 0.005).map((it) => it.action);
    if (is_discard) {
      labels.clear();
      for (const card of options[0].action.split(" ")) {
        labels.set(card, card === "nothing" ? "✓" : "✕");
        best.push(card);
      }
    }
    for (const each of this.#box.querySelectorAll(".badge")) {
      const action = each.dataset.badge;
      each.textContent = labels.get(action) ?? "";
      each.classList.toggle("best", best.includes(action));
      labels.delete(action); // Of two cards alike, only the first is labelled.
    }
  }

  /** Mark the cards of an action, as if they had been pressed. */
  mark(action) {
    for (const each of this.#markable()) {
      each.ariaPressed = action.split(" ").includes(each.dataset.key);
    }
    this.onMark(this.#showMarks());
  }

  /** Put the focus on the first thing that can be pressed. If there is none, the board keeps it. */
  focus() {
    (this.#box.querySelector("button:enabled, a") ?? this.#box).focus({ preventScroll: true });
  }

  #card(card, properties, action = card) {
    const fresh = this.#frame.fresh.includes(card) ? "fresh" : "";
    const common = { type: "button", className: `slot ${fresh}`, "data-key": card };
    return make("button", { ...common, ...properties }, face(card), badge(action));
  }

  #playable({ action, face: card }) {
    const onclick = () => this.#act(action);
    return this.#card(card, { onclick, "data-action": action }, action);
  }

  #farHand() {
    const { turn, choices, hands } = this.#frame;
    const cards = this.#act && turn === FAR ? choices.filter((each) => each.face) : [];
    if (cards.length) return cards.map((each) => this.#playable(each));
    if (hands[FAR][0] !== BACK) return hands[FAR].map(slot);
    const label = `${counted(hands[FAR].length, "card")}, face down`;
    return make(
      "div",
      { className: "fan", role: "img", "aria-label": label },
      hands[FAR].map(slot),
    );
  }

  #nearHand() {
    const { turn, choices, hands, marking } = this.#frame;
    const isLive = this.#act && turn === NEAR;
    return hands[NEAR].map((card) => {
      if (isLive && marking) return this.#card(card, this.#toggling());
      const choice = turn === NEAR && choices.find((each) => each.face === card);
      if (isLive && choice) return this.#playable(choice);
      const still = slot(card);
      still.append(badge(choice ? choice.action : card));
      still.classList.toggle("barred", Boolean(isLive && choices.some((each) => each.face)));
      return still;
    });
  }

  #buttons() {
    const { choices, marking } = this.#frame;
    const spoken = choices
      .filter((each) => !each.face)
      .map(({ action, words, meaning }) => {
        const drawn = button(words, () => this.#act(action), { "data-action": action });
        drawn.append(make("small", {}, withCards(meaning)), badge(action));
        return drawn;
      });
    if (!marking) return spoken;
    const keepAll = button("Keep them all", null, {
      ...this.#toggling(),
      "data-key": "nothing",
    });
    keepAll.append(badge("nothing"));
    const done = button("", () => this.#act(this.#showMarks()), { className: "main marked" });
    return [spoken, marking.least === 0 && keepAll, done];
  }

  #markable() {
    return [...this.#box.querySelectorAll("[aria-pressed]")];
  }

  /** The properties of a card that can be marked. To mark none is a choice too, made alone. */
  #toggling() {
    const onclick = ({ currentTarget: pressed }) => {
      for (const each of this.#markable()) {
        const excludes = [each, pressed].some((it) => it.dataset.key === "nothing");
        if (each === pressed) each.ariaPressed = each.ariaPressed !== "true";
        else if (excludes) each.ariaPressed = false;
      }
      this.onMark(this.#showMarks());
    };
    return { onclick, "aria-pressed": false };
  }

  /** Word the button for the marked cards. Give their action, if it is one of the right size. */
  #showMarks() {
    const done = this.#box.querySelector(".marked");
    if (!done) return null;
    const { verb, most } = this.#frame.marking;
    const marked = this.#markable().filter((each) => each.ariaPressed === "true");
    const action = marked.map((each) => each.dataset.key).join(" ");
    done.disabled = !marked.length || marked.length > most;
    if (!marked.length) done.textContent = `${verb} marked`;
    else if (marked.length > most) done.textContent = `${most} at most`;
    else if (action === "nothing") done.textContent = `${verb} nothing`;
    else done.textContent = `${verb} ${counted(marked.length, "card")}`;
    return done.disabled ? null : action;
  }

  #places() {
    const cards = [...this.#box.querySelectorAll("[data-face]")];
    return new Map(cards.map((card) => [card.dataset.face, card.getBoundingClientRect()]));
  }

  /** Slide each card in the middle from where it was, or else from the far hand. */
  #slideFrom(before) {
    if (!before.size || matchMedia("(prefers-reduced-motion)").matches) return;
    const farHand = this.#box.querySelector(".hand.far").getBoundingClientRect();
    const unseen = { x: farHand.x + farHand.width / 2, y: farHand.y };
    for (const card of this.#box.querySelectorAll(".trick [data-face]")) {
      const from = before.get(card.dataset.face) ?? unseen;
      const to = card.getBoundingClientRect();
      const translate = [`${from.x - to.x}px ${from.y - to.y}px`, "0 0"];
      card.animate({ translate }, { duration: beat() / 3, easing: "ease-out" });
    }
  }
}
