// One measurement of a bundle's reader, in a new process, for truc_bundle.py. It prints JSON.
//
//     node truc_bundle.mjs FOLDER SCORE zlib|streams inflate|ready

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { inflateSync } from "node:zlib";

const [folder, scoreName, inflater, measure] = process.argv.slice(2);
const { Game, Policy } = await import(pathToFileURL(join(folder, "truc.mjs")));
const files = Object.fromEntries(
  ["policy.json", `${scoreName}.bin`].map((name) => [name, readFileSync(join(folder, name))]),
);
const packed = files[`${scoreName}.bin`];
const policy = new Policy((name) => files[name]);
const game = new Game(JSON.parse(files["policy.json"]).rules, scoreName.split("-").map(Number));

const through = (data, stream) =>
  new Response(new Blob([data]).stream().pipeThrough(stream)).arrayBuffer();
const inflaters = {
  zlib: () => inflateSync(packed),
  streams: () => through(packed, new DecompressionStream("deflate")),
};
const measures = { inflate: inflaters[inflater], ready: () => policy.choose(game.deal().view()) };

/** How long each move takes in many rounds, of which a third of the actions are slips. */
async function moves() {
  const times = [];
  while (times.length < 5000) {
    for (let round = game.deal(); !round.over; ) {
      const started = performance.now();
      let action = await policy.choose(round.view());
      times.push(performance.now() - started);
      if (Math.random() < 1 / 3) {
        const actions = round.actions();
        action = actions[Math.floor(Math.random() * actions.length)];
      }
      round = round.after(action);
      if (round.redealDue) round = round.redeal();
    }
  }
  return times;
}

if (inflater === "streams") delete process.getBuiltinModule; // So the reader does as in a browser.
await through("a", new CompressionStream("deflate")); // Node loads its web classes on first use.
const before = process.memoryUsage.rss();
const started = performance.now();
await measures[measure]();
const result = { milliseconds: performance.now() - started };
result.megabytes = (1024 * process.resourceUsage().maxRSS - before) / 1e6;
if (measure === "ready") result.moves = await moves();
console.log(JSON.stringify(result));
