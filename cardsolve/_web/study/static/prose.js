// Small parts that every page writes with.
import {make} from "./components.js";

export const note = (...words) => make("p", {className: "note"}, words);
export const paragraph = (...words) => make("p", {}, words);
export const heading = words => make("h2", {}, words);
export const plural = (count, word) => `${count} ${word}${count === 1 ? "" : "s"}`;

/** A number to some places, with a true minus sign, and with none on a zero. */
export const fixed = (number, digits = 1) => number.toFixed(digits).replace(/^-(?=[0.]*$)/, "").replace("-", "−");

/** A table. `isMarked` says which rows stand out; their text must say why. A row of one cell spans them all. */
export function table(header, rows, isMarked = () => false) {
  return make("div", {className: "scroll"}, make("table", {className: "figures"},
    make("thead", {}, make("tr", {}, header.map(text => make("th", {scope: "col"}, text)))),
    make("tbody", {}, rows.map((row, at) =>
      make("tr", {className: isMarked(at) ? "marked" : ""}, row.map(cell => make("td", {colSpan: row.length > 1 ? 1 : header.length}, cell)))))));
}
