// Piquet's advice, counts and reviews, in a player's words.
import {SUITS, face, withCards} from "./cards.js";
import {make, percent} from "./components.js";
import {wordsFor} from "./piquet-table.js";
import {fixed, heading, note, paragraph, plural, table} from "./prose.js";

const SEATS = ["Elder", "Younger"];
const BY_LUCK = "The first is advised: it did best in a larger trial, and another can show more here by luck. ";

const withError = (value, error, digits) => [fixed(value, digits), error >= 0.005 && make("small", {}, `± ${fixed(error, digits)}`)];

function prospectsOf(prospects, phase) {
  if (!prospects) return [];
  const rows = Object.entries(prospects).map(([action, each]) =>
    [wordsFor(phase, action), ...[each.win, each.rubicon, each.rubiconed].map(chance => percent(chance, 0))]);
  return [
    make("h3", {}, "Your chances in the partie"),
    table(["", "You win", "You rubicon him", "He rubicons you"], rows),
    note("A loser who ends short of 100 is rubiconed, and pays far more."),
  ];
}

/** What a discard of the user's own costs, in a sentence. */
export function priceOf({compared, best}) {
  if (compared.discard.join() === best.join()) return "That is the best discard.";
  if (compared.close) return "That is as good as the best, as far as these deals can tell.";
  return `That costs ${fixed(compared.loss)} ± ${fixed(compared.loss_stderr)} points against the best.`;
}

/** The best discards, and the user's own if he has given one. */
export function discardAdvice(advice) {
  const isOwn = each => each.discard.join() === advice.compared?.discard.join();
  const listed = [...advice.options, ...(advice.compared && !advice.options.some(isOwn) ? [advice.compared] : [])];
  const name = each => [wordsFor("exchange", each.discard.join(" ") || "nothing"), isOwn(each) && " (yours)"];
  const worths = listed.map((each, at) =>
    [name(each), withError(each.value, each.stderr, 1), !at ? "best" : each.close ? "as good" : withError(each.loss, each.loss_stderr, 1)]);
  const chances = listed.flatMap(each => [[name(each)], Object.values(each.chances).map(chance => percent(chance, 0))]);
  return [
    heading("The best discard"),
    advice.announce !== null && paragraph(advice.announce ? "Announce carte blanche first." : "Keep your carte blanche quiet."),
    advice.best.length ? make("div", {className: "cards"}, advice.best.map(card => face(card))) : paragraph("Throw nothing."),
    table(["Throw", "Worth", "Cost"], worths, at => isOwn(listed[at])),
    note(`Worth is the average of ${advice.deals.toLocaleString("en")} random deals, in ${advice.unit}. Cost is how far that falls short of the best. `,
      listed.some(each => each.loss < 0) && BY_LUCK, "The ± is the usual error from trying only some deals."),
    make("details", {}, make("summary", {}, "How often each discard scores"),
      table(["Point", "Sequence", "Set", "Cards", "Pique"], chances),
      note("Cards is winning most of the tricks. Pique includes repique.")),
    prospectsOf(advice.prospects, "exchange"),
  ];
}

function holdingsOf({opponent}) {
  if (!Object.keys(opponent).length) return [];
  const cell = card => make("div", {}, card in opponent && [make("b", {}, withCards(card)), percent(opponent[card], 0)]);
  return [make("h3", {}, "The chance that he holds each card"),
    make("div", {className: "odds-of pack"}, [...SUITS].flatMap(suit => [..."AKQJT987"].map(rank => cell(rank + suit))))];
}

/** Advice on any step. `chosen` is the user's own action, if he has given one. */
export function piquetAdvice(advice, chosen = null) {
  const {options, phase, probabilities} = advice;
  const rows = options.map(({action, value, stderr}) =>
    [[wordsFor(phase, action), action === chosen && " (yours)"], percent(probabilities[action], 0), withError(value, stderr, 2)]);
  const verb = {exchange: "Throw ", play: "Play ", point: "Declare ", sequence: "Declare ", set: "Declare "}[phase];
  const isMixed = probabilities[advice.best] < 0.995;
  return [
    heading("The best play"),
    make("p", {className: "lead"}, advice.best !== "nothing" && verb, wordsFor(phase, advice.best),
      isMixed ? " most often. Choose by lot, so that he cannot read you." : "."),
    table(["Action", "How often", "Worth"], rows, at => options[at].action === chosen),
    note(`Worth is the average over the hands that he may hold, in ${advice.unit}. `,
      options.some(each => each.stderr >= 0.005) && "The ± is the usual error from trying only some of them. ",
      phase === "exchange" && options.some(each => each.value > options[0].value) && BY_LUCK),
    make("details", {}, make("summary", {}, "How this was found"), note(advice.note)),
    prospectsOf(advice.prospects, phase),
    holdingsOf(advice),
  ];
}

/** What a card gives up against the advised one. As in a review, one that is in the mix gives up nothing. */
export function cardCost({options, probabilities}, chosen) {
  return probabilities[chosen] ? 0 : Math.max(0, options[0].value - options.find(each => each.action === chosen).value);
}

function sheetOf({form, players, rows, balances, unit}) {
  const lines = rows.map(row => [row.players.map((name, at) => `${name} ${row.points[at]}`).join(", "), ...row.balances]);
  return [
    heading(`The sheet (${form})`),
    table(["Played", ...players], [...lines, ["In all", ...players.map(name => balances[name])]], at => at === rows.length),
    note(`Each figure is a player's balance so far, in ${unit}.`),
  ];
}

function settlementOf({partie, payment, players, unit}) {
  const totals = `Totals: ${players.map((name, at) => `${name} ${partie.totals[at]}`).join(", ")}.`;
  const games = partie.games ? ` Games: ${players.map((name, at) => `${name} ${partie.games[at]}`).join(", ")}.` : "";
  const paid = payment === null ? " The partie is not over."
    : payment ? ` ${players[Number(payment < 0)]} wins the partie, by ${Math.abs(payment)} ${unit}.` : " The partie is drawn.";
  return [make("p", {className: "lead"}, totals + games + paid), note(`${players[0]} is Elder in the odd deals.`)];
}

/** The count of a record, line by line; or its sheet. */
export function piquetCount(answer) {
  if (answer.form) return sheetOf(answer);
  const deals = answer.deals.map(({elder, younger, over, items}, at) => {
    const rows = items.map(item => [[`${SEATS[item.seat]}: `, withCards(item.reason)], item.points, item.total]);
    const number = answer.partie ? answer.partie.deals - answer.deals.filter(each => each.over).length + at + 1 : 1;
    return make("details", {open: answer.deals.length === 1, className: "narrow"},
      make("summary", {}, `Deal ${number}: Elder ${elder}, Younger ${younger}${over ? "" : " so far"}`),
      rows.length > 0 && table(["Counted", "Points", "Making"], rows));
  });
  return [heading("The count"), answer.partie && settlementOf(answer), deals];
}

/** What each decision in a record cost. */
export function piquetReview({decisions, loss, unit}) {
  const costly = decisions.filter(each => each.loss >= 0.005).sort((a, b) => b.loss - a.loss);
  const rows = costly.map(each => [
    [`Deal ${each.deal}, ${each.seat === "elder" ? "Elder" : "Younger"}: ${each.trick ? `trick ${each.trick}` : each.phase}`,
      make("small", {}, withCards(each.hand))],
    wordsFor(each.phase, each.action), wordsFor(each.phase, each.best), withError(each.loss, each.stderr, 2),
  ]);
  const units = unit === "final payment" ? "points of the final payment" : unit;
  return [
    heading("The review"),
    make("p", {className: "lead"},
      `${plural(decisions.length, "decision")} cost ${fixed(loss, 2)} ${units} in all. Of them, ${decisions.length - costly.length} cost nothing.`),
    rows.length > 0 && table(["Where", "Chosen", "Best", "Cost"], rows),
    note("A cost is what a choice gave up against the best play, on average, judged only by what its player could see. The ± is the usual error from trying only some deals."),
  ];
}
