// The baseline and the pinned variants, and the line that loads the one in the controls.
import { fill, h, whenChanged } from "../page.js";
import { allow, button } from "../table/bits.js";

export function variantBar(link) {
  let suggestion, copying;
  const chips = h("div.wb-row.wb-chips", { role: "group", "aria-label": "Variants" });
  const name = h("input.wb-field", {
    placeholder: "Name this variant",
    "aria-label": "Name this variant",
    maxlength: 40,
    onkeydown: (event) => event.key === "Enter" && !event.isComposing && pin.click(),
  });
  const pin = button("Pin", () => {
    link.send("pin", { name: name.value.trim() || suggestion });
    name.value = "";
  });
  const rebase = button("Make it the baseline", () => link.send("pin", { name: "baseline" }));
  const show = button("Copy wb.load(…)", () => link.send("line", { shown: (copying = code.hidden) }));
  const code = h("pre.wb-line", { tabindex: 0, "aria-label": "The line that loads this variant" });
  const node = h("div.wb-variants", {}, h("div.wb-row", {}, name, pin, rebase, show), code, chips);

  function variantChip({ name: label, setting, colour, symbol, current, old, removable }) {
    const recall = h(
      "button",
      { "aria-current": String(current), title: `${label}: ${setting}`, onclick: () => link.send("recall", { name: label }) },
      h("span", { style: `color:${colour}`, "aria-hidden": "true" }, symbol),
      h("b", {}, label),
      setting !== label && h("span.wb-muted", {}, setting),
      old && h("span.wb-old-bot", {}, "old bot"),
    );
    const remove = h("button", { "aria-label": `Remove ${label}`, onclick: () => link.send("unpin", { name: label }) }, "✕");
    return h("span.wb-variant", {}, recall, removable && remove);
  }
  const drawChips = whenChanged((variants, leftBehind) => {
    const back = leftBehind && button(`↺ Back to ${leftBehind}`, () => link.send("back"));
    if (back) back.classList.add("wb-back");
    fill(chips, variants.map(variantChip), back);
  });

  const drawLine = whenChanged((line) => {
    code.hidden = !line;
    fill(code, line);
    show.textContent = line ? "Hide the line" : "Copy wb.load(…)";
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
    for (let number = 1; suggestion.length > 24 || taken(suggestion); number++) suggestion = `variant ${number}`;
    allow(pin, Boolean(current));
    allow(rebase, Boolean(current) && current !== variants[0]);
    allow(show, !refusal);
    show.title = refusal ? "The values in the controls cannot be loaded" : "";
    drawChips(variants, leftBehind);
    drawLine(line);
  }
  return { nodes: [node], update };
}
