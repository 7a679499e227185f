import { h } from "../page.js";
import { _ } from "../words.js";

const AROUND = 150; // lines kept on the page on each side of the step on show

export function logPanel(link) {
  const list = h("div.wb-lines-of-log", { tabindex: 0, role: "group", "aria-label": _("Log") });
  let shown = { first: 0, keys: [] };
  let drafting, marked;
  list.addEventListener("click", ({ target }) => {
    if (target.dataset.step && !drafting && getSelection().isCollapsed) link.send("go", { step: +target.dataset.step });
  });

  function show(log, first, last) {
    const keys = log.slice(first, last).map(String);
    const differs = shown.keys.findIndex((key, index) => key !== keys[index]);
    const kept = first !== shown.first ? 0 : differs < 0 ? shown.keys.length : differs;
    while (list.children.length > kept) list.lastChild.remove();
    const line = ([step, kind, text]) => h(`div.wb-${kind}`, { "data-step": step }, text);
    list.append(...log.slice(first + kept, last).map(line));
    shown = { first, keys };
  }

  return {
    node: h("div.wb-log.wb-card", {}, h("strong", {}, _("Log")), list),
    update(state, log) {
      drafting = Boolean(state.draft);
      if (marked?.log === log && marked.step === state.step && marked.height === list.clientHeight) return;
      const now = Math.max(log.findLastIndex(([step]) => step <= state.step), 0);
      const first = Math.max(0, (Math.floor(now / AROUND) - 1) * AROUND);
      show(log, first, first + 3 * AROUND);
      for (const line of list.children) {
        const when = ["past", "now", "later"][Math.sign(line.dataset.step - state.step) + 1];
        if (line.dataset.when !== when) line.dataset.when = when;
      }
      const line = list.children[now - first];
      list.scrollTop = line ? line.offsetTop + line.offsetHeight - list.clientHeight * 0.7 : 0;
      marked = { log, step: state.step, height: list.clientHeight };
    },
  };
}
