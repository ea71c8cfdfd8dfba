// The cheat sheet for a round, to print.
import { Asker } from "./asking.js";
import { byId } from "./components.js";
import { address, entryOf, follow, go } from "./page.js";

const form = byId("setup");
const asker = new Asker(byId("status"));

async function show() {
  const round = { ...address(), game: document.body.dataset.game };
  const sheet = await asker.ask("/study/sheet", round, { waiting: "Making the sheet" });
  // The server makes this from the reports' template, and it holds nothing that a user wrote.
  byId("printed").innerHTML = sheet?.html ?? "";
}

form.onchange = ({ target }) => go(entryOf(target));
follow(form, show);
