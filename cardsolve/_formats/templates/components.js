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

/** A bar of parts, each a kind and its share. The figures are always printed beside it. */
export function bar(parts) {
  const pieces = parts.map(([className, share]) => {
    const piece = make("i", {className});
    piece.style.width = percent(share);
    return piece;
  });
  return make("span", {className: "bar", "aria-hidden": true}, pieces);
}
