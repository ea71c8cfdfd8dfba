// A round of Le Truc on the table, from a scene as `_answers/scenes.py` gives it.
import {RANK_NAMES, SUITS, backs, face, pick, trick} from "./cards.js";
import {make, percent} from "./components.js";
import {note, paragraph, plural} from "./prose.js";

export const ranksOf = rules => [...(rules.sixes ? "76AKQJT9" : "78AKQJT9").slice(0, rules.ranks)];
export const isCard = action => action.length === 1;

/** Suits mean nothing in Le Truc. They are dealt out here so that no card is shown twice. */
export function suited(ranks, fromTheEnd = false) {
  return ranks.map((rank, at) => {
    const earlier = ranks.slice(0, at).filter(other => other === rank).length;
    return rank + SUITS[("678AKQJT9".indexOf(rank) + (fromTheEnd ? 3 - earlier : earlier)) % 4];
  });
}

/** An action in a player's words. */
export function wordsFor(action) {
  const words = {
    raise: "Raise", reste: "Mon reste", accept: "Accept", concede: "Concede",
    propose: "Propose new cards", agree: "Agree", refuse: "Refuse",
  };
  return words[action] ?? `Play the ${RANK_NAMES[action]}`;
}

function meaningOf(action, scene) {
  return {
    raise: "bet, for a higher stake", reste: "bet the whole game", accept: "play on, for the new stake",
    concede: `give up ${plural(scene.stake, "point")}`, propose: "for both players",
    agree: "both get new cards", refuse: "play these cards",
  }[action];
}

export function tricks(scene) {
  const [own, his] = [suited(scene.played[0]), suited(scene.played[1], true)];
  const count = Math.max(own.length, his.length, scene.to_act ? scene.tricks.length + 1 : 0);
  const results = {you: "yours", opponent: "his", null: "spoilt"};
  return make("div", {className: "tricks"}, Array.from({length: count}, (_, at) => trick(
    `Trick ${at + 1}${at < scene.tricks.length ? `: ${results[scene.tricks[at]]}` : ""}`,
    [[own[at] && face(own[at]), "you"], [his[at] && face(his[at]), "him"]])));
}

const stakeOf = scene => scene.for_the_game ? "the whole game" : plural(scene.stake, "point");

export function outcomeOf(scene) {
  if (!scene.winner) return "All three tricks are spoilt, so nobody scores.";
  const conceded = scene.position.history.at(-1) === "concede";
  const words = scene.winner === "you"
    ? conceded ? "He concedes, and you take" : "You take" : conceded ? "You concede, and he takes" : "He takes";
  return `${words} the round, for ${stakeOf(scene)}.`;
}

/** Who has done what. */
function lineOf({line}) {
  const verbs = {reste: ["say mon reste", "says mon reste"], propose: ["propose new cards", "proposes new cards"]};
  const deeds = line.map(([who, action]) => {
    const [own, his] = isCard(action) ? [`play the ${RANK_NAMES[action]}`, `plays the ${RANK_NAMES[action]}`]
      : verbs[action] ?? [action, `${action}s`];
    return who === "you" ? `you ${own}` : `he ${his}`;
  });
  return deeds.length > 0 && note(`So far: ${deeds.join(", ")}.`);
}

function promptOf(scene, isLive) {
  if (!scene.to_act) return outcomeOf(scene);
  const yours = scene.to_act === "you";
  const offers = {
    raise: `${yours ? "He raises" : "You raise"} the stake to ${scene.offered}. `,
    reste: `${yours ? "He says" : "You say"} mon reste, to play for the whole game. `,
    propose: `${yours ? "He proposes" : "You propose"} new cards. `,
  };
  return (offers[scene.offer] ?? "") + (!yours ? "His turn." : isLive ? "Your turn." : "");
}

/**
 * The table. `actions` are those that can be pressed, for whoever is to act, and `act` is given the
 * one that is. `often` may say how often each is taken.
 */
export function trucTable(scene, actions = [], act = null, often = {}) {
  const {me, opponent, rules} = scene.position, yours = scene.to_act === "you";
  const share = action => action in often ? percent(often[action], 0) : "";
  const press = action => ({onclick: () => act(action), "data-key": action, "data-action": action});
  const label = action => `${wordsFor(action)} ${share(action)}`.trim();
  const held = suited([...scene.played[0], ...scene.hand]).slice(scene.played[0].length);
  const hand = held.map((card, at) => yours && actions.includes(card[0])
    ? pick(card, label(card[0]), press(card[0]), scene.hand.indexOf(card[0]) === at ? share(card[0]) : "\u00a0")
    : face(card));
  const hisCards = yours ? [] : actions.filter(isCard).map(rank =>
    pick(suited([...scene.played[1], rank], true).at(-1), label(rank), press(rank), share(rank)));
  const words = actions.filter(action => !isCard(action)).map(action => make("button", press(action),
    wordsFor(action), share(action) && ` · ${share(action)}`, make("small", {}, meaningOf(action, scene))));
  return make("div", {className: "felt"},
    paragraph(`Your opponent has ${plural(opponent, "point")}. The stake is `, make("b", {}, stakeOf(scene)), "."),
    backs(scene.other_holds),
    tricks(scene),
    lineOf(scene),
    paragraph(`You are the ${scene.seat}, with ${plural(me, "point")} of ${rules.target}.`),
    make("div", {className: "cards"}, hand),
    make("p", {className: "prompt"}, promptOf(scene, actions.length > 0), actions.length > 0 && !yours && " Choose what he does:",
      yours && actions.some(isCard) && ` Press a card${words.length ? ", or:" : "."}`),
    hisCards.length > 0 && make("div", {className: "cards suit"}, hisCards),
    make("div", {className: "row"}, words),
    note(`Cards rank ${ranksOf(rules).join(" ").replace("T", "10")}, and suits do not count. Equal cards spoil a trick.`));
}
