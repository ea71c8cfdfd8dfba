// One position after another, with the cost of each answer. The browser keeps the totals.
import { Adviser, amount, verdictOf } from "./advice.js";
import { Asker } from "./asking.js";
import { byId, make, redraw } from "./components.js";
import { address, button, counted, entryOf, follow, go, linkButton, query } from "./page.js";
import { linkTo, stepsOf, Table } from "./table.js";

const NO_ANSWERS = { answers: 0, right: 0, cost: 0, unit: "" };
const { game } = document.body.dataset;
const form = byId("setup");
const asker = new Asker(byId("status"));
const table = new Table(arrive);
const adviser = new Adviser(table.board);
let answer = null; // The user's, with its verdict once that has come.

const totalsKey = () => `drill ${game} ${form.elements.phase?.value ?? ""}`;
const totals = () => JSON.parse(sessionStorage.getItem(totalsKey())) ?? NO_ANSWERS;

function showTotals(latest = totals()) {
  const { answers, right, cost, unit } = latest;
  sessionStorage.setItem(totalsKey(), JSON.stringify(latest));
  const told = [
    make("b", {}, `${right} of ${counted(answers, "answer")} right`),
    `, at a cost of ${amount(cost, unit)} in all. `,
    button("Reset", () => showTotals(NO_ANSWERS), { className: "quiet" }),
  ];
  const first = "What would you do? Each answer is priced against the solver's play.";
  redraw(byId("totals"), make("p", {}, answers ? told : first));
}

function arrive(step) {
  const { frame } = step;
  const explorer = linkTo(`/${game}`, step);
  const controls = answer?.verdict && [
    button("Next position", onward, { className: "main" }),
    explorer && linkButton("Explore", explorer),
  ];
  table.board.show(frame, { act: table.isAtTheEnd && !controls ? judge : null, controls });
  redraw(byId("verdict"), controls && verdictOf(answer.verdict));
  if (controls && table.isAtTheEnd) adviser.show(frame, answer.action);
  else adviser.clear();
}

async function judge(action) {
  if (answer) return;
  const given = { action };
  answer = given;
  const question = { ...table.step.frame.question, action };
  given.verdict = await asker.ask("/study/verdict", question, { waiting: "Weighing your answer" });
  if (answer !== given) return;
  if (!given.verdict) {
    answer = null;
    return;
  }
  const { grade, cost, unit } = given.verdict;
  const before = totals();
  showTotals({
    answers: before.answers + 1,
    right: before.right + (grade ? 0 : 1),
    cost: before.cost + (grade ? cost : 0),
    unit,
  });
  table.show(table.steps);
  table.board.focus();
}

/** After a position that the address gave, such as a mistake from a review, come random ones. */
function onward() {
  if ("at" in address()) location.assign(query({ game }));
  else deal();
}

async function deal() {
  showTotals();
  const { seed, at } = address();
  const fields = { ...Object.fromEntries(new FormData(form)), ...address(), game };
  if (seed) fields.seed = Number(seed) + totals().answers;
  const route = at === undefined ? "/study/drill" : `/study/explore/${game}`;
  form.hidden = at !== undefined;
  byId("study").hidden = false;
  const remedy = linkButton("Start afresh", "/drill");
  const line = await asker.ask(route, fields, { waiting: "Dealing", remedy });
  byId("study").classList.toggle("failed", !line && asker.remarks.length > 0);
  if (!line) return;
  answer = null;
  const steps = stepsOf(line.deals);
  table.show(steps.filter(({ frame }, place) => !place || !(frame.steps > Number(at))));
}

form.onchange = ({ target }) => go(entryOf(target));
follow(form, deal);
