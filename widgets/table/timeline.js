import { fill, h, whenChanged } from "../page.js";
import { _ } from "../words.js";
import { allow, button } from "./bits.js";
import { winCurve } from "./curve.js";

const ICONS = {
  start: "M2 3h2v10H2zM13 3v10L5 8z",
  turnBack: "M8 3v10L1 8zM15 3v10L8 8z",
  back: "M10.5 2.5 5 8l5.5 5.5L12 12 8 8l4-4z",
  play: "M4 2v12l10-6z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
  on: "M5.5 2.5 11 8l-5.5 5.5L4 12l4-4-4-4z",
  turnOn: "M1 3v10l7-5zM8 3v10l7-5z",
  end: "M12 3h2v10h-2zM3 3v10l8-5z",
};
const PACES = [1400, 600, 80]; // milliseconds a step

export function timeline(link, signal) {
  let state, tick;
  const go = (step) => link.send("go", { step: Math.max(0, Math.min(step, state.end)) });
  const moves = {
    start: () => go(0),
    turnBack: () => go(state.turns.findLast((step) => step < link.step) ?? 0),
    back: () => go(link.step - 1),
    play: () => link.send("autoplay", { on: !state.playing }),
    on: () => go(link.step + 1),
    turnOn: () => go(state.turns.find((step) => step > link.step) ?? state.end),
    end: () => go(state.end),
  };
  const control = (name, label, keys) => {
    const icon = h("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, h("path", { d: ICONS[name] }));
    const node = button(icon, moves[name], { "aria-label": label, title: `${label} (${keys})` });
    node.classList.add("wb-icon");
    return node;
  };
  const backwards = [
    control("start", _("Go to the start"), "Home"),
    control("turnBack", _("Previous turn"), "Shift ←"),
    control("back", _("Previous step"), "←"),
  ];
  const play = control("play", _("Autoplay"), "P");
  const forwards = [
    control("on", _("Next step"), "→"),
    control("turnOn", _("Next turn"), "Shift →"),
    control("end", _("Go to the end"), "End"),
  ];
  const paces = [_("Slow"), _("Normal"), _("Fast")].map((name, at) => h("option", { selected: at === 1 }, name));
  const pace = h("select.wb-field", { "aria-label": _("Pace") }, paces);
  const where = h("span.wb-where.wb-muted");
  const chances = button(_("Win chances"), () => link.send("curve", { on: !state.curve }));
  const range = h("input.wb-range", { type: "range", min: 0, "aria-label": _("Step"), oninput: () => go(+range.value) });
  const pins = h("div.wb-pins");
  const curve = winCurve(go);
  const node = h(
    "div.wb-timeline.wb-card",
    {},
    curve.node,
    h("div.wb-scrubber", {}, pins, range),
    h("div.wb-row", {}, backwards, play, forwards, pace, where, chances),
  );

  const showPins = whenChanged((marks, end) => {
    const pin = ([step, sign, label]) => {
      const style = `left:${(100 * step) / (end || 1)}%`;
      const attributes = { type: "button", style, title: label, "aria-label": label, onclick: () => go(step) };
      return h("button.wb-pin", attributes, sign);
    };
    fill(pins, marks.map(pin));
    pins.hidden = !marks.length;
  });
  const schedule = whenChanged((due) => {
    clearTimeout(tick);
    if (due) tick = setTimeout(() => link.sendHere("tick"), PACES[pace.selectedIndex]);
  });
  signal.addEventListener("abort", () => clearTimeout(tick));

  return {
    node,
    update(next) {
      state = next;
      range.max = state.end;
      range.value = link.step;
      const position = _("Step {step} of {end}", { step: state.step, end: state.end });
      where.textContent = state.turn ? `${position} · ${_("turn {turn}", { turn: state.turn })}` : position;
      range.setAttribute("aria-valuetext", where.textContent);
      for (const control of backwards) allow(control, state.step > 0);
      for (const control of forwards) allow(control, state.step < state.end);
      play.setAttribute("aria-pressed", state.playing);
      play.querySelector("path").setAttribute("d", state.playing ? ICONS.pause : ICONS.play);
      chances.setAttribute("aria-pressed", Boolean(state.curve));
      const marks = state.notes.map(({ step, text }) => [step, "✎", _("Note at step {step}: {text}", { step, text: text.slice(0, 80) })]);
      const parting = state.whatIf?.step;
      if (parting != null) marks.push([parting, "≠", _("Play differs from step {step}", { step: parting })]);
      showPins(marks, state.end);
      curve.update(state);
      schedule(state.due && link.answered && state.place);
      node.inert = Boolean(state.draft);
    },
    /** Whether the key was one of the timeline's. */
    onKey({ key, shiftKey }) {
      const [ArrowLeft, ArrowRight] = shiftKey ? ["turnBack", "turnOn"] : ["back", "on"];
      const name = { ArrowLeft, ArrowRight, Home: "start", End: "end", p: "play" }[key];
      if (name && !state.draft) moves[name]();
      return Boolean(name);
    },
  };
}
