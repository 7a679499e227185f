// What changed from the baseline, in sentences, and the ways to an example game.
import { fill, h, whenChanged } from "../page.js";
import { button } from "../table/bits.js";

const EXAMPLES = ["longest", "shortest", "closest", "most one-sided"];

function lead({ variants, phase, waiting, provisional }) {
  if (provisional && phase !== "refused") return provisional; // above the charts, it would make them jump at every change
  if (variants[0].current && !waiting) return "Move a control, and the charts compare it with the baseline on the same seeds.";
  return waiting || ["learning", "playing", "compiling"].includes(phase) ? "What changed will show once all the games are in." : "";
}

export function findings(link) {
  const sentences = h("div.wb-card.wb-verdict");
  const open = (kind) => button(kind, () => link.send("example", { kind }));
  const examples = h("div.wb-row");
  const caption = h("div.wb-row.wb-caption");
  const drawSentences = whenChanged((hint, verdict) => {
    const list = [h("b", {}, "Against the baseline"), h("ul", {}, verdict.map((text) => h("li", {}, text)))];
    fill(sentences, verdict.length ? list : h("span.wb-muted", {}, hint));
    sentences.hidden = !hint && !verdict.length;
  });
  const drawExamples = whenChanged((kinds) =>
    fill(examples, h("span.wb-muted", {}, "Click a bar to see a game, or open the"), kinds.map(open)),
  );
  let captioned;
  const drawCaption = whenChanged((text) => {
    fill(caption, text && [h("b", {}, text), button("Close", () => link.send("close_example"))]);
    if (text && captioned) setTimeout(() => caption.scrollIntoView({ block: "center", behavior: "smooth" }), 200);
    captioned = true;
  });

  function update(state) {
    drawSentences(lead(state), state.waiting ? [] : state.verdict);
    drawExamples([...EXAMPLES.slice(0, state.seats > 1 ? 4 : 2), ...(state.anyUnfinished ? ["unfinished"] : [])]);
    drawCaption(state.example);
  }
  return { nodes: [h("div.wb-findings", {}, examples, caption)], sentences, update };
}
