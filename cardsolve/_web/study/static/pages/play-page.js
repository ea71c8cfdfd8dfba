// A game against the bot. The server keeps it, and the address names it.
import { Adviser } from "./advice.js";
import { Asker } from "./asking.js";
import { beat, NEAR } from "./board.js";
import { byId } from "./components.js";
import { listGames, startsAGame } from "./kept.js";
import { address, askFirst, button, linkButton } from "./page.js";
import { stepsOf, Table } from "./table.js";

const name = address().game;
const route = `/study/games/${encodeURIComponent(name)}`;
const [asker, preparer] = [new Asker(byId("status")), new Asker(byId("verdict-status"))];
const table = new Table(arrive);
const adviser = new Adviser(table.board);

const deals = [];
let game = null; // As the server last told it.
let steps = []; // All that it has told. The table has only those that have been shown.
let shownAt = 0;
let isBusy = false;
let prepared = null;

const isCaughtUp = () => table.steps.length === steps.length;

function controlsFor({ deal, frame }) {
  if (!table.isAtTheEnd) return button("Back to the game", () => table.go(table.steps.length - 1));
  if (frame.result && !isCaughtUp()) {
    const noun = deal.title.split(" ")[0].toLowerCase();
    return button(`Next ${noun}`, () => isBusy || catchUp(true), { className: "main" });
  }
  if (!(game.over && isCaughtUp())) return [];
  return [
    linkButton("Review my play", `/review?game=${name}`, "main"),
    linkButton("New game", "/play"),
  ];
}

function arrive(step) {
  const { frame } = step;
  const isLive = table.isAtTheEnd && isCaughtUp() && !game.over && !game.waiting;
  const act = (action) => send("/act", { turn: game.turn, action });
  table.board.show(frame, { act: isLive ? act : null, controls: controlsFor(step) });
  byId("undo").disabled = game.over || !game.can_undo;
  byId("stop").disabled = byId("hints").disabled = game.over;
  if (isLive && byId("hints").ariaPressed === "true") adviser.show(frame);
  else adviser.clear();
  if (isLive && prepared !== step.deal.title) {
    prepared = step.deal.title;
    preparer.ask("/study/prepare", frame.question, { waiting: "Solving this round" });
  }
}

/** How long the last step stays before the next: the user's own not at all, and a trick longest. */
function pauseBefore({ frame }) {
  const last = table.steps.at(-1).frame;
  if (!frame.move || (frame.move.side === NEAR && last.prompt)) return 0;
  const endsATrick = last.move && !last.move.spoken && last.move.phase !== frame.move.phase;
  return Math.max(0, shownAt + (endsATrick ? 2 : 1) * beat() - Date.now());
}

/** Show the new steps one by one. At the end of a deal, wait to be told to go on. */
async function catchUp(goesOn = false) {
  isBusy = true;
  const from = table.steps.length;
  for (let at = from; at < steps.length; at++) {
    if (steps[at - 1].frame.result && !(goesOn && at === from)) break;
    await new Promise((resolve) => setTimeout(resolve, pauseBefore(steps[at])));
    table.show(steps.slice(0, at + 1));
    shownAt = Date.now();
  }
  isBusy = false;
  if (isCaughtUp() && game.waiting) send("/play-on", {});
}

/** Ask the server for a step, and show what comes of it. Nothing else is taken meanwhile. */
async function send(path, body) {
  if (isBusy) return;
  isBusy = true;
  const waiting = path === "/play-on" ? "The bot is thinking" : "Working";
  const remedy = game
    ? linkButton("Reload the game", location.href)
    : linkButton("Your games", "/play");
  const first = Math.max(0, deals.length - 1);
  const found = await asker.ask(`${route}${path}?first=${first}`, body, { waiting, remedy });
  isBusy = false;
  byId("study").classList.toggle("failed", !found && !game);
  if (!found) return;
  game = found;
  deals.splice(game.line.first, Infinity, ...game.line.deals);
  steps = stepsOf(deals);
  byId("heading").textContent = `${game.title} against the ${game.line.names[1].toLowerCase()}`;
  const isPlay = path === "/act" || path === "/play-on";
  if (!isPlay || steps.length <= table.steps.length) table.show(steps);
  if (game.stopped) asker.tell("notice", ["you have ended this game"]);
  catchUp();
}

function showLobby() {
  const form = byId("new");
  form.onchange = () => {
    for (const part of form.querySelectorAll("fieldset[data-for]")) {
      const [field, value] = part.dataset.for.split("=");
      part.hidden = part.disabled = form.elements[field].value !== value;
    }
  };
  form.onchange();
  startsAGame(form, byId("new-status"));
  byId("lobby").hidden = false;
  listGames();
}

byId("hints").onclick = ({ currentTarget: hints }) => {
  hints.ariaPressed = hints.ariaPressed !== "true";
  arrive(table.step);
};
byId("undo").onclick = () => send("/undo", { turn: game.turn });
byId("stop").onclick = () =>
  askFirst(
    "End the game for good?",
    "You will see the bot's cards and can review your play, but you cannot go on. To pause instead, just leave: the game is kept.",
    "End it",
    () => send("/stop", {}).then(() => table.board.focus()),
  );

if (name) {
  byId("study").hidden = false;
  send("");
} else showLobby();
