// Errors, work under way, and how a what-if differs.
import { fill, h, whenChanged } from "../page.js";
import { button, percent } from "./bits.js";

export function notices(link) {
  const node = h("div.wb-notices");
  const card = (kind, role, text, ...buttons) =>
    h(`div.wb-card.wb-row.${kind}`, { role }, h("span", {}, text), buttons);
  // Progress is filled in apart from the cards, so that a button is never replaced under a click.
  const [meter, share] = [h("progress.wb-meter", { "aria-label": "The lesson" }), h("b.wb-share", { "aria-hidden": "true" })];
  const draw = whenChanged((error, slow, finishing, whatIf, lesson, refusals) => {
    const finish = whatIf?.unfinished && !finishing && button("Let the bots finish", () => link.send("finish"));
    fill(
      node,
      error && card("wb-error", "alert", [h("b", {}, "Error: "), error], button("Dismiss", () => link.send("dismiss"))),
      refusals.map((text) => card("wb-error", "alert", text)),
      lesson && card("wb-lesson", "status", lesson, meter, share),
      slow && card("wb-notice", "status", "Waiting for the kernel. If it has restarted, run the cell again."),
      whatIf && card("wb-what-if", "status", [h("b", {}, whatIf.title), " ", whatIf.text], finish),
      finishing && card("wb-notice", "status", "The bots are playing on…", button("Stop", () => link.send("stop"))),
    );
  });
  function update({ error, finishing, whatIf, lesson, refusals }) {
    draw(error, link.slow, finishing, whatIf, lesson?.text, refusals);
    meter.value = lesson?.done ?? 0;
    share.textContent = percent(meter.value);
  }
  return { node, update };
}
