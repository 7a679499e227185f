// What shows between two players' turns at one screen.
import { fill, h, whenChanged } from "../page.js";
import { _ } from "../words.js";
import { button, chip, notice } from "./bits.js";

export function cover(link) {
  const [invitation, remarks] = [h("div", { style: "display:contents" }), h("div.wb-notices")];
  const status = h("span.wb-muted", { role: "status" });
  const node = h("div.wb-cover.wb-card", { tabindex: -1, role: "group", "aria-label": _("Cover") }, invitation, status, remarks);
  const invite = whenChanged((seat, name, look) => {
    if (!look) return fill(invitation);
    const lift = button(_("{name} is ready", { name }), () => link.send("uncover", { seat }));
    lift.classList.add("wb-primary");
    const aside = h("span.wb-muted", {}, _("What follows is for seat {seat} alone. Everyone else, look away.", { seat }));
    fill(invitation, chip(look), h("strong", { role: "status" }, _("Pass to {name}", { name })), aside, lift);
    requestAnimationFrame(() => node.contains(document.activeElement) && lift.scrollIntoView({ block: "nearest" }));
  });
  const remark = whenChanged((error) => fill(remarks, error && notice("wb-error", "alert", error)));
  return {
    node,
    update({ cover, error }) {
      node.hidden = !cover;
      invite(cover?.seat, cover?.name, cover?.look);
      fill(status, cover?.status);
      remark(cover && error);
    },
  };
}
