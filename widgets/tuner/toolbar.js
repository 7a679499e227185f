// The title, how far the games have got, and who plays how many.
import { fill, h, whenChanged } from "../page.js";
import { _ } from "../words.js";
import { button, percent, setOptions } from "../table/bits.js";

const AMOUNTS = [200, 1000, 5000, 20000, 100000];
export const digits = (number) => number.toLocaleString("en");

function progressText({ phase, played, games, waiting, lesson, provisional }, { slow, lost }) {
  if (lost) return _("Stopped with the kernel");
  if (slow) return _("Waiting for the kernel. If it has restarted, run this cell again.");
  if (waiting) return _("Starting…");
  const counts = { played: digits(played), games: digits(games) };
  return {
    refused: _("These values cannot be played"),
    failed: _("Stopped by an error"),
    compiling: _("Compiling the rules, once only…"),
    learning: lesson && `${lesson.text}…${lesson.done === null ? "" : ` ${percent(lesson.done)}`}`,
    playing: _("{played} of {games} games…", counts),
    paused: provisional ? _("Stopped before the bot had adapted") : _("Stopped at {played} of {games} games", counts),
    done: `✓ ${games === 1 ? _("1 game") : _("{games} games", { games: counts.games })}`,
  }[phase];
}

export function toolbar(link) {
  let amounts, names, phase;
  const title = h("b.wb-title");
  const status = h("span.wb-status");
  const announcer = h("span.wb-unseen", { role: "status" });
  const halt = button(_("Stop"), () => link.send(phase === "paused" ? "resume" : "stop"));
  const bar = h("div.wb-progress");
  const games = h("select.wb-field", {
    "aria-label": _("Games"),
    onchange: () => link.send("games", { games: amounts[games.selectedIndex] }),
  });
  const bots = h("select.wb-field", {
    "aria-label": _("Bots"),
    onchange: () => link.send("bots", { name: names[bots.selectedIndex] }),
  });
  const reseed = button(_("New seed"), () => link.send("reseed"));
  const options = h("div.wb-row", {}, games, bots, reseed);
  const node = h("div.wb-row.wb-toolbar", { tabindex: -1 }, title, h("div.wb-row.wb-doing", {}, status, halt), options, bar, announcer);

  const drawOptions = whenChanged((amount, known, chosen) => {
    amounts = [...new Set([...AMOUNTS, amount, ...(amounts ?? [])])].sort((a, b) => a - b);
    names = known;
    setOptions(games, amounts.map((each) => _("{games} games", { games: digits(each) })), amounts.indexOf(amount));
    const labels = names.map((name) => (name === "as given" ? _("bots as given") : _("{names} bots", { names: name })));
    setOptions(bots, labels, names.indexOf(chosen));
  });
  const announce = whenChanged((text) => fill(announcer, text));

  function update(state) {
    phase = state.phase;
    const text = progressText(state, link);
    fill(title, state.title);
    fill(status, text);
    if (phase !== "playing" && !state.waiting) announce(phase === "learning" ? state.lesson.text : text);
    halt.textContent = phase === "paused" ? _("Play on") : _("Stop");
    halt.style.visibility = ["learning", "playing", "paused"].includes(phase) ? "inherit" : "hidden";
    const done = phase === "learning" ? (state.lesson.done ?? 0) : state.played / state.games;
    bar.style.setProperty("--wb-done", state.waiting || phase === "refused" ? 0 : done);
    reseed.title = _("The seed is {seed}", { seed: state.seed });
    drawOptions(state.games, state.bots, state.bot, state.errors); // a choice that was refused must not stay on show
  }
  return { nodes: [node], update };
}
