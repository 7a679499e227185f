import { fill, h, whenChanged } from "../page.js";
import { allow, button, chip, percent, points } from "./bits.js";

const SEARCH_FROM = 30;
const MOST_LISTED = 200;

export function actionList(link, picks) {
  let state;
  const status = h("strong.wb-status", { role: "status" });
  const search = h("input.wb-field", { type: "search", placeholder: "Find an action", "aria-label": "Find an action" });
  const list = h("div.wb-row.wb-actions", { role: "group", "aria-label": "Actions" });
  const hints = h("div.wb-row.wb-hints");
  const tools = {
    bot: button("Bot move", () => link.sendHere("bot")),
    hint: button("Hint", () => link.sendHere("hint")),
    finish: button("Let the bots finish", () => link.sendHere("finish"), { title: "They play every seat, from this step" }),
    note: button("Add note", () => link.send("draft", { note: null })),
  };
  const action = (text, label = text) => {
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
      paused && [h("span", { role: "status" }, "The bots are paused."), primary("Let them play", "resume")],
      handOver && primary(`Pass to ${handOver}`, "hand_over"),
      canShowHands && primary("Show all hands", "show_hands", { on: true }),
      handsShown && button("Hide the hands", () => link.sendHere("show_hands", { on: false })),
    ),
  );
  const showList = whenChanged((actions, aside) => {
    const more = actions.length - MOST_LISTED;
    const words = more > 0 ? `and ${more} more: search to find them` : aside;
    fill(list, actions.slice(0, MOST_LISTED).map((text) => action(text)), words && h("span.wb-muted", {}, words));
  });
  const showHints = whenChanged((hint) => {
    const figure = hint?.in_points ? points : percent;
    const best = hint?.best.map(([text, value]) => action(text, [text, " ", h("b", {}, figure(value))]));
    fill(hints, best, hint && h("span.wb-muted", {}, hint.caption));
    hints.hidden = !hint;
  });

  function update(next) {
    state = next;
    search.hidden = state.actions.length < SEARCH_FROM;
    if (search.hidden) search.value = "";
    const open = picks.picked.length && picks.actions();
    const wanted = search.value.trim().toLowerCase();
    const actions = state.actions.filter((text) => (!open || open.has(text)) && text.toLowerCase().includes(wanted));
    showStatus(state.status, state.seats[state.player]?.look);
    showList(actions, open ? "Esc puts it back." : state.aside);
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
