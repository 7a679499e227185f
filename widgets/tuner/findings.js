// What changed from the baseline, in sentences, and the ways to an example game.
import { fill, h, whenChanged } from "../page.js";
import { _ } from "../words.js";
import { button, notice, setOptions } from "../table/bits.js";

const EXAMPLES = ["longest", "shortest", "closest", "most one-sided"];
const nameOf = (kind) =>
  ({
    longest: _("longest"),
    shortest: _("shortest"),
    closest: _("closest"),
    "most one-sided": _("most one-sided"),
    unfinished: _("unfinished"),
  })[kind];

function lead({ isAgainstItself, phase, waiting, provisional }) {
  if (provisional && phase !== "refused") return provisional; // above the charts, it would make them jump at every change
  if (phase === "refused" || phase === "failed") return "";
  if (isAgainstItself && !waiting) return _("Move a control, or click another variant, to compare the two on the same seeds.");
  return waiting || ["learning", "playing", "compiling"].includes(phase) ? _("What changed will show once all the games are in.") : "";
}

export function findings(link) {
  let pins;
  const against = h("select.wb-field", {
    "aria-label": _("Compare with"),
    onchange: () => link.send("against", { name: pins[against.selectedIndex] }),
  });
  const [heading, body] = [h("b"), h("div")];
  const sentences = h("div.wb-card.wb-verdict", {}, h("div.wb-row", {}, heading, against), body);
  const drawAgainst = whenChanged((names, labels, chosen) => {
    pins = names;
    setOptions(against, labels, names.indexOf(chosen));
    against.hidden = names.length < 2;
    fill(heading, against.hidden ? _("Against the baseline") : _("Against"));
  });
  const question = h("div.wb-notices");
  const drawQuestion = whenChanged((text) => {
    const discard = button(_("Discard and close"), () => link.send("close_example", { sure: true }));
    fill(question, text && notice("wb-error", "alert", text, button(_("Keep it open"), () => link.send("keep_example")), discard));
  });
  const open = (kind) => button(nameOf(kind), () => link.send("example", { kind }));
  const examples = h("div.wb-row");
  const caption = h("div.wb-row.wb-caption");
  const drawSentences = whenChanged((hint, verdict) => {
    const list = h("ul", {}, verdict.map((text) => h("li", {}, text)));
    fill(body, verdict.length ? list : h("span.wb-muted", {}, hint));
    sentences.hidden = !hint && !verdict.length;
  });
  const drawExamples = whenChanged((kinds) =>
    fill(examples, h("span.wb-muted", {}, _("Click a bar to see a game, or open the")), kinds.map(open)),
  );
  let captioned;
  const drawCaption = whenChanged((text) => {
    fill(caption, text && [h("b", {}, text), button(_("Close"), () => link.send("close_example"))]);
    if (text && captioned) setTimeout(() => caption.scrollIntoView({ block: "center", behavior: "smooth" }), 200);
    captioned = true;
  });

  function update(state) {
    drawSentences(lead(state), state.waiting ? [] : state.verdict);
    drawExamples([...EXAMPLES.slice(0, state.seats > 1 ? 4 : 2), ...(state.anyUnfinished ? ["unfinished"] : [])]);
    drawCaption(state.example);
    drawQuestion(state.closing);
    drawAgainst(state.pins, state.pinLabels, state.against);
  }
  return { nodes: [h("div.wb-findings", {}, examples, caption, question)], sentences, update };
}
