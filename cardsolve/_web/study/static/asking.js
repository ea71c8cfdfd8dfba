// Asking the server: a wait shows its progress, and an error is a sentence.
import { make, percent, redraw } from "./components.js";

const QUIET_MS = 400;
const JOBS = {
  Compiling: "Getting the solver ready, which is slow only the first time",
  "Solving the scores": "Solving every later score by these rules, once",
};

const sentence = (text) => text[0].toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");

/** One line of questions, with the box that tells of them. A new question drops the last. */
export class Asker {
  /** The error or the notices that came with the last answer. */
  remarks = [];
  #box;
  #last = new AbortController();

  constructor(box) {
    this.#box = box;
    addEventListener("pagehide", () => this.clear()); // The server can then stop a long solve.
  }

  /** Drop the question in hand, and say nothing. */
  clear() {
    this.#last.abort();
    this.tell("notice", []);
  }

  /** Show some remarks, of the kind "error" or "notice", with any control that helps. */
  tell(className, remarks, control = null) {
    this.remarks = remarks;
    const said = remarks.map((text) => make("p", { className }, sentence(text), " ", control));
    redraw(this.#box, said);
  }

  /** The answer, or undefined if it was dropped or refused. Without a `body` it is a GET. */
  async ask(path, body, { method = body ? "POST" : "GET", waiting = "Working", remedy } = {}) {
    this.clear();
    this.#last = new AbortController();
    const { signal } = this.#last;
    const ticket = Math.random().toString(36).slice(2);
    const headers = { "Content-Type": "application/json", "Cardsolve-Ticket": ticket };
    const stopWatching = this.#watch(ticket, waiting, signal);
    try {
      const response = await fetch(path, { method, headers, signal, body: JSON.stringify(body) });
      const answer = await response.json();
      if (signal.aborted) return;
      if (!response.ok) return this.tell("error", [answer.error], remedy);
      this.tell("notice", JSON.parse(response.headers.get("Cardsolve-Notices") ?? "[]"));
      return answer;
    } catch {
      const fault = "the server does not answer. Start it again, and reload this page";
      if (!signal.aborted) this.tell("error", [fault]);
    } finally {
      stopWatching();
    }
  }

  #watch(ticket, waiting, signal) {
    const started = Date.now();
    let isDone = false;
    const look = async () => {
      if (isDone) return;
      const jobs = await fetch(`/study/progress/${ticket}`)
        .then((found) => found.json())
        .catch(() => []);
      if (isDone || signal.aborted) return;
      const [job] = jobs;
      const name = JOBS[job?.job] ?? waiting;
      const text = job?.fraction ? `${name}: ${percent(job.fraction, 0)}` : name;
      const seconds = Math.round((Date.now() - started) / 1000);
      const bar = make("progress", job?.fraction ? { value: job.fraction } : {});
      redraw(this.#box, make("label", { "aria-live": "off" }, `${text} (${seconds} s)`, bar));
      setTimeout(look, QUIET_MS);
    };
    setTimeout(look, QUIET_MS);
    return () => {
      isDone = true;
    };
  }
}
