// Small things that several parts of the table show.
import { fill, h } from "../page.js";
import { _ } from "../words.js";

export function button(label, onclick, attributes = {}) {
  const press = (event) => event.currentTarget.ariaDisabled !== "true" && onclick();
  return h("button.wb-button", { type: "button", onclick: press, ...attributes }, label);
}

/** A button for what cannot be taken back. It gives way to a question. */
export function askFirst(label, question, yes, act) {
  const node = h("span.wb-row");
  const show = (...children) => {
    const hadFocus = node.contains(document.activeElement);
    fill(node, children);
    if (hadFocus) node.lastChild.focus({ preventScroll: true });
  };
  const first = button(label, () => show(h("b", {}, question), button(yes, () => (show(first), act())), cancel));
  const cancel = button(_("Cancel"), () => show(first));
  show(first);
  return node;
}

/** A line of words with a coloured edge, and any buttons after it. */
export function notice(kind, role, text, ...buttons) {
  return h(`div.wb-card.wb-row.${kind}`, { role }, h("span", {}, text), buttons);
}

export function nameOf(seats, seat) {
  return seats[seat]?.name || _("Seat {seat}", { seat });
}

/** Unlike `disabled`, this lets a button keep the focus. */
export function allow(node, allowed) {
  node.setAttribute("aria-disabled", String(!allowed));
}

export function setOptions(select, labels, chosen) {
  fill(select, labels.map((label, index) => h("option", { value: index }, label)));
  select.selectedIndex = chosen;
}

/** A seat's colour and symbol, two units wide about the origin. */
export function emblem({ colour, symbol }, transform) {
  return h(
    "g",
    { transform },
    h("circle", { r: 1, style: `fill:var(--wb-${colour});stroke:var(--wb-${colour}_edge);stroke-width:.12` }),
    h("path", { d: symbol, transform: "scale(.6)", style: `fill:var(--wb-on_${colour})` }),
  );
}

export function chip(look) {
  return h("svg.wb-chip", { viewBox: "-1.1 -1.1 2.2 2.2", "aria-hidden": "true" }, emblem(look));
}

// Three figures, but never fewer than a whole score has.
export function points(score) {
  const precision = Math.abs(score) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 };
  const text = score.toLocaleString("en", precision).replace("-", "−");
  return /^−?1$/.test(text) ? _("{amount} point", { amount: text }) : _("{amount} points", { amount: text });
}

export function percent(share) {
  return `${Math.round(share * 100)}%`;
}
