// The review of a kept game or of a pasted record: each decision is judged, one after another.
import { Adviser, amount, betterOf, verdictOf } from "./advice.js";
import { Asker } from "./asking.js";
import { NEAR } from "./board.js";
import { shape, slot, withCards } from "./cards.js";
import { byId, make, redraw } from "./components.js";
import { listGames } from "./kept.js";
import { address, amend, askFirst, button, counted, figures, linkButton, note } from "./page.js";
import { linkTo, signOf, stepsOf, Table } from "./table.js";

const [WIDTH, HEIGHT] = [600, 110]; // Of the graph.
const kept = address().game;
const editor = byId("record");
const [reader, judge] = [new Asker(byId("record-status")), new Asker(byId("judge-status"))];
const asker = new Asker(byId("status"));
const table = new Table(arrive);
const adviser = new Adviser(table.board);

let players = []; // Each has a `name`, a `game` and the `steps` from his side of the table.
let near = null;

const decisionsOf = ({ steps }) => steps.filter(({ frame }) => frame.played);

// The board.

/** The links that take a decision further. */
const linksFor = (step, { game }) =>
  step.deal.address && [
    linkButton("Explore", linkTo(`/${game}`, step)),
    step.frame.played && linkButton("Drill", linkTo("/drill", step, { game })),
  ];

function showVerdict() {
  const { verdict } = table.step;
  const earlier = table.steps[table.at - 1]?.verdict;
  const shown = verdict?.grade || !earlier?.grade ? verdict : earlier;
  redraw(byId("verdict"), shown && verdictOf(shown));
}

function arrive(step) {
  const { frame } = step;
  amend({ at: table.at, player: players.indexOf(near) || null });
  table.board.show(frame, { controls: linksFor(step, near) });
  if (frame.turn === NEAR) adviser.show(frame, frame.played);
  else adviser.clear();
  showVerdict();
  drawGraph();
}

function look(player, at) {
  near = player;
  table.show(player.steps, at);
}

// The graph, of the lead in points or else of the chance of the game.

function heightsOf(steps) {
  const whose = near.name === "You" ? "Your" : `${near.name}'s`;
  if ("lead" in steps[0].frame) {
    const most = Math.max(10, ...steps.map(({ frame }) => Math.abs(frame.lead)));
    const title = `${whose} lead in points, from −${most} to ${most}`;
    return { title, heights: steps.map(({ frame }) => 0.5 + frame.lead / most / 2) };
  }
  let chance = steps.find((step) => step.verdict)?.verdict.chances[0] ?? 0.5;
  const heights = steps.map(({ verdict, frame }, at) => {
    if (frame.result?.is_final) return frame.result.winner === NEAR ? 1 : 0;
    chance = verdict?.chances[0] ?? steps[at - 1]?.verdict?.chances[1] ?? chance;
    return chance;
  });
  return { title: `${whose} chance of the game, from 0 to 100%`, heights };
}

function drawGraph() {
  const { steps } = near;
  const { title, heights } = heightsOf(steps);
  const x = (at) => (WIDTH * at) / Math.max(1, steps.length - 1);
  const y = (at) => 5 + (HEIGHT - 10) * (1 - heights[at]);
  const upright = (at, kind) => shape("path", { class: kind, d: `M${x(at)} 0V${HEIGHT}` });
  const curve = steps.map((_, at) => `${x(at)} ${y(at)}`).join("L");
  const marks = steps.flatMap(({ frame, verdict }, at) => {
    const grade = verdict?.grade.split(" ")[1];
    const dot = grade ? [shape("circle", { class: grade, cx: x(at), cy: y(at), r: 5 })] : [];
    return frame.move ? dot : [upright(at, "deal"), ...dot];
  });
  const graph = shape(
    "svg",
    { class: "graph", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title },
    shape("path", { class: "area", d: `M0 ${HEIGHT / 2}L${curve}V${HEIGHT / 2}Z` }),
    shape("path", { class: "deal", d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
    shape("path", { class: "curve", d: `M${curve}` }),
    upright(table.at, "cursor"),
    ...marks,
  );
  graph.onclick = ({ clientX }) => {
    const { left, width } = graph.getBoundingClientRect();
    table.go(Math.round(((clientX - left) / width) * (steps.length - 1)));
  };
  redraw(byId("graph"), steps.length > 1 && [make("h2", {}, title), graph]);
}

// The verdicts.

function mistakeOf(step, player) {
  const { deal, frame, verdict } = step;
  const at = player.steps.indexOf(step);
  const onclick = () => {
    look(player, at);
    byId("board").scrollIntoView({ block: "nearest" });
  };
  const where = `${deal.title}, ${player.steps[at + 1].frame.move.phase.toLowerCase()}`;
  const words = [
    make("b", {}, withCards(verdict.words), " ", signOf(verdict)),
    withCards(` costs ${amount(verdict.cost, verdict.unit)}. ${betterOf(verdict)}`),
    make(
      "small",
      {},
      where,
      make("span", { className: "fan", "aria-hidden": true }, frame.hands[NEAR].map(slot)),
    ),
  ];
  const key = `${players.indexOf(player)} ${at}`;
  return make(
    "li",
    {},
    make("button", { className: "quiet", onclick, "data-key": key }, words),
    make("div", { className: "row" }, linksFor(step, player)),
  );
}

function summaryOf(player) {
  const decisions = decisionsOf(player);
  const judged = decisions.filter((step) => step.verdict);
  const cost = judged.reduce((sum, step) => sum + step.verdict.cost, 0);
  const mistakes = judged.filter((step) => step.verdict.grade);
  mistakes.sort((a, b) => b.verdict.cost - a.verdict.cost);
  let total = `Judging: ${judged.length} of ${counted(decisions.length, "decision")}.`;
  if (!decisions.length) total = "There is no decision to judge.";
  else if (judged.length === decisions.length) {
    const sum = amount(cost, judged[0].verdict.unit);
    const sound = judged.length - mistakes.length;
    total = `${counted(judged.length, "decision")} cost ${sum} in all. Of them, ${sound} lost little or nothing.`;
  }
  return make(
    "section",
    { className: "summary" },
    make("h2", {}, player.name),
    make("p", {}, total),
    make(
      "ul",
      { className: "mistakes" },
      mistakes.map((step) => mistakeOf(step, player)),
    ),
  );
}

function showSummaries() {
  const how =
    "A cost is what a choice gave up against best play, judged only by what its player could see. Luck has no part in it.";
  redraw(byId("summaries"), players.map(summaryOf), note(how));
}

async function judgeAll() {
  showSummaries();
  for (const step of players.flatMap(decisionsOf)) {
    const { question, played: action } = step.frame;
    step.verdict = await judge.ask(
      "/study/verdict",
      { ...question, action },
      { waiting: "Judging" },
    );
    if (!step.verdict) return;
    if (step.verdict.grade) table.listMoves();
    showVerdict();
    drawGraph();
    showSummaries();
  }
}

function review(lines) {
  players = lines.map(({ names, game, deals }) => ({
    name: names[NEAR],
    game,
    steps: stepsOf(deals),
  }));
  const { player = 0, at } = address();
  const first = players[player] ?? players[0];
  const awaitsAdvice = !kept && first.steps.at(-1).frame.question;
  byId("turn-round").hidden = players.length < 2;
  look(first, Number(at) || (at === undefined && awaitsAdvice ? Infinity : 0));
  judgeAll();
}

// The record, which the browser keeps as it is typed.

/** Number the lines behind the text, and mark those that the server has remarked on. */
function showLines(remarks = []) {
  const marked = remarks.map((text) => Number(text.match(/line (\d+)/)?.[1]));
  const lines = editor.value
    .split("\n")
    .map((text, at) => make("div", { className: marked.includes(at + 1) ? "faulty" : "" }, text));
  redraw(byId("lines"), lines);
  const faulty = byId("lines").querySelector(".faulty");
  const box = byId("editor");
  if (faulty) box.scrollTop = faulty.offsetTop + 2 * faulty.offsetHeight - box.clientHeight;
}

function setRecord(text) {
  editor.value = text;
  localStorage.setItem("record", text);
  showLines();
}

async function readRecord() {
  judge.clear();
  const found = await reader.ask("/study/record", { record: editor.value });
  byId("source").open = !found?.lines.length || reader.remarks.length > 0;
  showLines(reader.remarks);
  redraw(
    byId("accounts"),
    found?.sheet && [make("h2", {}, found.sheet.title), figures(found.sheet)],
  );
  byId("study").hidden = !found?.lines.length;
  byId("kept").hidden = Boolean(found);
  amend({ pasted: found && "yes" });
  if (found?.lines.length) review(found.lines);
}

async function readKept() {
  byId("source").hidden = true;
  byId("study").hidden = byId("download").hidden = false;
  const route = `/study/games/${encodeURIComponent(kept)}`;
  const file = await asker.ask(`${route}/record`, undefined, {
    remedy: linkButton("Your games", "/play"),
  });
  const game = file && (await asker.ask(route));
  byId("study").classList.toggle("failed", !game);
  if (!game) return;
  byId("heading").textContent =
    `Review: ${game.title} against the ${game.line.names[1].toLowerCase()}`;
  const href = URL.createObjectURL(new Blob([file.record], { type: "text/plain" }));
  Object.assign(byId("download"), { href, download: `${kept}.txt` });
  review([game.line]);
}

byId("turn-round").onclick = () => {
  const other = players.find((each) => each !== near);
  const { deal, frame } = table.step;
  const isSoFar = (step) => step.deal.title === deal.title && step.frame.steps <= frame.steps;
  look(other, other.steps.findLastIndex(isSoFar));
};
editor.oninput = () => setRecord(editor.value);
byId("paste").onsubmit = (event) => {
  event.preventDefault();
  amend({ at: null, player: null });
  readRecord();
};
const examples = [...document.querySelectorAll("template[data-example]")];
const texts = examples.map((each) => each.content.textContent.trimStart());
byId("examples").append(
  ...examples.map(({ dataset }, at) =>
    button(dataset.example, () => {
      const show = () => setRecord(texts[at]);
      if (!editor.value.trim() || texts.includes(editor.value)) show();
      else
        askFirst("Replace your record?", "What you have typed will be lost.", "Replace it", show);
    }),
  ),
);

if (kept) readKept();
else {
  setRecord(localStorage.getItem("record") ?? "");
  listGames();
  if (address().pasted) readRecord();
}
