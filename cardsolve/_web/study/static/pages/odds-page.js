// A game's odds at every score. Each is a link to the explorer.
import { Asker } from "./asking.js";
import { byId, make, percent, redraw } from "./components.js";
import { note, query } from "./page.js";

const { game } = document.body.dataset;

function tableFor(seat, points, chanceAt) {
  const cell = (me, opponent) => {
    const chance = chanceAt(me, opponent);
    const link = { href: `/${game}${query({ seat, me, opponent })}` };
    const drawn = make("td", {}, make("a", link, (100 * chance).toFixed(0)));
    drawn.title = `${me} to ${opponent}: ${percent(chance, 2)}`;
    drawn.className = chance < 0.5 ? "behind" : "ahead";
    drawn.style.setProperty("--lean", percent(Math.abs(chance - 0.5)));
    return drawn;
  };
  const heads = points.map((each) => make("th", { scope: "col" }, each));
  const rows = points.map((me) =>
    make(
      "tr",
      {},
      make("th", { scope: "row" }, me),
      points.map((each) => cell(me, each)),
    ),
  );
  return make(
    "section",
    { className: "panel" },
    make("h2", {}, `You are the ${seat}`),
    note("Your points go down, and his go across."),
    make("table", { className: "odds" }, make("tr", {}, make("td"), heads), rows),
  );
}

const odds = await new Asker(byId("status")).ask("/study/odds", { game });
if (odds) {
  const points = [...new Set(Object.keys(odds.scores).map((score) => Number(score.split("-")[0])))];
  const error = Math.max(
    ...Object.values(odds.scores).map((it) => Math.max(it.upper - it.value, it.value - it.lower)),
  );
  redraw(
    byId("odds"),
    tableFor("non-dealer", points, (me, his) => odds.scores[`${me}-${his}`].value),
    tableFor("dealer", points, (me, his) => 1 - odds.scores[`${his}-${me}`].value),
  );
  redraw(byId("bound"), `Before rounding, each is within ${percent(error, 3)} of its exact value.`);
}
