// Le Truc for an app: the rules, and a reader of the policy that `cardsolve truc bundle` writes.
// It runs in browsers and in Node 20 or later, and has no dependencies.
//
//     const policy = new Policy((name) => fetch(`bot/${name}`));
//     await policy.mix({ hand: "7 A 9", history: "K", me: 8, opponent: 10 });
//
// Seat 0 is the non-dealer and seat 1 the dealer. The format is in cardsolve's docs/bundle.md.

/**
 * @typedef {object} Rules The rule options, under the names that cardsolve gives them.
 * @property {number} ranks How many ranks the pack has, from the top.
 * @property {number} copies The cards of each rank.
 * @property {number} target The points that win a game.
 * @property {boolean} alternate_raises Nobody may bet twice running.
 * @property {boolean} doubling A raise doubles the stake.
 * @property {boolean} spoiler_leads Whoever spoils a trick leads to the next.
 * @property {boolean} non_dealer_wins_ties Three spoilt tricks go to the non-dealer.
 * @property {boolean} sixes The pack has sixes in place of eights.
 */

/** @typedef {string | readonly string[]} Words Cards or actions: "7 A 9", or ["7", "A", "9"]. */

/**
 * @typedef {object} View What the player to act knows.
 * @property {Words} hand His three cards as dealt, or those that he still holds.
 * @property {Words} [history] What both players have done, such as "K raise accept".
 * @property {number} [me] His points.
 * @property {number} [opponent] The other player's points.
 */

/** @typedef {() => number} Random Gives a number from 0 up to 1, as `Math.random` does. */

/** @typedef {Uint8Array | ArrayBuffer | Blob | Response} Bytes */

const FORMAT = "cardsolve Le Truc game policy";
const VERSION = 1;
const INDEX = "policy.json";

const HAND_SIZE = 3;
const SEATS = ["non-dealer", "dealer"];
const CARDS = ["7", "8", "6", "A", "K", "Q", "J", "T", "9"]; // High to low. A pack has 8 or 6.

/** @type {Rules} */
const USUAL_RULES = {
  ranks: 8,
  copies: 4,
  target: 12,
  alternate_raises: false,
  doubling: false,
  spoiler_leads: false,
  non_dealer_wins_ties: false,
  sixes: false,
};

/** A position, an action or an argument that cannot be right. */
export class InputError extends Error {
  name = "InputError";
}

/** A file of the bundle that is missing, damaged, or from another bundle or version. */
export class FileError extends Error {
  name = "FileError";
}

// Checking arguments

/** @param {unknown} value */
function quoted(value) {
  return typeof value === "string" || Array.isArray(value) ? JSON.stringify(value) : String(value);
}

/** @param {string} name @param {number} value @param {number} least */
function wholeNumber(name, value, least, most = Infinity) {
  if (Number.isInteger(value) && least <= value && value <= most) return value;
  const range = most === Infinity ? `${least} or more` : `from ${least} to ${most}`;
  throw new InputError(`${name} must be a whole number, ${range}, not ${quoted(value)}`);
}

/** @template Item @param {readonly Item[]} items @param {string} expected */
function pair(items, expected) {
  if (Array.isArray(items) && items.length === 2) return /** @type {Item[]} */ (items);
  throw new InputError(`${expected}, not ${quoted(items)}`);
}

/** Refuse a misspelt field, which would otherwise take its default without a word.
 * @param {string} name @param {object} given @param {string[]} known */
function checkFields(name, given, known) {
  const expected = `${name} must be an object with any of ${known.join(", ")}`;
  if (typeof given !== "object" || given === null) {
    throw new InputError(`${expected}, not ${quoted(given)}`);
  }
  if (given instanceof Promise) throw new InputError(`${expected}, not a promise; await it`);
  const unknown = Object.keys(given).find((field) => !known.includes(field));
  if (unknown) throw new InputError(`${expected}, but has ${quoted(unknown)}`);
}

/** @param {Partial<Rules>} options @returns {Readonly<Rules>} */
function checkedRules(options) {
  checkFields("the rules", options, Object.keys(USUAL_RULES));
  const rules = { ...USUAL_RULES, ...options };
  const { ranks, copies, target, ...switches } = rules;
  wholeNumber("ranks", ranks, 2, USUAL_RULES.ranks);
  wholeNumber("copies", copies, Math.ceil((2 * HAND_SIZE) / ranks), 16);
  wholeNumber("target", target, 1, 100);
  for (const [name, on] of Object.entries(switches)) {
    if (typeof on !== "boolean") throw new InputError(`${name} must be true or false`);
  }
  return Object.freeze(rules);
}

/** @param {readonly number[]} score @param {Rules} rules */
function checkedScore(score, rules) {
  const both = pair(score, "a score is two numbers, the non-dealer's first");
  return both.map((points) => wholeNumber("a score", points, 0, rules.target - 1));
}

/** Cards in upper case, and other actions in lower case.
 * @param {string} name @param {Words} text */
function words(name, text) {
  if (typeof text !== "string" && !Array.isArray(text)) {
    throw new InputError(`the ${name} must be text or an array, not ${quoted(text)}`);
  }
  const typed = String(text).match(/[^\s,]+/g) ?? [];
  return typed.map((word) => (word.length === 1 ? word.toUpperCase() : word.toLowerCase()));
}

/** @param {readonly string[]} cards @param {Rules} rules */
function checkInPack(cards, rules) {
  const ranks = ranksIn(rules);
  for (const card of cards) {
    if (!ranks.includes(card)) {
      throw new InputError(`${quoted(card)} is not a card; the cards are ${ranks.join(" ")}`);
    }
    if (count(cards, card) > rules.copies) {
      throw new InputError(
        `too many of ${quoted(card)}: the pack has ${rules.copies} of each rank`,
      );
    }
  }
}

// Cards

/**
 * The ranks that the pack has, high to low.
 * @param {Partial<Rules>} rules
 * @returns {string[]}
 */
export function ranksIn({ ranks = USUAL_RULES.ranks, sixes = false } = {}) {
  return CARDS.filter((card) => card !== (sixes ? "8" : "6")).slice(0, ranks);
}

/** Negative if the first card is the higher. @param {string} first @param {string} second */
function compareCards(first, second) {
  return CARDS.indexOf(first) - CARDS.indexOf(second);
}

/** @param {readonly unknown[]} items @param {unknown} item */
function count(items, item) {
  return items.filter((each) => each === item).length;
}

/** @param {readonly string[]} hand @param {string} card */
function without(hand, card) {
  const place = hand.indexOf(card);
  return hand.filter((_, at) => at !== place);
}

/** Every hand of some size, in dictionary order, whether or not the pack has enough copies for it.
 * @param {string[]} ranks @param {number} size @returns {string[][]} */
function handsOf(ranks, size) {
  if (size === 0) return [[]];
  return ranks.flatMap((card, at) =>
    handsOf(ranks.slice(at), size - 1).map((rest) => [card, ...rest]),
  );
}

/**
 * Two hands from a freshly shuffled pack, for `Round.of` or `redeal`.
 * @param {Partial<Rules>} rules
 * @param {Random} random
 * @returns {string[][]}
 */
export function shuffledHands(rules = {}, random = Math.random) {
  const checked = checkedRules(rules);
  const pack = ranksIn(checked).flatMap((card) => Array(checked.copies).fill(card));
  const draw = () => pack.splice(Math.floor(drawn(random) * pack.length), 1)[0];
  return SEATS.map(() => Array.from({ length: HAND_SIZE }, draw).sort(compareCards));
}

/** @param {Random} random */
function drawn(random) {
  const number = typeof random === "function" ? random() : Number.NaN;
  if (number >= 0 && number < 1) return number;
  throw new InputError("random must be a function that gives a number from 0 up to 1");
}

// The rules

/** How a round stands: all that the rules need to know, apart from the hands. It never changes. */
class Situation {
  mayPropose = true;
  /** @type {readonly (number | null)[]} The winner of each, or null for a spoilt one. */
  tricks = [];
  leader = 0;
  /** @type {string | null} */
  lead = null;
  stake = 1;
  /** @type {string | null} A proposal or a bet that awaits its answer. */
  offer = null;
  /** Whether the player whose card is due has used his bet for that card. */
  hasBet = false;
  /** @type {number | null} The player who must wait for his opponent to bet. */
  barred = null;
  /** @type {number | null} */
  winner = null;

  /** @param {Rules} rules @param {number} ceiling The stake that wins either player the game. */
  constructor(rules, ceiling) {
    this.rules = rules;
    this.ceiling = ceiling;
  }

  /** The start of a round. @param {Rules} rules @param {readonly number[]} score In any order. */
  static opening(rules, score) {
    return new Situation(rules, rules.target - Math.min(...score));
  }

  /** The seat that plays the next card. */
  get due() {
    return this.lead === null ? this.leader : 1 - this.leader;
  }

  /** The seat that acts next. */
  get seat() {
    return this.offer ? 1 - this.due : this.due;
  }

  get over() {
    return this.winner !== null || this.tricks.length === HAND_SIZE;
  }

  /** The stake if the waiting bet is accepted. */
  get offered() {
    if (this.offer === "reste") return this.ceiling;
    if (this.offer !== "raise") return this.stake;
    return this.rules.doubling || this.stake === 1 ? 2 * this.stake : this.stake + 2;
  }

  /** How many cards a seat still holds. @param {number} seat */
  held(seat) {
    const beforeThisTrick = HAND_SIZE - this.tricks.length;
    return this.lead !== null && seat === this.leader ? beforeThisTrick - 1 : beforeThisTrick;
  }

  bets() {
    const closed = this.offer || this.hasBet || this.stake >= this.ceiling;
    return closed || this.barred === this.due ? [] : ["raise", "reste"];
  }

  /** What a player with these cards may do. @param {readonly string[]} cards High to low. */
  actions(cards) {
    if (this.over) return [];
    if (this.offer) return this.offer === "propose" ? ["agree", "refuse"] : ["accept", "concede"];
    return [...new Set(cards), ...this.bets(), ...(this.mayPropose ? ["propose"] : [])];
  }

  /** An action as a history holds it, if it is legal. A player may also concede unprompted, and
   * accept a reste by saying it back. @param {string} action @param {readonly string[]} cards */
  checked(action, cards) {
    if (this.over) throw new InputError(`${quoted(action)} comes after the end of the round`);
    if (action === "reste" && this.offer === "reste") return "accept";
    const legal = this.actions(cards);
    if (legal.includes(action) || (action === "concede" && this.offer !== "propose")) return action;
    throw new InputError(
      `${quoted(action)} is not legal here; legal for the ${SEATS[this.seat]}: ${legal.join(", ")}`,
    );
  }

  /** The situation after a legal action. @param {string} action @returns {Situation} */
  after(action) {
    const next = new Situation(this.rules, this.ceiling);
    next.mayPropose = false;
    next.tricks = this.tricks;
    next.leader = this.leader;
    next.lead = this.lead;
    next.stake = action === "accept" ? this.offered : this.stake;
    next.hasBet = action === "accept";
    next.barred = action === "accept" && this.rules.alternate_raises ? this.due : this.barred;
    if (action === "concede") next.winner = 1 - this.seat;
    else if (CARDS.includes(action)) next.#play(action);
    else if (!this.offer) next.offer = action;
    return next;
  }

  /** The part of `after` that plays a card. @param {string} card */
  #play(card) {
    const { lead, rules } = this;
    if (lead === null) {
      this.lead = card;
      return;
    }
    if (card === lead ? rules.spoiler_leads : compareCards(card, lead) < 0) this.leader = this.due;
    this.lead = null;
    this.tricks = [...this.tricks, card === lead ? null : this.leader];
    this.winner = winnerBy(this.tricks, rules);
  }
}

/** Two tricks win a round. Once a trick is spoilt, the first that was won decides it.
 * @param {readonly (number | null)[]} tricks @param {Rules} rules */
function winnerBy(tricks, rules) {
  const won = tricks.filter((seat) => seat !== null);
  if (won.length === 0) return rules.non_dealer_wins_ties && tricks.length === HAND_SIZE ? 0 : null;
  if (won.length < tricks.length) return won[0];
  return won.find((seat) => count(won, seat) === 2) ?? null;
}

/** Check a view, and work out how its round stands. @param {View} view @param {Rules} rules */
function readView(view, rules) {
  checkFields("a position", view, ["hand", "history", "me", "opponent"]);
  const { me = 0, opponent = 0 } = view;
  wholeNumber("me", me, 0, rules.target - 1);
  wholeNumber("opponent", opponent, 0, rules.target - 1);
  const ranks = ranksIn(rules);
  /** @type {{ before: Situation, action: string }[]} */
  const steps = [];
  let situation = Situation.opening(rules, [me, opponent]);
  for (const [at, word] of words("history", view.history ?? "").entries()) {
    try {
      steps.push({ before: situation, action: situation.checked(word, ranks) });
    } catch (error) {
      throw new InputError(`word ${at + 1} of the history: ${messageOf(error)}`);
    }
    situation = situation.after(steps[at].action);
  }
  if (situation.over) throw new InputError("the history ends the round, so nothing is legal");

  const { seat } = situation;
  const [own, others] = [seat, 1 - seat].map((player) =>
    steps
      .filter(({ before, action }) => before.seat === player && CARDS.includes(action))
      .map(({ action }) => action),
  );
  const given = words("hand", view.hand);
  const dealt = given.length === HAND_SIZE ? given : [...given, ...own];
  const seen = [...dealt, ...others];
  checkInPack(seen, rules);
  const hand = own.reduce(without, dealt.slice()).sort(compareCards);
  if (dealt.length !== HAND_SIZE || hand.length !== situation.held(seat)) {
    throw new InputError(
      `the hand ${quoted(given.join(" "))} cannot be that of the ${SEATS[seat]}, who is to act ` +
        `and has played ${own.join(" ") || "nothing"}; give his cards as dealt, or as still held`,
    );
  }
  return { situation, steps, hand, seen, score: seat === 0 ? [me, opponent] : [opponent, me] };
}

/** @param {unknown} error */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * What the player to act may do: his cards from high to low, and then the rest.
 * @param {View} view
 * @param {Partial<Rules>} rules
 * @returns {string[]}
 */
export function legalActions(view, rules = {}) {
  const { situation, hand } = readView(view, checkedRules(rules));
  return situation.actions(hand);
}

/** One round, with both hands. It never changes: `after` returns the next state. */
export class Round {
  #situation;

  /**
   * @private
   * @param {Situation} situation
   * @param {Pick<Round, "score" | "hands" | "played" | "history">} fields
   */
  constructor(situation, { score, hands, played, history }) {
    this.#situation = situation;
    /** @type {Readonly<Rules>} */
    this.rules = situation.rules;
    /** @type {readonly number[]} Both players' points before the round, the non-dealer's first. */
    this.score = score;
    /** @type {readonly (readonly string[])[]} By seat, the cards still held, high to low. */
    this.hands = hands;
    /** @type {readonly (readonly string[])[]} By seat, the cards played, in order. */
    this.played = played;
    /** @type {readonly string[]} Every action so far. */
    this.history = history;
    /** The seat that won each whole trick, or null for a spoilt one. */
    this.tricks = situation.tricks;
    /** The seat that acts next. */
    this.seat = situation.seat;
    /** The points that the winner scores. After a reste, enough to put either player out. */
    this.stake = situation.stake;
    /** "propose", "raise" or "reste", if one awaits its answer. */
    this.offer = situation.offer;
    /** The stake if that is accepted. */
    this.offered = situation.offered;
    /** Whether the round is won or void. */
    this.over = situation.over;
    /** The seat that has won, or null if the round is void or still in play. */
    this.winner = situation.winner;
    /** Whether the dealer has agreed to a redeal, so that `redeal` must come next. */
    this.redealDue = !this.over && hands.every((hand) => hand.length === 0);
    Object.freeze(this);
  }

  /**
   * Start a round with the given hands.
   * @param {readonly Words[]} hands The non-dealer's and the dealer's.
   * @param {readonly number[]} score Both players' points, the non-dealer's first.
   * @param {Partial<Rules>} rules
   * @returns {Round}
   */
  static of(hands, score = [0, 0], rules = {}) {
    const checked = checkedRules(rules);
    const points = checkedScore(score, checked);
    const undealt = { score: points, hands: [[], []], played: [[], []], history: [] };
    return new Round(Situation.opening(checked, points), undealt).redeal(hands);
  }

  /**
   * The legal actions. `after` also takes an unprompted "concede", and "reste" to a reste.
   * @returns {string[]}
   */
  actions() {
    return this.redealDue ? [] : this.#situation.actions(this.hands[this.seat]);
  }

  /**
   * What the seat to act knows, which is what a `Policy` takes.
   * @returns {Required<View>}
   */
  view() {
    const { seat, score, hands, history } = this;
    return { hand: hands[seat], history, me: score[seat], opponent: score[1 - seat] };
  }

  /**
   * Take the next player's action.
   * @param {string} action A card, or raise, reste, accept, concede, propose, agree or refuse.
   * @returns {Round}
   */
  after(action) {
    if (this.redealDue) throw new InputError("nothing is legal before the agreed redeal");
    const { seat, score } = this;
    const taken = this.#situation.checked(words("action", action).join(" "), this.hands[seat]);
    const hands = taken === "agree" ? [[], []] : [...this.hands];
    const played = [...this.played];
    if (CARDS.includes(taken)) {
      hands[seat] = without(hands[seat], taken);
      played[seat] = [...played[seat], taken];
    }
    const history = [...this.history, taken];
    return new Round(this.#situation.after(taken), { score, hands, played, history });
  }

  /**
   * Give both players new hands, when `redealDue`.
   * @param {readonly Words[]} hands As for `of`. By default the pack is shuffled.
   * @returns {Round}
   */
  redeal(hands = shuffledHands(this.rules)) {
    if (!this.redealDue) throw new InputError("no redeal has been agreed");
    const expected = `a deal is two hands of ${HAND_SIZE} cards, such as ["7 A 9", "K K Q"]`;
    const dealt = pair(hands, expected).map((hand) => words("hand", hand).sort(compareCards));
    if (dealt.some((hand) => hand.length !== HAND_SIZE)) {
      throw new InputError(`${expected}, not ${quoted(hands)}`);
    }
    checkInPack(dealt.flat(), this.rules);
    return new Round(this.#situation, { ...this, hands: dealt });
  }
}

/** A game between players 0 and 1, who change seats after every round. It never changes. */
export class Game {
  /**
   * @param {Partial<Rules>} rules
   * @param {readonly number[]} points Each player's.
   * @param {number} dealer The player who deals the next round.
   */
  constructor(rules = {}, points = [0, 0], dealer = 1) {
    this.rules = checkedRules(rules);
    /** @type {readonly number[]} */
    this.points = pair(points, "points must be two numbers, player 0's first").map((each) =>
      wholeNumber("each player's points", each, 0),
    );
    this.dealer = wholeNumber("dealer", dealer, 0, 1);
    /** @type {readonly number[]} The points as the next round sees them: the non-dealer's first. */
    this.score = [points[1 - dealer], points[dealer]];
    /** The player who has reached the target, or null. */
    this.winner = [0, 1].find((player) => points[player] >= this.rules.target) ?? null;
    this.over = this.winner !== null;
    Object.freeze(this);
  }

  /**
   * The player who has a seat in the next round.
   * @param {number} seat
   * @returns {number}
   */
  player(seat) {
    return wholeNumber("seat", seat, 0, 1) === 1 ? this.dealer : 1 - this.dealer;
  }

  /**
   * Start the next round, from a shuffled pack.
   * @param {Random} random
   * @returns {Round}
   */
  deal(random = Math.random) {
    if (this.over) throw new InputError("the game is over");
    return Round.of(shuffledHands(this.rules, random), this.score, this.rules);
  }

  /**
   * Score a round, and pass the deal.
   * @param {Round} round The one that `deal` started, played to its end.
   * @returns {Game}
   */
  after(round) {
    if (!(round instanceof Round && round.over)) {
      throw new InputError("only a Round that is over can be scored");
    }
    if (JSON.stringify([round.score, round.rules]) !== JSON.stringify([this.score, this.rules])) {
      throw new InputError("the round is not this game's next: its score or its rules differ");
    }
    const points = [...this.points];
    if (round.winner !== null) points[this.player(round.winner)] += round.stake;
    return new Game(this.rules, points, 1 - this.dealer);
  }
}

// The policy

/**
 * Finds a position's weights in a score's file, without unfolding the round's tree.
 *
 * A *row* is one action of one hand after one history, and has one weight. Each seat's rows go by
 * histories depth first, then hands, then actions. How many lie in a subtree depends only on its
 * situation, so a history's first row is the sum of the sizes of the subtrees before it.
 */
class RowIndex {
  /** @type {Map<string, number[]>} */
  #sizes = new Map();
  #ranks;
  #hands;
  #cardRows;

  /** @param {Rules} rules */
  constructor(rules) {
    this.#ranks = ranksIn(rules);
    const bySize = Array.from({ length: HAND_SIZE + 1 }, (_, size) => handsOf(this.#ranks, size));
    this.#hands = bySize.map((hands) => hands.map(String));
    // By the size and the number of a hand: how many distinct cards the hands before it can play.
    this.#cardRows = bySize.map((hands) => {
      const totals = [0];
      for (const [at, hand] of hands.entries()) totals.push(totals[at] + new Set(hand).size);
      return totals;
    });
  }

  /** How many rows each seat has in a situation and after it.
   * @param {Situation} situation @returns {number[]} */
  sizes(situation) {
    if (!hasRows(situation)) return [0, 0];
    const { ceiling, tricks, leader, lead, stake, offer, hasBet, barred } = situation;
    const key = [ceiling, leader, lead, stake, offer, hasBet, barred, ...tricks].join();
    const sizes = this.#sizes.get(key) ?? this.#rowsBefore(situation, null);
    this.#sizes.set(key, sizes);
    return sizes;
  }

  /** The first row of a position, among those of the seat to act.
   * @param {ReturnType<typeof readView>} position */
  firstRow({ situation, steps, hand }) {
    const play = steps[0]?.action === "propose" ? steps.slice(2) : steps;
    let row = this.#rowsOfHands(situation, this.#hands[hand.length].indexOf(String(hand)));
    for (const { before, action } of play) row += this.#rowsBefore(before, action)[situation.seat];
    return row;
  }

  /** The rows that the first hands have in one situation.
   * @param {Situation} situation @param {number} hands How many. */
  #rowsOfHands(situation, hands) {
    if (situation.offer) return 2 * hands;
    return this.#cardRows[situation.held(situation.seat)][hands] + hands * situation.bets().length;
  }

  /** By seat, the rows of a situation and of the subtrees that come before an action's, or of all.
   * @param {Situation} situation @param {string | null} action */
  #rowsBefore(situation, action) {
    const { seat, offer } = situation;
    const rows = [0, 0];
    rows[seat] = this.#rowsOfHands(situation, this.#hands[situation.held(seat)].length);
    for (const earlier of offer ? ["accept", "concede"] : [...this.#ranks, ...situation.bets()]) {
      if (earlier === action) break;
      const sizes = this.sizes(situation.after(earlier));
      rows[0] += sizes[0];
      rows[1] += sizes[1];
    }
    return rows;
  }
}

/** Whether a file has rows for a situation. It has none for a sixth card with no bet to be had.
 * @param {Situation} situation */
function hasRows(situation) {
  if (situation.over) return false;
  const sixthCardDue = situation.tricks.length === HAND_SIZE - 1 && situation.lead !== null;
  return !sixthCardDue || situation.offer !== null || situation.bets().length > 0;
}

/** A sound action from the cards alone, for a line that the file leaves out. It never bets.
 * @param {ReturnType<typeof readView>} position */
function fallback({ situation, hand, seen, score }) {
  const { seat, rules } = situation;
  if (situation.offer) {
    const fatal = score[1 - seat] + situation.stake >= rules.target;
    const strong = strength(situation.after("accept"), seat, hand, seen) > 0.5;
    return fatal || strong ? "accept" : "concede";
  }
  const after = hand.map((card) =>
    strength(situation.after(card), seat, without(hand, card), seen),
  );
  return hand[after.indexOf(Math.max(...after))];
}

/** The chance that a seat's hand wins face up against one drawn at random from the unseen cards.
 * @param {Situation} situation @param {number} seat
 * @param {string[]} hand @param {string[]} seen */
function strength(situation, seat, hand, seen) {
  const { rules } = situation;
  let [won, all] = [0, 0];
  for (const other of handsOf(ranksIn(rules), situation.held(1 - seat))) {
    let ways = 1; // To draw it: a product of binomial coefficients.
    for (const [at, card] of other.entries()) {
      const taken = count(other.slice(0, at), card);
      ways = (ways * (rules.copies - count(seen, card) - taken)) / (taken + 1);
    }
    all += ways;
    if (winsFaceUp(situation, seat, hand, other)) won += ways;
  }
  return won / all;
}

/** Whether a seat can force a win, if the rest is played face up with no bets.
 * @param {Situation} situation @param {number} seat @param {string[]} hand @param {string[]} other
 * @returns {boolean} */
function winsFaceUp(situation, seat, hand, other) {
  if (situation.over) return situation.winner === seat;
  return situation.due === seat
    ? hand.some((card) => winsFaceUp(situation.after(card), seat, without(hand, card), other))
    : other.every((card) => winsFaceUp(situation.after(card), seat, hand, without(other, card)));
}

/** @typedef {Record<string, { size: number, adler32: number }>} Fingerprints By a file's name. */

/** @param {Uint8Array} bytes */
function parseIndex(bytes) {
  /** @type {{ format: string, version: number, rules: Rules, files: Fingerprints }} */
  let index;
  try {
    index = JSON.parse(new TextDecoder().decode(bytes));
  } catch (cause) {
    throw new FileError(`${INDEX} is cut short or damaged (${messageOf(cause)})`, { cause });
  }
  if (index?.format !== FORMAT) throw new FileError(`${INDEX} is not the index of a bundle`);
  if (index.version !== VERSION) {
    throw new FileError(
      `${INDEX} has format version ${index.version}, and this truc.mjs reads version ${VERSION}; ` +
        "use the truc.mjs that came with the bundle",
    );
  }
  try {
    const rules = checkedRules(index.rules);
    return { rules, files: index.files ?? {}, rows: new RowIndex(rules) };
  } catch (cause) {
    throw new FileError(`${INDEX} is damaged (${messageOf(cause)})`, { cause });
  }
}

/** Inflate a zlib stream, which also verifies its checksum.
 * @param {Uint8Array} bytes @param {number} size The most bytes that it may give.
 * @returns {Promise<Uint8Array>} */
async function inflate(bytes, size) {
  // Node's own zlib is several times quicker. Asking for it like this keeps it from bundlers.
  const zlib = Reflect.get(globalThis, "process")?.getBuiltinModule?.("node:zlib");
  if (zlib) return zlib.inflateSync(bytes, { chunkSize: size + 64, maxOutputLength: size });

  const inflated = new Uint8Array(size);
  const stream = new Blob([bytes.slice()]).stream();
  const reader = stream.pipeThrough(new DecompressionStream("deflate")).getReader();
  let filled = 0;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    inflated.set(part.value, filled);
    filled += part.value.length;
  }
  return inflated.subarray(0, filled);
}

/** The policy in a bundle. It loads a score's file when it is first asked about that score. */
export class Policy {
  #load;
  #keep;
  /** @type {Promise<ReturnType<typeof parseIndex>> | null} */
  #index = null;
  /** @type {Map<string, Promise<Uint8Array[]>>} Each seat's weights by file, newest last. */
  #rounds = new Map();

  /**
   * @param {(name: string) => Bytes | Promise<Bytes>} load Gets a file of the bundle by its name.
   * @param {{ keep?: number }} options `keep` is how many scores stay in memory: by default 2.
   */
  constructor(load, options = {}) {
    if (typeof load !== "function") {
      throw new InputError("a Policy takes a function from a file's name to its bytes");
    }
    checkFields("the options", options, ["keep"]);
    this.#load = load;
    this.#keep = wholeNumber("keep", options.keep ?? 2, 1);
    Object.freeze(this);
  }

  /**
   * The rules that the bundle was solved for, to give to a `Game` or a `Round`.
   * @returns {Promise<Readonly<Rules>>}
   */
  async rules() {
    return (await this.#readIndex()).rules;
  }

  /**
   * Load a score's file now, so that the first move at that score does not wait for it.
   * @param {readonly number[]} score The non-dealer's points first, as in `Game.score`.
   * @returns {Promise<void>}
   */
  async prepare(score) {
    await this.#weightsAt(checkedScore(score, await this.rules()));
  }

  /**
   * How often to take each legal action.
   * @param {View} view
   * @returns {Promise<Record<string, number>>}
   */
  async mix(view) {
    const { actions, weights, total } = await this.#lookUp(view);
    return Object.fromEntries(actions.map((action, at) => [action, weights[at] / total]));
  }

  /**
   * Draw an action from the mix. Always taking the likeliest would be very exploitable.
   * @param {View} view
   * @param {Random} random
   * @returns {Promise<string>}
   */
  async choose(view, random = Math.random) {
    const { actions, weights, total } = await this.#lookUp(view);
    let [at, left] = [0, Math.floor(drawn(random) * total)];
    while (left >= weights[at]) left -= weights[at++];
    return actions[at];
  }

  /** A position's legal actions, and a whole number as the weight of each. @param {View} view */
  async #lookUp(view) {
    const { rules, rows } = await this.#readIndex();
    const position = readView(view, rules);
    const { situation, hand, score } = position;
    const actions = situation.actions(hand);
    const only = (/** @type {string} */ chosen) => {
      return { actions, weights: actions.map((action) => (action === chosen ? 1 : 0)), total: 1 };
    };
    if (situation.offer === "propose") return only("refuse");
    if (!hasRows(situation)) return only(hand[0]);
    const stored = (await this.#weightsAt(score))[situation.seat].subarray(rows.firstRow(position));
    const weights = actions.map((action, at) => (action === "propose" ? 0 : stored[at]));
    const total = weights.reduce((sum, weight) => sum + weight);
    return total > 0 ? { actions, weights, total } : only(fallback(position));
  }

  // Calls that overlap share one load of a file, and one that failed is tried again by the next.

  #readIndex() {
    this.#index ??= this.#readFile(INDEX)
      .then(parseIndex)
      .catch((error) => {
        this.#index = null;
        throw error;
      });
    return this.#index;
  }

  /** @param {number[]} score */
  #weightsAt(score) {
    const name = `${score[0]}-${score[1]}.bin`;
    const weights =
      this.#rounds.get(name) ??
      this.#readRound(name, score).catch((error) => {
        this.#rounds.delete(name);
        throw error;
      });
    this.#rounds.delete(name);
    this.#rounds.set(name, weights);
    const [oldest] = this.#rounds.keys();
    if (this.#rounds.size > this.#keep) this.#rounds.delete(oldest);
    return weights;
  }

  /** @param {string} name @param {number[]} score */
  async #readRound(name, score) {
    const { rules, files, rows } = await this.#readIndex();
    if (!files[name]) throw new FileError(`${INDEX} is damaged (it lacks ${name})`);
    const bytes = await this.#readFile(name);
    const checksum = bytes.subarray(-4).reduce((sum, byte) => 256 * sum + byte, 0);
    if (bytes.length !== files[name].size || checksum !== files[name].adler32) {
      throw new FileError(
        `${name} does not match ${INDEX}: it is cut short, or from another bundle`,
      );
    }
    const [first, second] = rows.sizes(Situation.opening(rules, score));
    try {
      const weights = await inflate(bytes, first + second);
      if (weights.length !== first + second) throw new Error("it has too few weights");
      return [weights.subarray(0, first), weights.subarray(first)];
    } catch (cause) {
      throw new FileError(`${name} is damaged (${messageOf(cause)})`, { cause });
    }
  }

  /** @param {string} name */
  async #readFile(name) {
    let bytes;
    try {
      bytes = await asBytes(await this.#load(name));
    } catch (cause) {
      throw new FileError(`cannot read ${name}: ${messageOf(cause)}`, { cause });
    }
    if (/^\s*</.test(new TextDecoder().decode(bytes.subarray(0, 256)))) {
      throw new FileError(`cannot read ${name}: a web page came instead, so the host may lack it`);
    }
    return bytes;
  }
}

/** @param {Bytes} given What the app's `load` gave. */
async function asBytes(given) {
  if (ArrayBuffer.isView(given)) {
    return new Uint8Array(given.buffer, given.byteOffset, given.byteLength);
  }
  if (typeof given === "object" && given !== null) {
    if ("ok" in given && !given.ok) throw new Error(`the host answered ${given.status}`);
    if ("arrayBuffer" in given) return new Uint8Array(await given.arrayBuffer());
    if ("byteLength" in given) return new Uint8Array(given);
  }
  throw new Error("load must give a Uint8Array, an ArrayBuffer, a Blob or a Response");
}
