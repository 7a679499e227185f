// The form that saves the table as a playtest file.
import { fill, h } from "../page.js";
import { _ } from "../words.js";
import { allow, button } from "./bits.js";

export function saveForm(link) {
  const file = h("input.wb-field", {
    "aria-label": _("File name"),
    onkeydown: (event) => event.key === "Enter" && !event.isComposing && save.click(),
  });
  const save = button(_("Save"), () => link.send("save_playtest", { file: file.value }));
  save.classList.add("wb-primary");
  const outcome = h("span", { role: "status" });
  const toggle = () => {
    node.hidden = !node.hidden;
    if (!node.hidden) file.focus({ preventScroll: true });
  };
  const node = h("div.wb-card.wb-row.wb-saving", { hidden: true }, h("b", {}, _("Save as")), file, outcome, save, button(_("Done"), toggle));
  return {
    node,
    toggle,
    update({ saving }) {
      if (node.hidden) file.value = saving.file;
      fill(outcome, saving.busy ? _("Saving…") : saving.problem || (saving.done && `✓ ${saving.done}`));
      outcome.style.color = saving.problem ? "var(--wb-bad)" : "";
      allow(save, !saving.busy);
    },
  };
}
