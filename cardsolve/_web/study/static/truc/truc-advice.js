// Le Truc's advice and reviews, in a player's words.
import {face} from "./cards.js";
import {bar, make, percent} from "./components.js";
import {heading, note, paragraph, plural, table} from "./prose.js";
import {suited, wordsFor} from "./truc-table.js";

const LEAST = 0.005;  // A share that would be printed as 0%.

function summaryOf(actions) {
  const taken = actions.filter(each => each.probability >= LEAST).sort((a, b) => b.probability - a.probability);
  if (taken.length === 1) return `${wordsFor(taken[0].action)}.`;
  return `Mix: ${taken.map(each => `${wordsFor(each.action).toLowerCase()} ${percent(each.probability, 0)}`).join(", ")}.`;
}

function reasonsOf(why) {
  const faceUp = `With all cards face up, your hand would beat ${percent(why.strength, 0)} of the hands that he could be dealt`;
  if (why.call_chance === null) {
    const bet = {value: ", so a bet with it is an honest one.", bluff: ", so a bet with it is a bluff."};
    return `You go on to take this round ${percent(why.round_chance, 0)} of the time. ${faceUp}${bet[why.bet] ?? "."}`;
  }
  const needed = why.break_even === 0 ? "To concede is to lose the game, so any chance will do."
    : `Accepting pays if that is above ${percent(why.break_even_with_bets)}.`;
  return `If you accept, you take this round ${percent(why.call_chance)} of the time. ${needed} `
    + `His bet is a bluff ${percent(why.bluff_chance, 0)} of the time. ${faceUp}.`;
}

/** The mix and the values for a hand. `chosen` is the user's own action, if he has given one. */
export function trucAdvice(advice, chosen = null) {
  const rows = advice.actions.map(({action, probability, value}) => [
    wordsFor(action) + (action === chosen ? " (yours)" : ""),
    [percent(probability), bar([["highest", probability]])],
    percent(value, 2),
  ]);
  return [
    heading("The best play"),
    make("p", {className: "lead"}, summaryOf(advice.actions)),
    table(["Action", "How often", "Your chance of the game"], rows, at => advice.actions[at].action === chosen),
    advice.note && make("p", {className: "notice"}, advice.note),
    advice.why && paragraph(reasonsOf(advice.why)),
    note("Where the best play is a mix, choose by lot: a player who always does the same is easy to read. ",
      `Chances are for best play from here on, which no opponent can beat by more than ${percent(advice.exploitability, 3)} of a game in this round.`),
  ];
}

/** What an action gives up against the advised mix, as a chance of the game. A review says the same. */
export function trucCost(advice, chosen) {
  const expected = advice.actions.reduce((sum, each) => sum + each.probability * each.value, 0);
  return Math.max(0, expected - advice.actions.find(each => each.action === chosen).value);
}

/** The opponent's range: the chance of each rank, and of each hand. */
export function trucRange(range, ranks) {
  const hands = range.filter(([hand]) => hand);
  if (!hands.length) return [];
  const holding = rank => hands.reduce((sum, [hand, chance]) => sum + (hand.includes(rank) ? chance : 0), 0);
  const cells = listed => make("div", {className: "odds-of"}, listed.map(([hand, chance]) =>
    make("div", {}, make("b", {}, hand), chance >= 5e-4 ? percent(chance) : "under 0.1%")));
  const likeliest = hands.slice(0, 12), others = hands.slice(12);
  return [
    heading("What he may hold"),
    note("This is his range: the chance of each holding, from the cards that you have seen and from how he has played, if he plays well."),
    make("div", {className: "pairs"},
      make("div", {}, make("h3", {}, "The chance that he holds one"),
        make("div", {className: "odds-of ranks"}, ranks.map(rank => make("div", {}, face(suited([rank], true)[0]), percent(holding(rank), 0))))),
      make("div", {}, make("h3", {}, "His likeliest hands (T is the ten)"), cells(likeliest),
        others.length > 0 && make("details", {}, make("summary", {}, `${plural(others.length, "other hand")}`), cells(others)))),
  ];
}

/** What each decision in a game cost. */
export function trucReview({decisions, loss}) {
  const costly = decisions.filter(each => each.loss >= 5e-5), fine = decisions.length - costly.length;
  const rows = costly.map(each => [
    [`Round ${each.round}, holding ${each.hand || "no cards"}`, make("small", {}, each.history ? `after ${each.history}` : "at the start")],
    wordsFor(each.action), wordsFor(each.best), percent(each.loss, 2) + (each.on_path ? "" : "*"),
  ]);
  return [
    heading("The review"),
    make("p", {className: "lead"}, `Your ${plural(decisions.length, "decision")} cost ${percent(loss, 2)} of a game in all. Of them, ${fine} cost nothing.`),
    rows.length > 0 && table(["Where", "You chose", "Likeliest best", "Cost"], rows),
    note("A cost is the chance of the game that a choice gave up against best play, judged only by what you could see. Luck has no part in it.",
      costly.some(each => !each.on_path) && " A star marks a position that best play does not come to, where the cost rests on a guess at his hand."),
  ];
}
