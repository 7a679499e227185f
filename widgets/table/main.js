// The table's front end. Python holds the game and draws the canvas; this lays the controls around and over it.
import { coverStill, h, keepKeys, renewStill, watchTheme, whenChanged } from "../page.js";
import { actionList } from "./actions.js";
import { boardOverlay } from "./board.js";
import { cover } from "./cover.js";
import { guardDoubleClicks } from "./double.js";
import { header } from "./header.js";
import { connect } from "./link.js";
import { logPanel } from "./log.js";
import { notePanel } from "./notes.js";
import { notices } from "./notices.js";
import { offers } from "./offers.js";
import { picker } from "./picker.js";
import { saveForm } from "./saving.js";
import { scorePanel } from "./scores.js";
import { timeline } from "./timeline.js";

const REST_AFTER = 1000; // milliseconds without a change before the notebook's still picture is renewed

// Behind the cover the kernel sends none of this, and every part is emptied.
const NOTHING = {
  ...{ seed: null, turn: 0, player: null, viewpoint: null, status: "", aside: "", compared: "", branch: 0 },
  ...{ turns: [], branches: [], sitters: [], seats: [], newSeats: [], actions: [], refusals: [], notes: [], labels: {} },
};

function mount({ model, el }) {
  const life = new AbortController();
  const link = connect(model, life.signal);
  const picks = picker(link, () => refresh());
  const saving = saveForm(link);
  const parts = {
    header: header(link, saving),
    saving,
    offers: offers(link),
    cover: cover(link),
    board: boardOverlay(link, picks),
    timeline: timeline(link, life.signal),
    notices: notices(link),
    actions: actionList(link, picks),
    notes: notePanel(link),
    scores: scorePanel(link),
    log: logPanel(link),
  };
  el.classList.add("wb-parts");
  el.append(
    h("div.wb-head", {}, parts.header.node, parts.offers.node, saving.node),
    parts.cover.node,
    parts.board.node,
    h("div.wb-desk", {}, parts.timeline.node, parts.notices.node, parts.notes.node, parts.actions.node),
    h("div.wb-side", {}, parts.log.node, parts.scores.node),
  );

  guardDoubleClicks(el, () => model.get("state").place);
  renewStill(model, life.signal);

  let root, resting;
  let frame = {};
  function refresh() {
    const state = { ...NOTHING, ...model.get("state") };
    const focused = document.activeElement;
    const hadFocus = el.contains(focused);
    picks.update(state);
    root?.toggleAttribute("data-covered", Boolean(state.cover));
    root?.toggleAttribute("data-lost", link.lost);
    for (const part of Object.values(parts)) part.update(state, state.cover ? [] : model.get("log"));
    if (root) {
      root.style.setProperty("--wb-board-width", `${state.board.width}px`);
      // A picture may be lower at the next step, but the timeline must stay under the hand that is stepping.
      if (frame.width !== state.board.width) frame = { width: state.board.width, height: 0 };
      frame.height = Math.max(frame.height, state.board.height);
      root.style.setProperty("--wb-board-shape", frame.width / frame.height);
      root.dataset.step = state.step;
      // What was pressed may be gone. Focus stays in the table, or the next key would go to the notebook.
      if (hadFocus && state.cover && !parts.cover.node.contains(focused) && !focused.closest(".wb-head")) {
        parts.cover.node.focus({ preventScroll: true });
      } else if (hadFocus && (!el.contains(document.activeElement) || focused.closest("[hidden]"))) {
        const near = focused.matches(".wb-spot") ? ".wb-spot" : focused.matches(".wb-action") && ".wb-action";
        ((near && el.querySelector(near)) || parts.board.node).focus({ preventScroll: true });
      }
    }
    clearTimeout(resting);
    if (link.answered && !link.slow) resting = setTimeout(() => link.tell({ do: "rest" }), REST_AFTER);
  }

  function onKey(event) {
    if (event.target.matches("textarea, select, input:not([type=range])") || !el.contains(event.target)) return;
    if (event.ctrlKey || event.metaKey || event.altKey || model.get("state").cover) return;
    if (event.key === "Escape") picks.clear();
    else if (!parts.timeline.onKey(event)) return;
    event.preventDefault();
  }

  const look = { theme: "light", pixels: 0 };
  const report = whenChanged((theme, pixels) => pixels && link.send("look", { theme, pixels }));

  // `el` joins the page only after this function returns, and it has no size until its cell is in sight.
  const sizes = new ResizeObserver(([entry]) => {
    if (!root && (root = el.closest(".wb-root"))) adopt();
    look.pixels = Math.round(entry.contentRect.width * devicePixelRatio) || look.pixels;
    report(look.theme, look.pixels);
  });
  try {
    sizes.observe(parts.board.node, { box: "device-pixel-content-box" }); // this also hears of zooming
  } catch {
    sizes.observe(parts.board.node);
  }

  function adopt() {
    keepKeys(root, life.signal);
    root.addEventListener("keydown", onKey, { signal: life.signal });
    watchTheme((theme) => {
      root.dataset.theme = look.theme = theme;
      report(theme, look.pixels);
    }, life.signal);
    refresh();
  }

  link.onChange = () => {
    if (root && link.answered && !root.dataset.live) {
      root.dataset.live = "true";
      coverStill(el, model.get("still"));
    }
    refresh();
  };
  refresh();
  return () => {
    life.abort();
    sizes.disconnect();
    clearTimeout(resting);
  };
}

export default { render: mount };
