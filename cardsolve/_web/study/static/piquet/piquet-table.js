// A deal of Piquet on the table, from a scene as `_answers/scenes.py` gives it.
import {backs, cardName, face, pick, trick, withCards} from "./cards.js";
import {make, redraw} from "./components.js";
import {note, paragraph, plural} from "./prose.js";

const CLASSES = {
  point: "The point is your longest suit.",
  sequence: "A sequence is three or more cards in a row, in one suit.",
  set: "A set is three or four of a rank, from tens up.",
};
const WORDS = {announce: "Announce carte blanche", pass: "Say nothing", "turn up": "Turn them up", leave: "Leave them"};
const PROMPTS = {
  blanche: "You have no king, queen or jack. Announcing that counts 10, but tells him so.",
  talon: "You left cards in the talon. If you turn them up, both of you see them.",
  play: "Your turn. Press a card. You must follow suit if you can.",
};

/** An action in a player's words. */
export function wordsFor(phase, action) {
  if (action === "nothing") return phase === "exchange" ? "Throw nothing" : "Declare nothing";
  return WORDS[action] ?? withCards(action);
}

/** A hand whose cards can be marked. `marked` is changed in place, and then `onChange` is called. */
export function markable(hand, marked, onChange) {
  const toggle = card => () => {
    if (!marked.delete(card)) marked.add(card);
    onChange();
  };
  return make("div", {className: "cards many"}, hand.map(card =>
    pick(card, cardName(card), {"aria-pressed": marked.has(card), onclick: toggle(card)})));
}

function tricksOf(scene) {
  const yours = scene.position.view.to_act, led = scene.led && face(scene.led);
  return make("div", {className: "tricks"},
    trick("This trick", [[yours ? null : led, "you"], [yours ? led : null, "him"]]),
    scene.last_trick.length > 0 && trick(`The last: ${scene.won_last ? "yours" : "his"}`,
      scene.last_trick.map((card, at) => [face(card), at ? "played" : "led"])));
}

/** The prompt and the buttons for a turn that is not just a card. */
function controlsOf(scene, marked, act) {
  const chosen = scene.hand.filter(card => marked.has(card)).join(" ");
  const button = (words, action, properties = {}) =>
    make("button", {onclick: () => act(action), "data-action": action, ...properties}, words);
  if (scene.discards) {
    const [least, most] = scene.discards, disabled = marked.size < least || marked.size > most;
    return [`Mark ${least} to ${most} cards to throw. You draw as many.`,
      button(`Throw ${marked.size ? plural(marked.size, "card") : "nothing"}`, chosen || "nothing", {className: "main", disabled})];
  }
  if (scene.phase in CLASSES) {
    return [`Declare your ${scene.phase}. ${CLASSES[scene.phase]} To hide some of it, mark just the cards to declare.`,
      marked.size > 0 ? button(["Declare just ", withCards(chosen)], chosen, {className: "main"})
        : button(["Declare all: ", withCards(scene.actions[0])], scene.actions[0], {className: "main"}),
      button("Declare nothing", "nothing")];
  }
  return [PROMPTS[scene.phase], scene.phase !== "play" && scene.actions.map(action => button(WORDS[action], action))];
}

/** The table. If there is an `act`, the user's action is given to it. */
export function piquetTable(scene, act = null) {
  const felt = make("div", {className: "felt"}), marked = new Set();

  function hand() {
    if (act && (scene.discards || scene.phase in CLASSES)) return markable(scene.hand, marked, draw);
    const playable = card => pick(card, `Play the ${cardName(card)}`,
      {disabled: !scene.actions.includes(card), onclick: () => act(card), "data-action": card});
    return make("div", {className: "cards many"}, scene.hand.map(card => act && scene.phase === "play" ? playable(card) : face(card)));
  }

  function draw() {
    const [prompt, ...buttons] = act ? controlsOf(scene, marked, act) : [];
    redraw(felt,
      paragraph("Your opponent", scene.played.length > 0 && ` has ${plural(scene.tricks[1], "trick")}`),
      backs(scene.other_holds),
      scene.phase === "play" && tricksOf(scene),
      paragraph(`You are ${scene.seat}`, scene.played.length > 0 && `, with ${plural(scene.tricks[0], "trick")}`, "."),
      hand(),
      prompt && make("p", {className: "prompt"}, prompt),
      make("div", {className: "row"}, buttons),
      scene.reminders.map(line => note(withCards(line))),
      scene.heard.length > 0 && make("details", {}, make("summary", {}, "All that you have heard and seen"),
        scene.heard.map(line => note(withCards(line))),
        scene.played.length > 0 && note("Played: ", withCards(scene.played.join(" ")))));
  }

  draw();
  return felt;
}
