// Asking the server: a wait shows its progress, and an error is a sentence beside the field.
import {make, percent, redraw} from "./components.js";

const QUIET_MS = 300;
const WORDS = {
  Compiling: "Getting the solver ready, which is slow only the first time",
  "Solving the scores": "Solving every later score by these rules, once",
};

const sentence = text => text[0].toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");

// A page that comes back from the browser's memory may be out of date, and has dropped its questions.
addEventListener("pageshow", event => event.persisted && location.reload());

/** One line of questions, with the box that tells of them. A new question drops the last. */
export class Asker {
  #box;
  #last = new AbortController();

  constructor(box) {
    this.#box = box;
    addEventListener("pagehide", () => this.clear());  // The server can then stop a long solve.
  }

  /** Drop the question in hand, and say nothing. */
  clear() {
    this.#last.abort();
    redraw(this.#box);
  }

  /** Show an error, with any controls that help. */
  complain(text, ...controls) {
    redraw(this.#box, make("p", {className: "error"}, sentence(text)), controls);
  }

  /** The answer, or undefined if it was dropped or refused. Without a `body` it is a GET. */
  async ask(path, body, {method = body ? "POST" : "GET", waiting = "Working", remedy} = {}) {
    this.clear();
    const {signal} = this.#last = new AbortController();
    const ticket = Math.random().toString(36).slice(2);
    const headers = {"Content-Type": "application/json", "Cardsolve-Ticket": ticket};
    const stopWatching = this.#watch(ticket, waiting, signal);
    try {
      const response = await fetch(path, {method, headers, signal, body: JSON.stringify(body)});
      const answer = await response.json();
      if (signal.aborted) return undefined;
      if (!response.ok) return this.complain(answer.error, remedy?.());
      const notices = JSON.parse(response.headers.get("Cardsolve-Notices") ?? "[]");
      redraw(this.#box, notices.map(text => make("p", {className: "notice"}, sentence(text))));
      return answer;
    } catch {
      if (!signal.aborted) this.complain("the server does not answer. Start it again, and reload this page");
    } finally {
      stopWatching();
    }
  }

  #watch(ticket, waiting, signal) {
    const started = Date.now();
    let isDone = false;
    const look = async () => {
      if (isDone) return;
      const jobs = await fetch(`/study/progress/${ticket}`).then(found => found.json()).catch(() => []);
      if (isDone || signal.aborted) return;
      const [job] = jobs, seconds = Math.round((Date.now() - started) / 1000);
      const name = job ? WORDS[job.job] ?? job.job : waiting;
      const text = job?.fraction ? `${name}: ${percent(job.fraction, 0)}` : name;
      redraw(this.#box, make("label", {"aria-live": "off"}, `${text} (${seconds} s)`,
        make("progress", job?.fraction ? {value: job.fraction} : {})));
      setTimeout(look, QUIET_MS);
    };
    setTimeout(look, QUIET_MS);
    return () => { isDone = true; };
  }
}
