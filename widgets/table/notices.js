// Errors, work under way, and how a what-if differs.
import { fill, h, whenChanged } from "../page.js";
import { button } from "./bits.js";

export function notices(link) {
  const node = h("div.wb-notices");
  const card = (kind, role, text, ...buttons) =>
    h(`div.wb-card.wb-row.${kind}`, { role }, h("span", {}, text), buttons);
  const draw = whenChanged((error, slow, finishing, whatIf) => {
    const finish = whatIf?.unfinished && !finishing && button("Let the bots finish", () => link.send("finish"));
    fill(
      node,
      error && card("wb-error", "alert", [h("b", {}, "Error: "), error], button("Dismiss", () => link.send("dismiss"))),
      slow && card("wb-notice", "status", "Waiting for the kernel. If it has restarted, run the cell again."),
      whatIf && card("wb-what-if", "status", [h("b", {}, whatIf.title), " ", whatIf.text], finish),
      finishing && card("wb-notice", "status", "The bots are playing on…", button("Stop", () => link.send("stop"))),
    );
  });
  return { node, update: (state) => draw(state.error, link.slow, state.finishing, state.whatIf) };
}
