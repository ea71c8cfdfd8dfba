// A client of the HTTP API. Start `cardsolve serve`, and then run `node examples/client.mjs`.
const server = process.argv[2] ?? "http://127.0.0.1:8000";

async function ask(route, body) {
  const response = await fetch(`${server}/api/${route}`, {
    method: "POST",
    headers: {"Content-Type": "application/json"},
    body: JSON.stringify(body),
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

const percent = share => `${(100 * share).toFixed(1)}%`;

const advice = await ask("truc/advise", {hand: "7 A 9", history: "K", me: 8, opponent: 10});
for (const {action, probability, value} of advice.actions) {
  console.log(`${action}: ${percent(probability)} of the time, for a win chance of ${percent(value)}`);
}

const discard = await ask("piquet/discard", {hand: "AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C", seat: "elder"});
console.log(`Throw ${discard.best.join(" ")}`);

// A round between two bots. The client keeps the state, and each bot is given only its position.
let round = await ask("truc/deal", {score: [10, 8]});
while (!round.over) {
  const {action} = await ask("truc/move", round.position);
  console.log(`The ${round.seat}: ${action}`);
  round = await ask("truc/next", {state: round.state, action});
}
console.log(`The score is ${round.points.join("-")}.`);
