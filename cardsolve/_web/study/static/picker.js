// The dialog in which a hand is picked from the pack.
import { face } from "./cards.js";
import { make, redraw } from "./components.js";
import { button, openDialog } from "./page.js";

/**
 * `pack` has rows of cards, each with its `name`, its `face` and its `copies`. The hand starts as
 * the names that are `held`, and once it has `size` of them it can be given to `take`.
 */
export function pickHand({ pack, size, held }, take) {
  const chosen = [...held];
  const faces = new Map(pack.flat().map((card) => [card.name, card.face]));
  const hand = make("div", { className: "picked fan" });
  const count = make("p", { className: "count", "aria-live": "polite" });
  const copiesOf = (name) => chosen.filter((each) => each === name).length;

  function draw(complaint = "") {
    const places = Array.from({ length: size }, (_, at) =>
      make("span", { className: "slot" }, chosen[at] ? face(faces.get(chosen[at])) : make("i")),
    );
    redraw(hand, places);
    count.textContent = complaint || `${chosen.length} of ${size}`;
    count.classList.toggle("complaint", Boolean(complaint));
    for (const each of rows.flat()) each.ariaPressed = chosen.includes(each.value);
    done.disabled = chosen.length < size;
  }

  /** Add a card. If no more of it can be added, put it back. */
  function press({ name, copies }) {
    if (copiesOf(name) < copies && chosen.length < size) chosen.push(name);
    else if (copiesOf(name)) chosen.splice(chosen.lastIndexOf(name), 1);
    else return draw(`You have ${size}. Press one to put it back.`);
    draw();
  }

  const rows = pack.map((row) =>
    row.map((card) => {
      const repeats = card.copies > 1 ? { "data-repeats": "" } : {}; // Two presses make a pair.
      const onclick = () => press(card);
      return make(
        "button",
        { className: "slot", onclick, value: card.name, ...repeats },
        face(card.face),
      );
    }),
  );
  const finish = (cards) => {
    dialog.close();
    take(cards.join(" "));
  };
  const done = button("Done", () => finish(chosen), { className: "main" });
  const clear = () => {
    chosen.length = 0;
    draw();
  };
  const dialog = openDialog(
    "Your hand",
    make(
      "div",
      { className: "pack" },
      rows.map((row) => make("div", { className: "fan" }, row)),
      count,
      hand,
    ),
    make(
      "div",
      { className: "row end" },
      button("Clear", clear),
      button("At random", () => finish([])),
      button("Cancel", () => dialog.close()),
      done,
    ),
  );
  draw();
}
