// Errors, work under way, and how a what-if differs.
import { fill, h, whenChanged } from "../page.js";
import { _ } from "../words.js";
import { button, notice as card, percent } from "./bits.js";

export function notices(link) {
  const node = h("div.wb-notices");
  // Progress is filled in apart from the cards, so that a button is never replaced under a click.
  const [meter, share] = [h("progress.wb-meter", { "aria-label": _("The lesson") }), h("b.wb-share", { "aria-hidden": "true" })];
  const draw = whenChanged((error, slow, finishing, whatIf, lesson, refusals, newSeats, standIn, bot) => {
    const waits = (seat) =>
      card(
        "wb-notice",
        "status",
        _("Seat {seat} is new, and waits for a person to play it.", { seat }),
        button(_("Give it to {bot}", { bot }), () => link.send("sit", { seat, who: standIn })),
        button(_("A person plays it"), () => link.send("sit", { seat, who: 0 })),
      );
    fill(
      node,
      error && card("wb-error", "alert", [h("b", {}, _("Error:"), " "), error], button(_("Dismiss"), () => link.send("dismiss"))),
      refusals.map((text) => card("wb-error", "alert", text)),
      lesson && card("wb-lesson", "status", lesson, meter, share),
      slow && card("wb-notice", "status", slow),
      whatIf && card("wb-what-if", "status", [h("b", {}, whatIf.title), " ", whatIf.text]),
      newSeats.map(waits),
      finishing && card("wb-notice", "status", _("The bots are playing on…"), button(_("Stop"), () => link.send("stop"))),
    );
  });
  function update({ error, finishing, whatIf, lesson, refusals, newSeats, standIn, sitters }) {
    draw(error, !link.lost && link.trouble, finishing, whatIf, lesson?.text, refusals, newSeats, standIn, sitters[standIn]);
    meter.value = lesson?.done ?? 0;
    share.textContent = percent(meter.value);
  }
  return { node, update };
}
