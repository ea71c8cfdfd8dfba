// The report's explorer. The page gives it `lines`, as `page._line` makes each.

const ELSEWHERE = "This line is too rare to be in this page. The study table follows any line: run ";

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
