// The baseline and the pinned variants, and the line that loads the one in the controls.
import { fill, h, whenChanged } from "../page.js";
import { _ } from "../words.js";
import { allow, button } from "../table/bits.js";

export function variantBar(link) {
  let suggestion, copying;
  const chips = h("div.wb-row.wb-chips", { role: "group", "aria-label": _("Variants") });
  const name = h("input.wb-field", {
    placeholder: _("Name this variant"),
    "aria-label": _("Name this variant"),
    maxlength: 40,
    onkeydown: (event) => event.key === "Enter" && !event.isComposing && pin.click(),
  });
  const pin = button(_("Pin"), () => {
    link.send("pin", { name: name.value.trim() || suggestion });
    name.value = "";
  });
  const rebase = button(_("Make it the baseline"), () => link.send("pin", { name: "baseline" }));
  const show = button(_("Copy wb.load(…)"), () => link.send("line", { shown: (copying = code.hidden) }));
  const code = h("pre.wb-line", { tabindex: 0, "aria-label": _("The line that loads this variant") });
  const node = h("div.wb-variants", {}, h("div.wb-row", {}, name, pin, rebase, show), code, chips);

  function variantChip({ name, label, setting, colour, symbol, current, old, removable }) {
    const recall = h(
      "button",
      { "aria-current": String(current), title: `${label}: ${setting}`, onclick: () => link.send("recall", { name }) },
      h("span", { style: `color:${colour}`, "aria-hidden": "true" }, symbol),
      h("b", {}, label),
      setting !== label && h("span.wb-muted", {}, setting),
      old && h("span.wb-old-bot", {}, _("old bot")),
    );
    const remove = h("button", { "aria-label": _("Remove {label}", { label }), onclick: () => link.send("unpin", { name }) }, "✕");
    return h("span.wb-variant", {}, recall, removable && remove);
  }
  const drawChips = whenChanged((variants, leftBehind) => {
    const back = leftBehind && button(`↺ ${_("Back to {values}", { values: leftBehind })}`, () => link.send("back"));
    if (back) back.classList.add("wb-back");
    fill(chips, variants.map(variantChip), back);
  });

  const drawLine = whenChanged((line) => {
    code.hidden = !line;
    fill(code, line);
    show.textContent = line ? _("Hide the line") : _("Copy wb.load(…)");
    if (line && copying) {
      getSelection().selectAllChildren(code); // where the clipboard is off limits, Ctrl+C still works
      navigator.clipboard?.writeText(line).catch(() => {});
    }
    copying = false;
  });

  function update({ variants, leftBehind, line, refusal }) {
    const current = variants.find((variant) => variant.current);
    const taken = (text) => variants.some((variant) => variant.name === text);
    suggestion = current?.setting ?? "";
    for (let number = 1; suggestion.length > 24 || taken(suggestion); number++) suggestion = _("variant {number}", { number });
    allow(pin, Boolean(current));
    allow(rebase, Boolean(current) && current !== variants[0]);
    allow(show, !refusal);
    show.title = refusal ? _("The values in the controls cannot be loaded") : "";
    drawChips(variants, leftBehind);
    drawLine(line);
  }
  return { nodes: [node], update };
}
