// The charts. One drawn for other values stays in place, so that nothing jumps, but is marked as out of date.
import { fill, h, whenChanged } from "../page.js";
import { _ } from "../words.js";
import { button } from "../table/bits.js";
import { digits } from "./toolbar.js";

const TALL = 320; // pixels, past which a chart stands beside two others

function chartCard(link, toSvg) {
  const picture = h("div.wb-picture", { role: "group", onclick: pick, onkeydown: onKey });
  const badge = h("span.wb-badge");
  const node = h("div.wb-card.wb-chart", {}, picture, badge);
  let shown, wanted, state, drawing, theme;
  let targets = [];

  function pick({ target }) {
    const bar = shown.bars[targets.indexOf(target)];
    if (bar && !node.dataset.stale) link.send("bar", { moment: shown.moment, key: shown.key, games: shown.games, bar });
  }

  /** A chart is one stop for the Tab key, and the arrows move among its bars. */
  function onKey(event) {
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (step) targets[targets.indexOf(event.target) + step]?.focus();
    else if (event.key === "Enter" || event.key === " ") pick(event);
    else return;
    event.preventDefault();
  }

  function hang({ text, bars, problem }, svg) {
    const focused = targets.indexOf(document.activeElement);
    targets = [];
    picture.ariaLabel = text;
    if (problem) return fill(picture, h("div.wb-problem", { role: "alert" }, `⚠ ${problem}`));
    const image = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    node.classList.toggle("wb-tall", Number(image.getAttribute("height")) > TALL);
    for (const part of image.querySelectorAll("[role]")) {
      const number = part.matches(".mark-rect > path") && /^bar (\d+)$/.exec(part.getAttribute("aria-label"))?.[1];
      for (const name of ["role", "aria-label", "aria-roledescription"]) part.removeAttribute(name);
      if (number) targets[Number(number)] = part;
    }
    targets.forEach((target, number) => {
      const label = `${bars[number].text} (${bars[number].series}). Open an example game`;
      const tip = document.createElementNS(image.namespaceURI, "title");
      tip.textContent = label;
      target.append(tip);
      target.classList.add("wb-bar");
      target.tabIndex = number ? -1 : 0;
      target.setAttribute("role", "button");
    });
    fill(picture, image);
    targets[Math.min(focused, targets.length - 1)]?.focus({ preventScroll: true });
  }

  /** Says what the picture on show is of, which lags behind what the kernel has sent. */
  function label() {
    const stale = !shown || state.waiting || shown.moment !== state.moment;
    Object.assign(node.dataset, { key: wanted.key, games: shown?.games, moment: shown?.moment, stale: stale || "" });
    if (!shown) fill(badge, "drawing…");
    else if (stale) fill(badge, "out of date");
    else fill(badge, state.provisional ? "old bot" : shown.games < state.games && `first ${digits(shown.games)}`);
  }

  async function catchUp() {
    drawing = true;
    while (shown !== wanted || theme !== state.theme) {
      const chart = wanted;
      const same = chart.spec === shown?.spec && theme === state.theme;
      theme = state.theme;
      try {
        if (!same || chart.problem) hang(chart, chart.spec && (await toSvg(chart.spec, theme === "dark" && chart.dark)));
      } catch (error) {
        hang({ problem: _("This chart cannot be drawn: {reason}", { reason: error.message }) });
      }
      shown = chart;
      label();
    }
    drawing = false;
  }

  function update(chart, latest) {
    [wanted, state] = [chart, latest];
    label();
    if (!drawing) catchUp();
  }
  return { node, update };
}

/** `last` takes the place after the charts. */
export function chartWall(link, toSvg, last) {
  const cards = new Map();
  const alerts = h("div.wb-alerts");
  const wall = h("div.wb-charts");
  const arrange = whenChanged((keys) => {
    for (const key of cards.keys()) if (!keys.includes(key)) cards.delete(key);
    const blanks = keys.length ? [] : [1, 2, 3, 4].map(() => h("div.wb-card.wb-chart.wb-blank"));
    fill(wall, keys.map((key) => cards.get(key).node), blanks, last);
  });
  const drawAlerts = whenChanged((errors, remarks, crashed) => {
    const open = crashed && button(_("Open that game"), () => link.send("example", { kind: "failing" }));
    fill(
      alerts,
      errors.map((text) => h("div.wb-problem", { role: "alert" }, `⚠ ${text}`)),
      open,
      remarks.map((text) => h("div.wb-card", {}, text)),
    );
  });

  function update(state, charts) {
    for (const chart of charts) {
      if (!cards.has(chart.key)) cards.set(chart.key, chartCard(link, toSvg));
      cards.get(chart.key).update(chart, state);
    }
    arrange(charts.map((chart) => chart.key));
    drawAlerts(state.errors, [...state.caveats, ...state.unfinished], state.crashed);
  }
  return { nodes: [h("div.wb-wall", {}, alerts, wall)], update };
}
