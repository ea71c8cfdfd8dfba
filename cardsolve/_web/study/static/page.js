// What every page does: one action for one gesture, its state in its address, and small parts.
import { slot, withCards } from "./cards.js";
import { make, redraw } from "./components.js";

// One gesture is one action. The second click of a double click, or a second Enter straight after
// the first, would land on whatever has been drawn since, so it is dropped before anything sees it.
// Only a control that is marked `data-repeats`, such as the next move, may be pressed in a hurry.

const TWICE_MS = 500;
const SAME_PLACE_PX = 12;
let lastPress = null;

function isSecondPress(event) {
  if (event.detail > 1) return true;
  if (event.pointerType === "mouse" || !lastPress) return false; // A mouse counts its own clicks.
  const distance = Math.hypot(event.clientX - lastPress.clientX, event.clientY - lastPress.clientY);
  return event.timeStamp - lastPress.timeStamp < TWICE_MS && distance < SAME_PLACE_PX;
}

function drop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function onPress(event) {
  const control = event.target.closest("button, a, summary");
  if (!event.isTrusted || !control || "repeats" in control.dataset) return;
  if (isSecondPress(event)) drop(event);
  else lastPress = event;
}

function onKey(event) {
  if (event.key !== "Enter" && event.key !== " ") lastPress = null;
  else if (event.repeat && event.target.closest("button:not([data-repeats]), a")) drop(event);
}

addEventListener("click", onPress, true);
addEventListener("keydown", onKey, true);

// A page that comes back from the browser's memory may be out of date, and has lost its requests.
addEventListener("pageshow", (event) => event.persisted && location.reload());

for (const box of document.querySelectorAll("[data-faces]")) {
  box.append(...box.dataset.faces.split(" ").map(slot));
}
for (const each of document.querySelectorAll(".print")) each.onclick = () => print();

// The address.

export const address = () => Object.fromEntries(new URLSearchParams(location.search));

/** The query of a URL. A field that is empty, null or undefined is left out. */
export function query(fields) {
  const given = Object.entries(fields).filter(([, value]) => (value ?? "") !== "");
  return `?${new URLSearchParams(given)}`.replaceAll("%2C", ",");
}

/** Change some fields of the address, without a new entry in the history. */
export function amend(changes) {
  const search = query({ ...address(), ...changes });
  if (search !== (location.search || "?")) history.replaceState(null, "", search);
}

/** Go to this page with some fields changed. */
export function go(changes) {
  history.pushState(null, "", query({ ...address(), ...changes }));
  dispatchEvent(new PopStateEvent("popstate"));
}

/** Set a form from the address, with its defaults for what that lacks. */
export function fill(form) {
  form.reset();
  for (const [name, value] of Object.entries(address())) {
    const field = form.elements.namedItem(name);
    if (field?.type === "checkbox") field.checked = value !== "false";
    else if (field) field.value = value;
  }
}

/** What a field has been set to, for the address. A switch is left out unless it is changed. */
export function entryOf(field) {
  if (field.type !== "checkbox") return { [field.name]: field.value };
  return { [field.name]: field.checked === field.defaultChecked ? null : field.checked };
}

/** Call `show` now and at each new address, once a form has been set from it. */
export function follow(form, show) {
  const arrive = () => {
    fill(form);
    show();
  };
  form.onsubmit = (event) => event.preventDefault();
  addEventListener("popstate", arrive);
  arrive();
}

// Small parts.

export const note = (...words) => make("p", { className: "note" }, words);

export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export const button = (words, onclick, properties = {}) =>
  make("button", { type: "button", onclick, "data-key": words, ...properties }, words);

export const linkButton = (words, href, className = "") =>
  make("a", { href, className: `button ${className}` }, words);

export const folded = (title, ...parts) => make("details", {}, make("summary", {}, title), parts);

/** A table of text, whose first column names its rows. */
export function figures({ header, rows, note: footnote }) {
  const cell = (text, at) =>
    make(at ? "td" : "th", at ? {} : { scope: "row" }, withCards(String(text)));
  const titles = header.map((text) => make("th", { scope: "col" }, text));
  const body = rows.map((row) => make("tr", {}, row.map(cell)));
  const parts = [make("thead", {}, make("tr", {}, titles)), make("tbody", {}, body)];
  return [make("table", { className: "figures" }, parts), footnote && note(footnote)];
}

/** Open a dialog with a title. It leaves the page when it is closed. */
export function openDialog(title, ...parts) {
  const dialog = make("dialog", { "aria-label": title, onclose: () => dialog.remove() });
  redraw(dialog, make("h2", {}, title), parts);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Ask before something that cannot be undone. The focus starts on the safe answer. */
export function askFirst(title, consequence, deed, action) {
  const agree = () => {
    dialog.close();
    action();
  };
  const answers = [
    button("Cancel", () => dialog.close()),
    button(deed, agree, { className: "danger" }),
  ];
  const dialog = openDialog(
    title,
    make("p", {}, consequence),
    make("div", { className: "row end" }, answers),
  );
}
