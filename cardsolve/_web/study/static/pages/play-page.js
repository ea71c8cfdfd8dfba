// A game against the bot. The server keeps it, and the address names it.
import {address, numberIn} from "./address.js";
import {Asker} from "./asking.js";
import {withCards} from "./cards.js";
import {byId, make, redraw} from "./components.js";
import {piquetAdvice, piquetReview} from "./piquet-advice.js";
import {piquetTable} from "./piquet-table.js";
import {heading, note, table} from "./prose.js";
import {trucAdvice, trucReview} from "./truc-advice.js";
import {outcomeOf, tricks, trucTable} from "./truc-table.js";

const name = address().get("game"), route = `/study/games/${encodeURIComponent(name)}`;
const aboutLobby = new Asker(byId("lobby-status")), aboutGame = new Asker(byId("status")), aboutTools = new Asker(byId("tools-status"));
const titleOf = game => game.startsWith("truc") ? "Le Truc" : "Piquet";

/** A button that must be pressed twice. */
function askingTwice(words, again, action) {
  const button = make("button", {"data-key": words}, words);
  button.onclick = () => button.textContent === again ? action() : button.replaceChildren(again);
  return button;
}

async function showLobby() {
  byId("lobby").hidden = false;
  const games = await aboutLobby.ask("/study/games") ?? [];
  const forget = game => async () => {
    if (await aboutLobby.ask(`/study/games/${game}`, undefined, {method: "DELETE"}) !== undefined) showLobby();
  };
  const rows = games.map(game => [
    make("a", {href: `?game=${game.name}`}, titleOf(game.name)),
    new Date(1000 * game.played).toLocaleString([], {dateStyle: "medium", timeStyle: "short"}),
    askingTwice("Delete", "Really delete", forget(game.name)),
  ]);
  redraw(byId("kept"), rows.length > 0 && [heading("Your games"), make("div", {className: "narrow"}, table(["Game", "Last played", ""], rows))]);
}

byId("new").onsubmit = async event => {
  event.preventDefault();
  const {kind, level, seat} = Object.fromEntries(new FormData(event.target));
  const game = await aboutLobby.ask("/study/games", {kind, level, seat: Number(seat), seed: numberIn("seed")}, {waiting: "Dealing"});
  if (game) location.search = `game=${game.name}`;
};

let readied = null;

// What differs between the games.
const TRUC = {
  api: "/api/truc", advice: trucAdvice, review: trucReview,
  table: (scene, act) => trucTable(scene, act ? scene.actions : [], act),
  standing: ({number, points}) => `Round ${number}. You have ${points[0]}, and the bot ${points[1]}.`,
  aboutHint: scene => ({...scene.position, why: true}),
  aboutReview: () => ({}),
  lastRound: ({last_round: last, played}) => last && !played[0].length
    && make("div", {className: "felt"}, `The last round: ${outcomeOf(last)}`, tricks(last)),
  /** Have the round solved while the user looks at his cards, so that the bot need not wait. */
  ready({number, seat, position: {me, opponent}}) {
    if (readied === number) return;
    readied = number;
    new Asker(make("div")).ask("/study/truc/ready", {score: seat === "dealer" ? [opponent, me] : [me, opponent]});
  },
};
const PIQUET = {
  api: "/api/piquet", advice: piquetAdvice, review: piquetReview, table: piquetTable,
  standing: scene => scene.totals,
  aboutHint: scene => scene.position,
  aboutReview: scene => ({player: scene.player}),
};
const kind = name?.startsWith("truc") ? TRUC : PIQUET;

async function hint(scene) {
  const advice = await aboutTools.ask(`${kind.api}/advise`, kind.aboutHint(scene), {waiting: "Thinking"});
  if (advice) redraw(byId("hint"), kind.advice(advice));
}

async function review(scene) {
  const kept = await aboutTools.ask(`${route}/record`);
  const found = kept && await aboutTools.ask(`${kind.api}/review`, {...kept, ...kind.aboutReview(scene)}, {waiting: "Judging each decision"});
  if (found) redraw(byId("review"), kind.review(found));
}

async function download() {
  const kept = await aboutTools.ask(`${route}/record`);
  if (kept) make("a", {download: `${name}.txt`, href: URL.createObjectURL(new Blob([kept.record], {type: "text/plain"}))}).click();
}

function toolsFor({over, scene, waiting}) {
  const button = (words, onclick, properties) => make("button", {onclick, "data-key": words, ...properties}, words);
  if (!over) {
    return [button("Hint", () => hint(scene), {disabled: waiting}), askingTwice("Stop the game", "Really stop, and see the review", () => step("/stop", {}))];
  }
  return [button("Review my play", () => review(scene), {className: "main"}), button("Download the record", download),
    make("a", {href: "/play", className: "button"}, "New game")];
}

function show(game) {
  const {scene, over, waiting, turn} = game;
  const act = over || waiting ? null : action => step("/act", {turn, action});
  byId("heading").textContent = `${titleOf(name)} against the ${game.level} bot`;
  aboutTools.clear();
  redraw(byId("hint"));
  redraw(byId("table"), kind.table(scene, act));
  redraw(byId("news"),
    heading(over ? game.stopped ? "You stopped the game" : "The game is over" : "At the table"),
    make("ul", {className: "news"}, game.news.map(line => make("li", {}, withCards(line)))),
    note(kind.standing(scene)), kind.lastRound?.(scene));
  redraw(byId("tools"), toolsFor(game));
  if (over && document.activeElement === byId("table")) byId("tools").firstChild.focus();
  if (!over) kind.ready?.(scene);
}

let isActing = false;

/** Take a step, show it, and then let the bot answer. */
async function step(path, body) {
  if (isActing) return;  // A second press, before the first is drawn.
  isActing = path === "/act";
  const remedy = () => path ? make("a", {href: location.href}, "Show the game as it stands") : make("a", {href: "/play"}, "See your games");
  const game = await aboutGame.ask(route + path, body, {waiting: path === "/play-on" ? "The bot is thinking" : "Working", remedy});
  isActing = false;
  if (!game) return;
  show(game);
  if (game.waiting) step("/play-on", {});
}

if (name) {
  byId("game").hidden = false;
  step("");
} else {
  showLobby();
}
