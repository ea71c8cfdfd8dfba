// What truc.mjs does with bad input, and how it loads files. test_bundle.py runs this.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { deflateSync, inflateSync } from "node:zlib";
import { Game, legalActions, Policy, Round } from "../../../cardsolve/truc/data/truc.mjs";

const SAMPLE = new URL("../../samples/truc-bundle-v1/", import.meta.url);
const read = (name) => readFileSync(new URL(name, SAMPLE));
const index = JSON.parse(read("policy.json"));
const view = { hand: "7 A K" };
const indexWith = (fields) => Buffer.from(JSON.stringify({ ...index, ...fields }));
const policyWith = (files) => new Policy((name) => files[name] ?? read(name));

/** A score's file, with an index that vouches for it. */
function vouchedFor(bytes) {
  const entry = { size: bytes.length, adler32: bytes.readUInt32BE(bytes.length - 4) };
  return { "0-0.bin": bytes, "policy.json": indexWith({ files: { "0-0.bin": entry } }) };
}

async function refusesBadFiles() {
  const page = Buffer.from("\ufeff\n<!doctype html><title>My app</title>");
  const weights = inflateSync(read("0-0.bin"));
  for (const [files, message] of [
    [{ "0-0.bin": read("0-0.bin").subarray(0, 900) }, /0-0.bin does not match .* cut short/],
    [{ "0-0.bin": new ArrayBuffer(0) }, /cut short/],
    [{ "0-0.bin": read("0-1.bin") }, /from another bundle/],
    [{ "0-0.bin": read("0-0.bin").fill(7, 500, 510) }, /0-0.bin is damaged/],
    [vouchedFor(deflateSync(weights.subarray(1))), /0-0.bin is damaged/],
    [vouchedFor(deflateSync(Buffer.concat([weights, weights]))), /0-0.bin is damaged/],
    [{ "0-0.bin": page }, /0-0.bin: a web page came instead/],
    [{ "0-0.bin": new Response("", { status: 404 }) }, /0-0.bin: the host answered 404/],
    [{ "0-0.bin": "text" }, /load must give a Uint8Array/],
    [{ "policy.json": page }, /policy.json: a web page came instead/],
    [{ "policy.json": read("policy.json").subarray(0, 90) }, /policy.json is cut short/],
    [{ "policy.json": Buffer.from("null") }, /not the index of a bundle/],
    [{ "policy.json": indexWith({ version: 2 }) }, /version 2, and this truc.mjs reads version 1/],
    [{ "policy.json": indexWith({ rules: { vira: true } }) }, /damaged .* has "vira"/],
    [{ "policy.json": indexWith({ rules: undefined }) }, /policy.json is damaged/],
    [{ "policy.json": indexWith({ files: undefined }) }, /lacks 0-0.bin/],
  ]) {
    await assert.rejects(policyWith(files).mix(view), { name: "FileError", message });
  }
}

test("a bad file gets a clear error, with Node's zlib and with a browser's streams", async () => {
  await refusesBadFiles();
  const expected = await policyWith({}).mix(view);
  delete process.getBuiltinModule;
  await refusesBadFiles();
  assert.deepEqual(await policyWith({}).mix(view), expected);
});

test("bytes may come in any of the usual forms", async () => {
  const expected = await policyWith({}).mix(view);
  for (const wrap of [
    (bytes) => new Uint8Array(bytes).buffer,
    (bytes) => new Blob([bytes]),
    async (bytes) => new Response(bytes),
  ]) {
    assert.deepEqual(await new Policy((name) => wrap(read(name))).mix(view), expected);
  }
});

test("a score is loaded once while it is recent, and again after a failure", async () => {
  const asked = [];
  const policy = new Policy((name) => {
    asked.push(name.replace(/\..*/, ""));
    if ([1, 3].includes(asked.length)) throw new Error("offline");
    return read(name);
  });
  await assert.rejects(policy.mix(view), /cannot read policy.json: offline/);
  await assert.rejects(policy.mix(view), /cannot read 0-0.bin: offline/);
  await Promise.all([policy.mix(view), policy.choose(view), policy.prepare([0, 0])]);
  for (const me of [1, 0, 2, 0, 1]) await policy.mix({ ...view, me });
  assert.deepEqual(asked, ["policy", "policy", "0-0", "0-0", "1-0", "2-0", "1-0"]);
});

test("actions are drawn as often as the mix says", async () => {
  const policy = policyWith({});
  const mixed = { hand: ["7", "8", "a"], history: "8" };
  const mix = await policy.mix(mixed);
  const times = Object.fromEntries(Object.keys(mix).map((action) => [action, 0]));
  for (let step = 0; step < 1000; step++) times[await policy.choose(mixed, () => step / 1000)]++;
  assert.ok(Math.max(...Object.values(mix)) < 0.9);
  for (const action in mix) assert.ok(Math.abs(times[action] - 1000 * mix[action]) < 1, action);
});

test("bad input gets a clear error", () => {
  const round = Round.of(["7 A 9", "K K Q"]);
  const agreed = round.after("propose").after("agree");
  for (const [call, message] of [
    [() => legalActions({ hand: "7 A 9", history: "K accept" }), /word 2 .* "accept" is not legal/],
    [() => legalActions({ hand: "7 A 9", history: "K 8" }), /the dealer, who is to act .* 8/],
    [() => legalActions({ hand: "7 A 9", history: "raise concede" }), /ends the round/],
    [() => legalActions({ hand: "7 A 6" }), /"6" is not a card/],
    [() => legalActions({ hand: "7 7 A", history: "7" }, { copies: 2 }), /too many of "7"/],
    [() => legalActions({ hand: "7 A 9", me: 12 }), /me must be .* from 0 to 11, not 12/],
    [() => legalActions({ hand: "7 A 9", me: "3" }), /not "3"/],
    [() => legalActions({ hand: "7 A 9", oponent: 3 }), /has "oponent"/],
    [() => legalActions({}), /the hand must be text or an array/],
    [() => new Game(Promise.resolve({})), /await it/],
    [() => new Game({ ranks: 2, copies: 2 }), /copies must be/],
    [() => new Game({}, [12, 0]).deal(), /the game is over/],
    [() => new Game().deal(() => 1), /random must be/],
    [() => new Game().after(round), /only a Round that is over/],
    [() => new Game({}, [1, 0]).after(round.after("concede")), /not this game's next/],
    [() => Round.of(["7 A", "K K Q"]), /two hands of 3 cards/],
    [() => round.after("K"), /legal for the non-dealer: 7, A, 9, raise, reste, propose/],
    [() => round.after("propose").after("concede"), /agree, refuse/],
    [() => round.redeal(), /no redeal has been agreed/],
    [() => agreed.after("7"), /before the agreed redeal/],
    [() => new Policy("bot"), /takes a function/],
  ]) {
    assert.throws(call, { name: "InputError", message });
  }
});

test("a player may concede unprompted, and accept a reste by saying it back", () => {
  const round = Round.of(["7 A 9", "K K Q"], [3, 5]);
  assert.deepEqual(new Game({}, [5, 3], 0).after(round.after("concede")).points, [6, 3]);
  const staked = round.after("reste").after("reste");
  assert.deepEqual([staked.history, staked.stake], [["reste", "accept"], 9]);
});
