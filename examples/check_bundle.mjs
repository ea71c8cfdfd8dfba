// Check a bundle's reader against its test cases. A port to another language can do the same.
//
//     node examples/check_bundle.mjs bot [other-cases.json]

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [folder = "bot", file = join(folder, "cases.json")] = process.argv.slice(2);
const reader = pathToFileURL(join(folder, "truc.mjs"));
const { Game, InputError, Policy, Round, legalActions } = await import(reader);
const policy = new Policy((name) => readFile(join(folder, name)));
const { rules, rounds, positions } = JSON.parse(await readFile(file, "utf8"));
const checked = { rounds: 0, redeals: 0, mixes: 0, positions: 0, illegal: 0 };

async function checkRound({ score, hands, turns, winner, stake, points }) {
  let round = Round.of(hands, score, rules);
  for (const { view, actions, mix, action, redeal } of turns) {
    const seen = round.view();
    assert.deepEqual({ ...seen, hand: seen.hand.join(" "), history: seen.history.join(" ") }, view);
    assert.deepEqual(round.actions(), actions);
    if (mix) {
      const found = await policy.mix(view);
      const agrees = actions.every((each, at) => Math.abs(found[each] - mix[at]) < 1e-6);
      assert.ok(agrees, `after "${view.history}" the mix is ${JSON.stringify(found)}`);
      checked.mixes++;
    }
    round = round.after(action);
    if (redeal) {
      round = round.redeal(redeal);
      checked.redeals++;
    }
  }
  assert.deepEqual([round.over, round.winner, round.stake], [true, winner, stake]);
  assert.deepEqual(new Game(rules, score).after(round).points, points);
  checked.rounds++;
}

function checkPosition({ view, actions }) {
  if (actions) {
    assert.deepEqual(legalActions(view, rules), actions);
    checked.positions++;
  } else {
    assert.throws(() => legalActions(view, rules), InputError);
    checked.illegal++;
  }
}

for (const [cases, check] of [
  [rounds, checkRound],
  [positions, checkPosition],
]) {
  for (const each of cases) {
    try {
      await check(each);
    } catch (cause) {
      throw new Error(`this case fails: ${JSON.stringify(each)}`, { cause });
    }
  }
}
console.log(JSON.stringify(checked));
