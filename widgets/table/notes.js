// The notes at the step on show, and the form that writes one.
import { fill, h, whenChanged } from "../page.js";
import { _ } from "../words.js";
import { button } from "./bits.js";

export function notePanel(link) {
  const text = h("textarea.wb-field", { rows: 2, "aria-label": _("Note"), placeholder: _("What happened here?") });
  const author = h("input.wb-field", { "aria-label": _("Author"), placeholder: _("Author (optional)") });
  let dismissed = true; // if anything else closes the form, its text waits for the next note
  const leave = (request, details) => {
    dismissed = true;
    link.send(request, details);
  };
  const save = button(_("Save note"), () => leave("save", { text: text.value, author: author.value }));
  save.classList.add("wb-primary");
  const tools = [_("Ring"), _("Arrow")].map((name, at) => button(name, () => link.send("tool", { arrow: at === 1 })));
  const advice = h("span.wb-muted");
  const secrecy = h("span.wb-muted", {}, _("Other players see it only once all hands are shown."));
  const form = h(
    "div.wb-card.wb-form",
    {},
    h("div.wb-row", {}, tools, button(_("Clear marks"), () => link.send("wipe")), advice),
    text,
    h("div.wb-row", {}, author, secrecy, h("div.wb-row.wb-push", {}, button(_("Cancel"), () => leave("cancel")), save)),
  );
  const list = h("div.wb-notices");

  const showNotes = whenChanged((notes) => {
    const card = (note) =>
      h(
        "div.wb-card.wb-row.wb-note",
        {},
        h("span", {}, "✎ ", note.text, note.author && h("span.wb-muted", {}, ` — ${note.author}`)),
        button(_("Edit"), () => link.send("draft", { note: note.id })),
        button(_("Remove"), () => link.send("remove", { note: note.id })),
      );
    fill(list, notes.map(card));
  });

  let open = false;
  return {
    node: h("div.wb-notes", {}, form, list),
    update({ draft, notes, step, cover, passing, seats, viewpoint }) {
      if (cover) text.value = author.value = "";
      form.hidden = !draft;
      showNotes(draft ? [] : notes.filter((note) => note.step === step));
      if (draft && !open) {
        const edited = notes.find((note) => note.id === draft.note);
        if (edited || dismissed) text.value = edited?.text ?? "";
        dismissed = false;
        if (edited) author.value = edited.author ?? "";
        else if (passing && seats[viewpoint]?.name) author.value = seats[viewpoint].name;
        text.focus({ preventScroll: true });
      }
      open = Boolean(draft);
      if (!draft) return;
      secrecy.hidden = !passing;
      tools.forEach((tool, index) => tool.setAttribute("aria-pressed", draft.arrow === Boolean(index)));
      const arrowAdvice = draft.begun ? _("Now click where it ends.") : _("Click where the arrow starts.");
      advice.textContent = draft.arrow ? arrowAdvice : _("Click the board to ring a place, or drag for an arrow.");
    },
  };
}
