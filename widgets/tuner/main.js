// The tuner's front end. Python plays the games and draws the charts; this lays them out beside the controls.
import { coverStill, h, renewStill, watchTheme } from "../page.js";
import { connect } from "../table/link.js";
import { offers } from "../table/offers.js";
import { chartWall } from "./charts.js";
import { draughtsman } from "./vega.js";
import { findings } from "./findings.js";
import { toolbar } from "./toolbar.js";
import { variantBar } from "./variants.js";

const REST_AFTER = 1000; // milliseconds without a change before the notebook's still picture is renewed

function mountTuner({ model, el }) {
  const life = new AbortController();
  const { signal } = life;
  const link = connect(model, signal);
  const found = findings(link);
  const wall = chartWall(link, draughtsman(model, link, signal), found.sentences);
  const kept = offers(link);
  const parts = [toolbar(link), variantBar(link), wall, found, { nodes: [kept.node], update: kept.update }];
  renewStill(model, signal);
  el.classList.add("wb-tuner-parts");
  el.append(...parts.flatMap((part) => part.nodes));

  let root, theme, resting, rested;
  let tallest = 0;

  function refresh() {
    const state = model.get("state");
    tallest = root?.offsetHeight ?? 0;
    const hadFocus = el.contains(document.activeElement);
    // A control that the kernel has not heard of yet outdates the charts just as well.
    const waiting = ["ping", "bots", "reseed", "recall", "back"].some(link.awaits);
    for (const part of parts) part.update({ ...state, waiting, theme }, model.get("charts"));
    if (!root) return;
    root.toggleAttribute("data-lost", link.lost);
    // Were it to shrink, the end of the notebook could come up and take the controls with it.
    if (root.matches(":hover")) root.style.minHeight = `${tallest}px`;
    Object.assign(root.dataset, { phase: waiting ? "waiting" : state.phase, moment: state.moment });
    if (hadFocus && !el.contains(document.activeElement)) parts[0].nodes[0].focus({ preventScroll: true });
    clearTimeout(resting);
    const picture = `${state.moment} ${state.played} ${state.against} ${state.verdict.length}`;
    if (picture !== rested && !["learning", "playing"].includes(state.phase)) {
      resting = setTimeout(() => ((rested = picture), link.send("rest")), REST_AFTER);
    }
  }

  /** The kernel answers in order, so its answer to this shows that it has seen the controls as they are. */
  function look() {
    link.send("ping");
    refresh();
  }

  function watchControls() {
    const touched = () => setTimeout(look, 1); // after the control has sent its own message
    const sliders = new MutationObserver((changes) => {
      const moved = ({ target, oldValue }) => oldValue !== null && oldValue !== target.ariaValueNow;
      if (changes.some(moved)) touched();
    });
    sliders.observe(root, { subtree: true, attributeFilter: ["aria-valuenow"], attributeOldValue: true });
    signal.addEventListener("abort", () => sliders.disconnect());
    root.addEventListener("change", ({ target }) => target.closest(".wb-parameter") && touched(), { signal, capture: true });
  }

  // `el` joins the page only after this function returns.
  const arrival = new ResizeObserver(() => {
    if (root || !(root = el.closest(".wb-bench"))) return;
    watchControls();
    root.addEventListener("pointerleave", ({ buttons }) => buttons || (root.style.minHeight = ""), { signal });
    watchTheme((name) => ((root.dataset.theme = theme = name), refresh()), signal);
    look();
  });
  arrival.observe(parts[0].nodes[0]);

  link.onChange = () => {
    if (root && link.answered && !root.parentElement.dataset.live) {
      root.parentElement.dataset.live = "true";
      coverStill(el, model.get("still"));
    }
    refresh();
  };
  model.on("change:charts", refresh);
  refresh();
  return () => {
    life.abort();
    arrival.disconnect();
    clearTimeout(resting);
    model.off("change:charts", refresh);
  };
}

export default { render: mountTuner };
