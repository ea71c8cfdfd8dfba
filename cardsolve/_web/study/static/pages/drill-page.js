// One position after another, with the cost of each answer. The browser keeps the totals.
import {changed, follow, go, numberIn} from "./address.js";
import {Asker} from "./asking.js";
import {byId, make, percent, redraw} from "./components.js";
import {cardCost, discardAdvice, piquetAdvice} from "./piquet-advice.js";
import {piquetTable} from "./piquet-table.js";
import {fixed, plural} from "./prose.js";
import {trucAdvice, trucCost} from "./truc-advice.js";
import {trucTable} from "./truc-table.js";

const form = byId("setup"), asker = new Asker(byId("status"));
const points = cost => `${fixed(cost, 2)} points`;

function aboutDiscard({position: {view}, hand}, compare) {
  const seat = view.seat ? {seat: "younger", elder_took: view.took[0]} : {};
  return {hand, compare, ...seat, opponent_blanche: view.blanche[1 - view.seat]};
}

// For each drill: its table, what to ask about an answer, and how to read what comes back.
const DRILLS = {
  truc: {
    table: (scene, act) => trucTable(scene, act ? scene.actions : [], act),
    route: "/api/truc/advise", about: scene => ({...scene.position, why: true}),
    cost: trucCost, advice: trucAdvice, amount: cost => `${percent(cost, 2)} of a game`, least: 5e-5,
  },
  discards: {
    table: piquetTable, route: "/api/piquet/discard", about: aboutDiscard,
    cost: ({compared}) => compared.close ? 0 : compared.loss, advice: discardAdvice, amount: points, least: 0.005,
  },
  cards: {
    table: piquetTable, route: "/api/piquet/advise", about: scene => scene.position,
    cost: cardCost, advice: piquetAdvice, amount: points, least: 0.005,
  },
};

const kind = () => form.elements.kind.value || "truc";
const totalSoFar = () => JSON.parse(sessionStorage.getItem(`drill ${kind()}`)) ?? {answers: 0, cost: 0};

function showTotal(total = totalSoFar()) {
  const {amount} = DRILLS[kind()], {answers, cost} = total;
  sessionStorage.setItem(`drill ${kind()}`, JSON.stringify(total));
  redraw(byId("total"), answers ? [
    make("b", {}, `${plural(answers, "answer")} cost ${amount(cost)} in all`), `, or ${amount(cost / answers)} each. `,
    make("button", {onclick: () => showTotal({answers: 0, cost: 0})}, "Reset"),
  ] : "No answers yet.");
}

async function judge(scene, action) {
  const drill = DRILLS[kind()];
  const advice = await asker.ask(drill.route, drill.about(scene, action), {waiting: "Weighing your answer"});
  if (!advice) return;
  const cost = drill.cost(advice, action), {answers, cost: before} = totalSoFar();
  showTotal({answers: answers + 1, cost: before + cost});
  redraw(byId("table"), drill.table(scene, null));
  const onward = make("button", {className: "main", onclick: next}, "Next position");
  redraw(byId("verdict"),
    make("p", {className: "lead"}, make("b", {}, cost < drill.least ? "Right: that costs nothing." : `That costs ${drill.amount(cost)}.`)), onward);
  redraw(byId("answer"), drill.advice(advice, action));
  onward.focus();
}

async function next() {
  const hadFocus = byId("verdict").contains(document.activeElement), seed = numberIn("seed");
  for (const name of ["first", "second"]) form.elements[name].closest("label").hidden = kind() !== "truc";
  for (const id of ["table", "verdict", "answer"]) redraw(byId(id));
  showTotal();
  const draw = {score: [numberIn("first", 0), numberIn("second", 0)], seed: seed === undefined ? null : seed + totalSoFar().answers};
  const scene = await asker.ask(`/study/drill/${kind()}`, draw, {waiting: "Dealing"});
  if (!scene) return;
  redraw(byId("table"), DRILLS[kind()].table(scene, action => judge(scene, action)));
  if (hadFocus) byId("table").querySelector("button:enabled").focus();
}

form.onchange = event => go(changed(event));
follow(form, next);
