// What the reports and the study table share. Text is only ever added as text, never as markup.

/** An element. Names with a hyphen, and `role`, are attributes; the rest are properties. */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...present(children));
  return element;
}

const present = children => children.flat(Infinity).filter(child => child || child === 0);

export const byId = id => document.getElementById(id);

export const percent = (share, digits = 1) => `${(100 * share).toFixed(digits)}%`;

/** Replace what a box holds. If the focus was in it, it stays: on the same control, or the first. */
export function redraw(box, ...children) {
  const focused = box.contains(document.activeElement) ? document.activeElement : null;
  box.replaceChildren(...present(children));
  if (!focused) return;
  const controls = [...box.querySelectorAll("button:enabled, a[href]")];
  const same = controls.find(each => each.dataset.key && each.dataset.key === focused.dataset.key);
  box.tabIndex = -1;
  (same ?? controls[0] ?? box).focus({preventScroll: true});
}

const KINDS = {
  highest: "highest card", middle: "middle card", lowest: "lowest card",
  raise: "raise", reste: "mon reste", accept: "accept", concede: "concede",
};

function kindOf(hand, action) {
  const cards = hand.split(" ");
  if (action === cards[0]) return "highest";
  if (action === cards.at(-1)) return "lowest";
  return action.length === 1 ? "middle" : action;
}

/** A bar of parts, each a kind and its share. The figures are always printed beside it. */
export function bar(parts) {
  const pieces = parts.map(([className, share]) => {
    const piece = make("i", {className});
    piece.style.width = percent(share);
    return piece;
  });
  return make("span", {className: "bar", "aria-hidden": true}, pieces);
}

/** Hands of Le Truc with their key. Each has a `hand`, a `mix` of pairs, and may be `rare` or `own`. */
export function handGrid(hands) {
  const kinds = new Set();
  const cells = hands.map(({hand, mix, rare, own}) => {
    const taken = mix.filter(([, share]) => share >= 0.005);
    const parts = taken.map(([action, share]) => [kindOf(hand, action), share]);
    parts.forEach(([kind]) => kinds.add(kind));
    const figures = taken.map(([action, share]) => `${action}: ${percent(share, 0)}`).join("\n");
    return make("div", {className: own ? "own" : rare ? "rare" : ""},
      make("b", {}, hand || "no cards"), bar(parts), make("small", {}, figures, own && "\n(yours)"));
  });
  const key = Object.entries(KINDS).filter(([kind]) => kinds.has(kind))
    .map(([className, name]) => make("span", {}, make("i", {className}), name));
  return [make("p", {className: "legend"}, key), make("div", {className: "grid"}, cells)];
}
