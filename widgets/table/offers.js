// Earlier work that is on offer, and whatever puts the present work at risk. The table and the tuner share it.
import { fill, h, whenChanged } from "../page.js";
import { _, locale } from "../words.js";
import { askFirst, button, notice, setOptions } from "./bits.js";

function described({ time, summary }) {
  return `${summary} (${new Date(time * 1000).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "short" })})`;
}

function offerCard(link, offers) {
  const which = h("select.wb-field", { "aria-label": _("Earlier work") });
  setOptions(which, offers.map((offer) => (offer.own ? described(offer) : _("{work}, from another cell", { work: described(offer) }))), 0);
  const act = (request) => () => link.send(request, { offer: offers[which.selectedIndex].id });
  const [only] = offers.length === 1 ? offers : [];
  const lead = only && !only.own ? _("Work from a cell that is not in the saved notebook:") : _("Earlier work is kept:");
  const bring = button(_("Bring it back"), act("bring_back"));
  bring.classList.add("wb-primary");
  const discard = askFirst(_("Discard"), _("For good?"), _("Discard it"), act("discard"));
  const later = button(_("Not now"), () => link.send("put_off"), { title: _("It is offered again when the cell next runs") });
  return notice("wb-offer", "status", [h("b", {}, `${lead} `), only ? described(only) : which], bring, discard, later);
}

export function offers(link) {
  const node = h("div.wb-notices.wb-offers");
  const draw = whenChanged(({ offers, problem, remarks }, lost) =>
    fill(
      node,
      lost && notice("wb-error", "alert", lost),
      problem && notice("wb-error", "alert", problem),
      remarks.length > 0 && notice("wb-notice", "status", remarks.join("\n"), button(_("Dismiss"), () => link.send("dismiss_remarks"))),
      offers.length > 0 && offerCard(link, offers),
    ),
  );
  return { node, update: ({ kept }) => draw(kept, link.lost && link.trouble) };
}
