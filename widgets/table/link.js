// Requests to the kernel go one at a time, so a fast hand never builds a queue of boards to draw.

import { _ } from "../words.js";

const SLOW_AFTER = 2500;
const LATEST_ONLY = new Set(["go", "look", "ping"]);

export function connect(model, signal) {
  const view = Math.random().toString(36).slice(2);
  let sent = 0;
  let flying = null;
  let waiting = [];
  let timer;

  function launch() {
    clearTimeout(timer);
    flying = waiting.shift() ?? null;
    if (!flying) return;
    flying.id = `${view}-${++sent}`;
    timer = setTimeout(() => {
      link.slow = true;
      link.onChange();
    }, SLOW_AFTER);
    link.tell(flying);
  }

  function lose() {
    link.lost = link.slow = true;
    queueMicrotask(link.onChange);
  }

  function changed() {
    if (flying && model.get("state").done === flying.id) {
      link.slow = link.lost = false;
      link.answered = true;
      launch();
    }
    link.onChange();
  }

  const link = {
    answered: false,
    slow: false,
    lost: false,
    onChange() {},
    /** Sends what needs no answer. */
    tell(request) {
      try {
        model.send(request);
      } catch {
        lose();
      }
    },
    /** What to tell a person whom the kernel does not answer. */
    get trouble() {
      if (link.lost) return _("The kernel has stopped or restarted. Run this cell again, and it will offer your work back.");
      return link.slow ? _("Waiting for the kernel. If it has restarted, run this cell again.") : "";
    },
    send(request, details = {}) {
      if (LATEST_ONLY.has(request)) waiting = waiting.filter((other) => other.do !== request);
      waiting.push({ do: request, ...details });
      if (!flying || link.slow) launch(); // an answer may have been lost with the connection
    },
    /** Like send, but the kernel drops it if the table has moved on: a double click plays once. */
    sendHere(request, details = {}) {
      link.send(request, { ...details, place: model.get("state").place });
    },
    /** Whether the kernel has yet to answer a request of this kind. */
    awaits: (request) => [flying, ...waiting].some((other) => other?.do === request),
    /** The step on show once all requests are done. */
    get step() {
      const last = [flying, ...waiting].findLast((request) => request?.do === "go");
      return last ? last.step : model.get("state").step;
    },
  };
  model.on("change:state", changed);
  model.on("comm_live_update", () => link.answered && link.send("ping"));
  signal.addEventListener("abort", () => {
    clearTimeout(timer);
    model.off("change:state", changed);
    model.off("comm_live_update");
  });
  return link;
}
