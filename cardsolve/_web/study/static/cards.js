// Playing cards, drawn as SVG. A card is its rank and its suit, such as "TS".
import {make} from "./components.js";

export const SUITS = "SHDC";
const SUIT_NAMES = {S: "spades", H: "hearts", D: "diamonds", C: "clubs"};
const SYMBOLS = {S: "♠\uFE0E", H: "♥\uFE0E", D: "♦\uFE0E", C: "♣\uFE0E"};
export const RANK_NAMES = {
  A: "ace", K: "king", Q: "queen", J: "jack", T: "ten", 9: "nine", 8: "eight", 7: "seven", 6: "six",
};
const RED = "#c0171d", BLACK = "#1c1c1c", GOLD = "#e9b530", BLUE = "#1f4f8f";

// Each suit fits in a square from -5 to 5.
const PIPS = {
  S: "M0-5C2-2 5-1 5 1.5A2.3 2.3 0 0 1 .6 2.3L1.7 5H-1.7L-.6 2.3A2.3 2.3 0 0 1-5 1.5C-5-1-2-2 0-5Z",
  H: "M0 5C-2 2-5 .5-5-2A2.5 2.5 0 0 1 0-2.3A2.5 2.5 0 0 1 5-2C5 .5 2 2 0 5Z",
  D: "M0-5.3L4.2 0L0 5.3L-4.2 0Z",
  C: "M-1.5-.9A2.3 2.3 0 1 1 1.5-.9A2.3 2.3 0 1 1 .6 2L1.7 5H-1.7L-.6 2A2.3 2.3 0 1 1-1.5-.9Z",
};
// For each number: the heights of the pips in both outer columns, and of those in the middle.
const LAYOUTS = {
  6: [[-22, 0, 22], []], 7: [[-22, 0, 22], [-11]], 8: [[-22, 0, 22], [-11, 11]],
  9: [[-22, -7.3, 7.3, 22], [0]], T: [[-22, -7.3, 7.3, 22], [-14.6, 14.6]],
};
// For each court card: its hair, and what it wears on its head.
const COURTS = {
  K: ["M-5.5-21H5.5V-14L0-7L-5.5-14Z", "M-6-20L-7.5-28L-3.5-24L0-29L3.5-24L7.5-28L6-20Z"],
  Q: ["M-5-22H5Q8-14 7.5-9H-7.5Q-8-14-5-22Z", "M-5-21L-5.5-25.5L-2.5-23.5L0-27L2.5-23.5L5.5-25.5L5-21Z"],
  J: ["M-5.5-21H5.5V-14H-5.5Z", "M-7-20Q-7-26 1-25.5L8-29L5.5-24Q7.5-22 7-20Z"],
};

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const pip = (suit, x, y, size) =>
  shape("path", {d: PIPS[suit], transform: `translate(${x} ${y}) scale(${y > 0 ? -size : size})`});

const bothWaysUp = draw => [shape("g", {}, ...draw()), shape("g", {transform: "rotate(180)"}, ...draw())];

function figure(rank, colour) {
  const [hair, hat] = COURTS[rank], outline = {stroke: BLACK, "stroke-width": 0.5};
  return [
    shape("path", {d: "M-13 0Q-13-11 0-12Q13-11 13 0Z", fill: colour === RED ? RED : BLUE, ...outline}),
    shape("path", {d: "M-5-11L0 0L5-11Z", fill: GOLD, ...outline}),
    shape("path", {d: hair, fill: rank === "K" ? "#ddd" : "#8a5a22", ...outline}),
    shape("ellipse", {cy: -17, rx: 4, ry: 4.6, fill: "#fbe3c8", ...outline}),
    shape("path", {d: "M-2.2-17.5h1M1.2-17.5h1M-1-14.6h2", ...outline, "stroke-width": 0.8}),
    shape("path", {d: hat, fill: rank === "J" ? colour : GOLD, ...outline}),
  ];
}

function middle(rank, suit, colour) {
  if (rank === "A") return [pip(suit, 0, 0, 2.4)];
  if (rank in COURTS) return bothWaysUp(() => figure(rank, colour));
  const [outer, inner] = LAYOUTS[rank];
  return [...outer.flatMap(y => [-8, 8].map(x => pip(suit, x, y, 0.95))), ...inner.map(y => pip(suit, 0, y, 0.95))];
}

function framed(label, fill, ...parts) {
  const border = shape("rect", {x: -29.5, y: -41.5, width: 59, height: 83, rx: 5, fill, stroke: "#555"});
  return shape("svg", {class: "card", viewBox: "-30 -42 60 84", role: "img", "aria-label": label}, border, ...parts);
}

export const cardName = ([rank, suit]) => `${RANK_NAMES[rank]} of ${SUIT_NAMES[suit]}`;

/** A card, face up. */
export function face(card, label = cardName(card)) {
  const [rank, suit] = card, colour = "HD".includes(suit) ? RED : BLACK;
  const type = {"font-size": 17, "font-weight": 700, "font-family": "system-ui, sans-serif", "text-anchor": "middle"};
  const width = rank === "T" ? {textLength: 15, lengthAdjust: "spacingAndGlyphs"} : {};
  const corner = () => [shape("text", {x: -21, y: -26, ...type, ...width}, rank.replace("T", "10")), pip(suit, -21, -17, 1.15)];
  return framed(label, "#fff", shape("g", {fill: colour}, ...bothWaysUp(corner), ...middle(rank, suit, colour)));
}

/** A row of cards, face down. */
export function backs(count) {
  const back = () => framed("a card, face down", "#fff", shape("rect", {x: -25, y: -37, width: 50, height: 74, rx: 3, fill: "#8c2323"}),
    shape("path", {d: "M0-28L18 0L0 28L-18 0Z", fill: "none", stroke: GOLD, "stroke-width": 2}));
  const className = `cards backs${count > 3 ? " many" : ""}`;
  return make("div", {className, role: "img", "aria-label": `${count} cards, face down`}, Array.from({length: count}, back));
}

/** A card that can be pressed. */
export const pick = (card, label, properties, caption) =>
  make("button", {className: "pick", "data-key": card, "aria-label": label, ...properties},
    face(card), caption && make("small", {}, caption));

/** A trick, as a title and two places. Each is a card or null, with the words below it. */
export const trick = (title, places) => make("div", {className: "trick"}, title,
  make("div", {className: "cards"}, places.map(([card, words]) =>
    make("div", {}, card ?? make("span", {className: "card empty"}), words))));

/** Text of the library's, with each card such as "TS" written as 10♠. */
export const withCards = text => text.split(/\b([AKQJT987][SHDC])\b/).map((part, at) => at % 2
  ? make("span", {className: `name${"HD".includes(part[1]) ? " red" : ""}`}, part[0].replace("T", "10") + SYMBOLS[part[1]])
  : part);
