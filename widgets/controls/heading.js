// The first line of the parameter panel, and what the panel's stock ipywidgets lack: names, and keys for its folders.
import { fill, h, keepKeys, watchTheme } from "../page.js";
import { _ } from "../words.js";
import { floatReasons } from "./reasons.js";

function nameControls(panel) {
  for (const row of panel.querySelectorAll(".wb-parameter")) {
    const { textContent: name, title } = row.querySelector(".wb-name b") ?? {};
    if (!name) continue;
    row.dataset.name = title;
    const several = row.querySelector(".wb-several");
    row.querySelectorAll(".noUi-handle, .jupyter-widgets > :is(input, select), label > input").forEach((control, at) => {
      const own = control.closest("label")?.textContent.trim();
      control.setAttribute("aria-label", several ? `${name} ${own || at + 1}` : name);
    });
  }
  for (const header of panel.querySelectorAll(".jupyter-widget-Collapse-header")) {
    header.tabIndex = 0;
    header.setAttribute("role", "button");
    header.setAttribute("aria-expanded", header.parentElement.matches(".jupyter-widget-Collapse-open"));
  }
}

function mountHeading({ model, el }) {
  const life = new AbortController();
  const { signal } = life;
  const count = h("span.wb-muted", { role: "status" });
  const resetAll = h("button.wb-button.wb-push", { onclick: () => model.send({ reset: null }) }, _("Reset all"));
  el.append(h("div.wb-row.wb-heading", {}, h("b", {}, _("Parameters")), count, resetAll));

  function refresh() {
    const changed = model.get("changed");
    fill(count, changed > 0 && _("{count} changed", { count: changed }));
    resetAll.setAttribute("aria-disabled", !changed);
  }

  let naming;
  const changes = new MutationObserver(() => (naming ??= setTimeout(name, 50)));
  let root;
  function name() {
    naming = null;
    nameControls(root);
  }

  function onClick(event) {
    const reset = event.target.closest(".wb-reset");
    if (reset) {
      model.send({ reset: reset.dataset.name });
      // The button is about to go, and the next key must not reach the notebook.
      reset.closest(".wb-parameter").querySelector(".noUi-handle, input, select")?.focus({ preventScroll: true });
    } else if (event.target.closest(".jupyter-widget-Collapse-header")) name();
  }

  /** Left to itself, a box that is emptied would go back to its last number without a word. */
  function onChange(event) {
    const row = event.target.type === "number" && !event.refills && event.target.closest(".wb-parameter");
    if (!row) return;
    const empty = event.target.value === "";
    if (empty) event.stopPropagation();
    setTimeout(() => model.send({ box: row.dataset.name, empty })); // after the box's own message
  }

  function refill() {
    for (const box of root?.querySelectorAll('.wb-parameter [type="number"]') ?? []) {
      const meant = model.get("empty").includes(box.closest(".wb-parameter").dataset.name);
      if (box.value === "" && !meant) box.dispatchEvent(Object.assign(new Event("change", { bubbles: true }), { refills: true }));
    }
  }

  function onKey(event) {
    if (event.target.matches(".jupyter-widget-Collapse-header") && [" ", "Enter"].includes(event.key)) {
      event.preventDefault();
      event.target.click();
    }
  }

  // `el` joins the page only after this function returns.
  const arrival = new ResizeObserver(() => {
    if (root || !(root = el.closest(".wb-controls"))) return;
    root.style.setProperty("--wb-more", JSON.stringify(`▾ ${_("more")}`));
    keepKeys(root, signal);
    root.addEventListener("click", onClick, { signal });
    root.addEventListener("keydown", onKey, { signal });
    root.addEventListener("change", onChange, { signal, capture: true });
    floatReasons(root, signal);
    watchTheme((theme) => (root.dataset.theme = theme), signal);
    for (const part of root.querySelectorAll(".wb-panel, .wb-grids")) {
      changes.observe(part, { childList: true, subtree: true });
    }
    changes.observe(root, { childList: true });
    name();
  });
  arrival.observe(el);
  model.on("change:changed", refresh);
  model.on("change:empty", refill);
  refresh();
  return () => {
    life.abort();
    arrival.disconnect();
    changes.disconnect();
    clearTimeout(naming);
    model.off("change:changed", refresh);
    model.off("change:empty", refill);
  };
}

export default { render: mountHeading };
