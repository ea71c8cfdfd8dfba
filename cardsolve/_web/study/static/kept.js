// The games that the server keeps: starting one, and listing them.
import { Asker } from "./asking.js";
import { byId, make, redraw } from "./components.js";
import { address, askFirst, button, linkButton } from "./page.js";

const asker = new Asker(byId("kept-status"));
let isStarting = false;

/** Make a form start the game that its fields describe. `status` is where it tells of a fault. */
export function startsAGame(form, status) {
  const dealer = new Asker(status);
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (isStarting) return;
    isStarting = true;
    const fields = {
      ...Object.fromEntries(new FormData(form, event.submitter)),
      seed: address().seed,
    };
    for (const { name, checked } of form.querySelectorAll("[type=checkbox]:enabled")) {
      fields[name] = checked;
    }
    const game = await dealer.ask("/study/games", fields, { waiting: "Dealing" });
    if (game) location.assign(`/play?game=${game.name}`);
    else isStarting = false;
  };
}

function rowOf({ name, title, opponent, score, standing, played, over }) {
  const when = new Date(1000 * played).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const forget = async () => {
    const gone = await asker.ask(`/study/games/${name}`, undefined, { method: "DELETE" });
    if (gone !== undefined) listGames();
  };
  const ask = () =>
    askFirst(
      "Delete this game?",
      `${title}, of ${when}, cannot be brought back.`,
      "Delete",
      forget,
    );
  return make(
    "li",
    {},
    make(
      "div",
      {},
      make("b", {}, title),
      opponent && ` against the ${opponent.toLowerCase()}`,
      make("small", {}, when),
    ),
    make(
      "div",
      { className: "standing" },
      make("b", {}, score.join("–")),
      make("small", {}, standing),
    ),
    make(
      "div",
      { className: "row" },
      over
        ? linkButton("Review", `/review?game=${name}`)
        : linkButton("Go on", `/play?game=${name}`),
      button("Delete", ask, { className: "quiet", "data-key": name }),
    ),
  );
}

/** List the latest games, after any that are `listed` already. */
export async function listGames(listed = []) {
  const found = await asker.ask(`/study/games?skip=${listed.length}`);
  if (!found) return;
  const games = [...listed, ...found.games];
  redraw(
    byId("kept"),
    games.length > 0 && [
      make("h2", {}, "Your games"),
      make("ul", { className: "games" }, games.map(rowOf)),
      found.more && button("Earlier games", () => listGames(games)),
    ],
  );
}
