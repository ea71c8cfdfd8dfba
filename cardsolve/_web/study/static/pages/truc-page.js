// Le Truc's explorer.
import {address, changed, follow, go, numberIn} from "./address.js";
import {Asker} from "./asking.js";
import {RANK_NAMES, face, pick} from "./cards.js";
import {byId, handGrid, make, percent, redraw} from "./components.js";
import {heading, note, paragraph, table} from "./prose.js";
import {trucAdvice, trucRange} from "./truc-advice.js";
import {ranksOf, suited, trucTable, wordsFor} from "./truc-table.js";

const SELDOM = 0.01;  // Of the reach of the likeliest hand.
const form = byId("setup"), aboutSetup = new Asker(byId("setup-status")), aboutTurn = new Asker(byId("turn-status"));
const switches = [...form.querySelectorAll("[type=checkbox]")];

/** The position in the address. */
function asked() {
  const rules = {ranks: numberIn("ranks", 8), copies: numberIn("copies", 4), target: numberIn("target", 12)};
  for (const {name, checked} of switches) rules[name] = checked;
  const ranks = ranksOf(rules), usual = ranks.length === 8 ? [..."7A9"] : [ranks[0], ranks[1], ranks[2] ?? ranks[1]];
  return {
    hand: address().get("hand") ?? usual.join(" "), history: address().get("history") ?? "",
    seat: address().get("seat") ?? "non-dealer", me: numberIn("me", 0), opponent: numberIn("opponent", 0), rules,
  };
}

function showPicker(chosen) {
  const {rules} = asked();
  const add = rank => () => {
    if (chosen.length < 2) return showPicker([...chosen, rank]);
    togglePicker();
    go({hand: [...chosen, rank].join(" "), history: ""});
  };
  const isUsedUp = rank => chosen.filter(each => each === rank).length >= rules.copies;
  redraw(byId("picker"), make("div", {className: "felt"},
    paragraph(`Press your three cards. ${3 - chosen.length} to go.`),
    make("div", {className: "cards suit"}, ranksOf(rules).map(rank =>
      pick(suited([rank])[0], `Add the ${RANK_NAMES[rank]}`, {onclick: add(rank), disabled: isUsedUp(rank)}))),
    make("div", {className: "cards"}, suited(chosen).map(card => face(card)))));
}

function togglePicker() {
  const opens = byId("picker").hidden;
  byId("change").focus();
  byId("change").setAttribute("aria-expanded", opens);
  byId("picker").hidden = !opens;
  showPicker([]);
}

function showWaysBack(history) {
  const back = (words, to) => make("button", {"data-key": words, onclick: () => go({history: to.join(" ")})}, words);
  const hadFocus = byId("line").contains(document.activeElement);
  redraw(byId("line"), history.length > 0 &&
    make("div", {className: "row"}, back("Take back", history.slice(0, -1)), back("Start the round again", [])));
  if (hadFocus && !history.length) byId("table").querySelector("button")?.focus();
}

function hisTurn(actions) {
  return [
    heading("What he does next"),
    table(["His action", "How often"], actions.map(([action, share]) => [wordsFor(action), percent(share)])),
    note("These are over all the hands that he may hold, if he plays well. You can follow any of them, even one that he never chooses."),
  ];
}

function allHands(scene, listed) {
  const yours = scene.to_act === "you", most = Math.max(...listed.map(([, , reach]) => reach));
  const hands = listed.map(([hand, mix, reach]) =>
    ({hand, mix, rare: reach < SELDOM * most, own: yours && hand === scene.hand.join(" ")}));
  return [
    heading(yours ? "What you would do with each hand" : "What he does with each hand"),
    note("Each box has the cards still held (T is the ten), and how often each action is best with them. A dashed box is a hand that seldom comes this way."),
    handGrid(hands),
  ];
}

async function show() {
  const position = asked();
  if (switches.some(each => each.checked) || ["ranks", "copies", "target"].some(name => address().has(name))) {
    form.querySelector("details").open = true;
  }
  for (const name of ["me", "opponent"]) {
    for (const option of form.elements[name].options) option.disabled = Number(option.value) >= position.rules.target;
  }
  aboutTurn.clear();
  for (const id of ["advice", "range", "hands"]) redraw(byId(id));
  const remedy = () => make("button", {onclick: () => go(position.history ? {history: ""} : {hand: "", me: "", opponent: ""})},
    position.history ? "Start the round again" : "Start from 0–0 with another hand");
  const scene = await aboutSetup.ask("/study/truc/scene", position, {remedy});
  byId("table").hidden = byId("line").hidden = !scene && Boolean(byId("setup-status").querySelector(".error"));
  if (!scene) return;
  const {history} = scene.position, act = action => go({history: [...history, action].join(" ")});
  redraw(byId("table"), trucTable(scene, scene.actions, act));
  showWaysBack(history);
  if (!scene.to_act) return;

  const found = await aboutTurn.ask("/study/truc/explore", position, {waiting: "Solving this part of the round"});
  if (!found) return;
  redraw(byId("table"), trucTable(scene, found.actions.map(([action]) => action), act, Object.fromEntries(found.actions)));
  redraw(byId("advice"), found.advice ? trucAdvice(found.advice) : hisTurn(found.actions));
  redraw(byId("range"), trucRange(found.range, ranksOf(scene.position.rules)));
  redraw(byId("hands"), allHands(scene, found.hands));
}

form.onchange = event => {
  const changes = changed(event);
  // Another seat or pack makes the line meaningless. Another score or rule usually does not.
  if (["seat", "ranks", "copies", "sixes"].includes(event.target.name)) changes.history = "";
  if ("sixes" in changes) changes.hand = asked().hand.replace(/[68]/g, changes.sixes ? "6" : "8");
  for (const name of ["me", "opponent"]) {
    if (asked()[name] >= Number(changes.target)) changes[name] = changes.target - 1;
  }
  go(changes);
};
byId("change").onclick = togglePicker;
follow(form, show);
