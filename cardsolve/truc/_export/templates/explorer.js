// The report's explorer. The page gives it `lines`, as `page._line` makes each.

const ELSEWHERE =
  "This page leaves out rare lines and face-down cards. The study table follows any line: run ";

const KINDS = {
  highest: "highest card", middle: "middle card", lowest: "lowest card",
  raise: "raise", reste: "mon reste", accept: "accept", concede: "concede",
};

function kindOf(hand, action) {
  const cards = hand.split(" ");
  if (action === cards[0]) return "highest";
  if (action === cards.at(-1)) return "lowest";
  return action.length === 1 ? "middle" : action;
}

/** Hands of Le Truc with their key. Each has a `hand`, a `mix` of pairs, and may be `rare` or `own`. */
function handGrid(hands) {
  const kinds = new Set();
  const cells = hands.map(({hand, mix, rare, own}) => {
    const taken = mix.filter(([, share]) => share >= 0.005);
    const parts = taken.map(([action, share]) => [kindOf(hand, action), share]);
    parts.forEach(([kind]) => kinds.add(kind));
    const figures = taken.map(([action, share]) => `${action}: ${percent(share, 0)}`).join("\n");
    return make("div", {className: own ? "own" : rare ? "rare" : ""},
      make("b", {}, hand || "no cards"), bar(parts), make("small", {}, figures, own && "\n(yours)"));
  });
  const key = Object.entries(KINDS).filter(([kind]) => kinds.has(kind))
    .map(([className, name]) => make("span", {}, make("i", {className}), name));
  return [make("p", {className: "legend"}, key), make("div", {className: "grid"}, cells)];
}

function handsAt(spot) {
  const actions = spot.actions.map(([action]) => action);
  return spot.hands.split(";").filter(Boolean).map(text => {
    const [hand, ...percents] = text.split(",");
    const mix = percents.map((share, at) => [actions[at], share / 100]);
    return {hand: hand.replace("?", ""), mix, rare: hand.endsWith("?")};
  });
}

function show(history, isOver) {
  const line = lines[history.join(" ")];
  const spot = line && {seat: line[0] ? "dealer" : "non-dealer", reach: line[1], actions: line[2], hands: line[3]};
  const said = history.length ? `After ${history.join(" ")}` : "At the start";
  const often = spot && (spot.reach >= 1e-4 ? percent(spot.reach, 2) : "under 0.01%");
  redraw(byId("where"),
    spot ? `${said} (${often} of rounds), the ${spot.seat} acts.`
      : isOver ? `${said}, the round is over.`
      : [`${said}. ${ELSEWHERE}`, make("code", {}, "cardsolve serve"), "."]);
  redraw(byId("actions"),
    (spot?.actions ?? []).map(([action, share, ends]) =>
      make("button", {onclick: () => show([...history, action], ends)}, `${action} · ${percent(share)}`)),
    history.length > 0 && make("button", {"data-key": "back", onclick: () => show(history.slice(0, -1))}, "Back"));
  redraw(byId("hands"), spot && handGrid(handsAt(spot)));
}

show([]);
