import { fill, h, whenChanged } from "../page.js";
import { _ } from "../words.js";
import { allow, button, chip, percent, points } from "./bits.js";

const SEARCH_FROM = 30;
const MOST_LISTED = 200;

export function actionList(link, picks) {
  let state;
  const status = h("strong.wb-status", { role: "status" });
  const search = h("input.wb-field", { type: "search", placeholder: _("Find an action"), "aria-label": _("Find an action") });
  const list = h("div.wb-row.wb-actions", { role: "group", "aria-label": _("Actions") });
  const hints = h("div.wb-row.wb-hints");
  const tools = {
    bot: button(_("Bot move"), () => link.sendHere("bot")),
    hint: button(_("Hint"), () => link.sendHere("hint")),
    finish: button(_("Let the bots finish"), () => link.sendHere("finish"), { title: _("They play every seat, from this step") }),
    note: button(_("Add note"), () => link.send("draft", { note: null })),
  };
  const words = (text) => (Object.hasOwn(state.labels, text) ? state.labels[text] : text);
  const action = (text, label = words(text)) => {
    const node = button(label, () => picks.play(text));
    node.classList.add("wb-action");
    return node;
  };

  const showStatus = whenChanged((text, look) => fill(status, look && chip(look), text));
  const prompt = h("div.wb-row.wb-prompt");
  const primary = (label, request, details) => {
    const node = button(label, () => link.sendHere(request, details));
    node.classList.add("wb-primary");
    return node;
  };
  const showPrompt = whenChanged(({ paused, handOver, canShowHands, handsShown }) =>
    fill(
      prompt,
      paused && [h("span", { role: "status" }, _("The bots are paused.")), primary(_("Let them play"), "resume")],
      handOver && primary(_("Pass to {name}", { name: handOver }), "hand_over"),
      canShowHands && primary(_("Show all hands"), "show_hands", { on: true }),
      handsShown && button(_("Hide the hands"), () => link.sendHere("show_hands", { on: false })),
    ),
  );
  const showList = whenChanged((actions, aside) => {
    const more = actions.length - MOST_LISTED;
    const remark = more > 0 ? _("and {more} more: search to find them", { more }) : aside;
    fill(list, actions.slice(0, MOST_LISTED).map((text) => action(text)), remark && h("span.wb-muted", {}, remark));
  });
  const showHints = whenChanged((hint) => {
    const figure = hint?.in_points ? points : percent;
    const best = hint?.best.map(([text, value]) => action(text, [words(text), " ", h("b", {}, figure(value))]));
    fill(hints, best, hint && h("span.wb-muted", {}, hint.caption));
    hints.hidden = !hint;
  });

  function update(next) {
    state = next;
    search.hidden = state.actions.length < SEARCH_FROM;
    if (search.hidden) search.value = "";
    const open = picks.picked.length && picks.actions();
    const wanted = search.value.trim().toLowerCase();
    const fits = (text) => `${text}\n${words(text)}`.toLowerCase().includes(wanted);
    const actions = state.actions.filter((text) => (!open || open.has(text)) && fits(text));
    showStatus(state.status, state.seats[state.player]?.look);
    showList(actions, open ? _("Esc puts it back.") : state.aside);
    showHints(state.hint);
    const { paused, handOver, canShowHands, handsShown } = state;
    showPrompt({ paused, handOver, canShowHands, handsShown });
    allow(tools.finish, !state.over && !state.finishing);
    allow(tools.bot, state.player !== null && !state.thinking);
    allow(tools.hint, state.actions.length > 0 && !state.thinking);
    node.hidden = Boolean(state.draft);
  }
  search.addEventListener("input", () => update(state));

  const bar = h("div.wb-row", {}, status, h("div.wb-row.wb-push", {}, search, Object.values(tools)));
  const node = h("div.wb-turn.wb-card", {}, bar, prompt, hints, list);
  return { node, update };
}
