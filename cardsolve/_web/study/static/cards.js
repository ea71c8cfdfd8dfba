// Playing cards, drawn as SVG. A card is its rank and its suit, such as "TS".
import { make } from "./components.js";

export const BACK = "?";
const SUIT_NAMES = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };
// biome-ignore format: a table
const RANK_NAMES = {
  A: "ace", K: "king", Q: "queen", J: "jack", T: "ten", 9: "nine", 8: "eight", 7: "seven",
  6: "six", 5: "five", 4: "four", 3: "three", 2: "two",
};
const [RED, BLACK, GOLD, BLUE] = ["#c0171d", "#1c1c1c", "#e9b530", "#1f4f8f"];

// Each suit fits in a square from -5 to 5.
const PIPS = {
  S: "M0-5C2-2 5-1 5 1.5A2.3 2.3 0 0 1 .6 2.3L1.7 5H-1.7L-.6 2.3A2.3 2.3 0 0 1-5 1.5C-5-1-2-2 0-5Z",
  H: "M0 5C-2 2-5 .5-5-2A2.5 2.5 0 0 1 0-2.3A2.5 2.5 0 0 1 5-2C5 .5 2 2 0 5Z",
  D: "M0-5.3L4.2 0L0 5.3L-4.2 0Z",
  C: "M-1.5-.9A2.3 2.3 0 1 1 1.5-.9A2.3 2.3 0 1 1 .6 2L1.7 5H-1.7L-.6 2A2.3 2.3 0 1 1-1.5-.9Z",
};
// For each number: the heights of the pips in both outer columns, and of those in the middle.
// biome-ignore format: a table
const LAYOUTS = {
  2: [[], [-22, 22]], 3: [[], [-22, 0, 22]], 4: [[-22, 22], []], 5: [[-22, 22], [0]],
  6: [[-22, 0, 22], []], 7: [[-22, 0, 22], [-11]], 8: [[-22, 0, 22], [-11, 11]],
  9: [[-22, -7.3, 7.3, 22], [0]], T: [[-22, -7.3, 7.3, 22], [-14.6, 14.6]],
};
// For each court card: its hair, and what it wears on its head.
const COURTS = {
  K: ["M-5.5-21H5.5V-14L0-7L-5.5-14Z", "M-6-20L-7.5-28L-3.5-24L0-29L3.5-24L7.5-28L6-20Z"],
  Q: [
    "M-5-22H5Q8-14 7.5-9H-7.5Q-8-14-5-22Z",
    "M-5-21L-5.5-25.5L-2.5-23.5L0-27L2.5-23.5L5.5-25.5L5-21Z",
  ],
  J: ["M-5.5-21H5.5V-14H-5.5Z", "M-7-20Q-7-26 1-25.5L8-29L5.5-24Q7.5-22 7-20Z"],
};

/** An element of SVG. */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const pip = (suit, x, y, size) =>
  shape("path", {
    d: PIPS[suit],
    transform: `translate(${x} ${y}) scale(${y > 0 ? -size : size})`,
  });

const bothWaysUp = (draw) => [
  shape("g", {}, ...draw()),
  shape("g", { transform: "rotate(180)" }, ...draw()),
];

function figure(rank, colour) {
  const [hair, hat] = COURTS[rank];
  const outline = { stroke: BLACK, "stroke-width": 0.5 };
  return [
    shape("path", {
      d: "M-13 0Q-13-11 0-12Q13-11 13 0Z",
      fill: colour === RED ? RED : BLUE,
      ...outline,
    }),
    shape("path", { d: "M-5-11L0 0L5-11Z", fill: GOLD, ...outline }),
    shape("path", { d: hair, fill: rank === "K" ? "#ddd" : "#8a5a22", ...outline }),
    shape("ellipse", { cy: -17, rx: 4, ry: 4.6, fill: "#fbe3c8", ...outline }),
    shape("path", { d: "M-2.2-17.5h1M1.2-17.5h1M-1-14.6h2", ...outline, "stroke-width": 0.8 }),
    shape("path", { d: hat, fill: rank === "J" ? colour : GOLD, ...outline }),
  ];
}

function middle(rank, suit, colour) {
  if (rank === "A") return [pip(suit, 0, 0, 2.4)];
  if (rank in COURTS) return bothWaysUp(() => figure(rank, colour));
  const [outer, inner] = LAYOUTS[rank];
  return [
    ...outer.flatMap((y) => [-8, 8].map((x) => pip(suit, x, y, 0.95))),
    ...inner.map((y) => pip(suit, 0, y, 0.95)),
  ];
}

function framed(label, ...parts) {
  const border = shape("rect", {
    x: -29.5,
    y: -41.5,
    width: 59,
    height: 83,
    rx: 5,
    fill: "#fffdf8",
    stroke: "#8b8b83",
    "stroke-width": 0.7,
  });
  return shape(
    "svg",
    { class: "card", viewBox: "-30 -42 60 84", role: "img", "aria-label": label },
    border,
    ...parts,
  );
}

const cardName = ([rank, suit]) => `${RANK_NAMES[rank]} of ${SUIT_NAMES[suit]}`;

function back() {
  const gilt = { fill: "none", stroke: GOLD, "stroke-width": 1.2 };
  return framed(
    "a card, face down",
    shape("rect", { x: -26, y: -38, width: 52, height: 76, rx: 3, fill: "#8c2323" }),
    shape("rect", { x: -22, y: -34, width: 44, height: 68, rx: 2, ...gilt }),
    shape("path", { d: "M0-26L16 0L0 26L-16 0ZM0-13L8 0L0 13L-8 0Z", ...gilt }),
  );
}

/** A card, or the `BACK` of one. */
export function face(card) {
  if (card === BACK) return back();
  const [rank, suit] = card;
  const colour = "HD".includes(suit) ? RED : BLACK;
  const width = rank === "T" ? { textLength: 15, lengthAdjust: "spacingAndGlyphs" } : {};
  const corner = () => [
    shape("text", { x: -20.5, y: -26, ...width }, rank.replace("T", "10")),
    pip(suit, -20.5, -17, 1.15),
  ];
  const parts = [...bothWaysUp(corner), ...middle(rank, suit, colour)];
  const drawn = framed(cardName(card), shape("g", { fill: colour }, ...parts));
  drawn.dataset.face = card;
  return drawn;
}

/** A card in a fan, where the next may overlap it. */
export const slot = (card) => make("span", { className: "slot" }, face(card));

/** Text in which each card, such as 10♠, has the colour of its suit. */
export const withCards = (text) =>
  text.split(/((?:10|[2-9AKQJ])[♠♥♦♣])/).map((part, at) => {
    const className = /[♥♦]/.test(part) ? "name red" : "name";
    return at % 2 ? make("span", { className }, `${part}\uFE0E`) : part; // Not as an emoji.
  });
