// Each seat's chance of winning, drawn to the scale of the timeline under it.
import { fill, h, whenChanged } from "../page.js";
import { _ } from "../words.js";
import { chip, emblem, nameOf, percent } from "./bits.js";

const CURVE_HEIGHT = 100;

export function winCurve(go) {
  let end = 0;
  const plot = h("div.wb-plot", { style: `height:${CURVE_HEIGHT}px` });
  const cursor = h("div.wb-cursor");
  const legend = h("div.wb-row.wb-legend");
  plot.addEventListener("click", (event) => {
    const box = plot.getBoundingClientRect();
    if (!event.target.closest("button")) go(Math.round((end * (event.clientX - box.left)) / box.width));
  });

  const draw = whenChanged(({ points, turning }, looks, end) => {
    const x = (step) => (100 * step) / (end || 1);
    const y = (chance) => (1 - chance) * CURVE_HEIGHT;
    const lines = looks.map(({ colour }, seat) => {
      const d = points.map(([step, chances], index) => `${index ? "L" : "M"}${x(step)} ${y(chances[seat])}`).join("");
      return [
        h("path", { d, style: `stroke:var(--wb-${colour}_edge);stroke-width:3.2` }),
        h("path", { d, style: `stroke:var(--wb-${colour});stroke-width:2` }),
      ];
    });
    // Each line bears its seat's symbol a few times, at different places for each seat.
    const symbols = looks.map((look, seat) =>
      [0, 1, 2].map((third) => {
        const point = points[Math.floor(((third + (seat + 0.5) / looks.length) / 3) * points.length)];
        if (!point) return null;
        return h("svg", { x: `${x(point[0])}%`, y: y(point[1][seat]), overflow: "visible" }, emblem(look, "scale(6)"));
      }),
    );
    const turns = turning.map(({ step, seat, before, after }) => {
      const swing = { step, seat, before: percent(before), after: percent(after) };
      const label = _("Turning point at step {step}: seat {seat} goes from {before} to {after}", swing);
      const attributes = { type: "button", title: label, "aria-label": label, onclick: () => go(step) };
      return h("button.wb-turning", { ...attributes, style: `left:${x(step)}%` }, "◆");
    });
    const stretched = h("svg.wb-lines", { viewBox: `0 0 100 ${CURVE_HEIGHT}`, preserveAspectRatio: "none" }, lines);
    const scale = [1, 0.5].map((share) => h("span.wb-level", { style: `top:${y(share)}px` }, percent(share)));
    fill(plot, scale, h("svg", { "aria-hidden": "true" }, stretched, symbols), cursor, turns);
  });

  const node = h("div.wb-curve", {}, legend, plot);
  return {
    node,
    update(state) {
      node.hidden = !state.curve;
      if (!state.curve) {
        draw({ points: [], turning: [] }, [], 0);
        return fill(legend);
      }
      end = state.end;
      const looks = state.seats.map((seat) => seat.look);
      draw({ points: state.curve.points, turning: state.curve.turning }, looks, end);
      cursor.style.left = `${(100 * state.step) / (end || 1)}%`;
      const [step, chances] = state.curve.points.findLast(([step]) => step <= state.step) ?? [];
      const entry = (chance, seat) => h("span", {}, chip(looks[seat]), ` ${nameOf(state.seats, seat)} ${percent(chance)}`);
      const stale = chances && step !== state.step && h("span.wb-muted", {}, _("at step {step}", { step }));
      fill(legend, chances?.map(entry), stale, h("span.wb-muted.wb-push", {}, state.curve.caption));
    },
  };
}
