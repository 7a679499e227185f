// Real buttons over the canvas, one for each spot in play, so that the board works by mouse, touch and keyboard.
import { fill, h, whenChanged } from "../page.js";
import { _ } from "../words.js";

const DRAG = 14; // scene units; anything shorter is a click

export function boardOverlay(link, picks) {
  const node = h("div.wb-board", { tabindex: 0, role: "group" });
  let state, pressed;

  function point(event) {
    const box = node.getBoundingClientRect();
    const scale = state.board.width / box.width;
    return [(event.clientX - box.left) * scale, (event.clientY - box.top) * scale];
  }
  node.addEventListener("pointerdown", (event) => (pressed = state.draft && !event.button && point(event)));
  node.addEventListener("pointerup", (event) => {
    if (!pressed) return;
    const end = point(event);
    const dragged = Math.hypot(end[0] - pressed[0], end[1] - pressed[1]) > DRAG;
    link.send("mark", { places: dragged ? [pressed, end] : [end] });
    pressed = null;
  });
  node.addEventListener("click", (event) => event.target === node && picks.picked.length && picks.clear());

  const draw = whenChanged((board, roles, drafting) => {
    const share = (length, whole) => `${(100 * length) / whole}%`;
    const focused = node.contains(document.activeElement) && document.activeElement.dataset.spot;
    const corner = (x, y) => `${Math.round(x)} ${Math.round(y)}`;
    const corners = new Set(board.spots.filter(([, , , width]) => width >= 48).map(([, x, y]) => corner(x, y)));
    const buttons = board.spots.map(([spot, left, top, width, height], index) => {
      const role = roles[index];
      if (!role) return null;
      const onclick = () => (drafting ? link.send("mark", { places: [spot] }) : picks.click(spot));
      const box = h("button.wb-spot", { type: "button", "data-spot": spot, "data-role": role, onclick });
      const names = { target: _("{spot}, target", { spot }), picked: _("{spot}, picked", { spot }) };
      box.setAttribute("aria-label", names[role] ?? spot);
      if (corners.has(corner(left + width, top)) || corners.has(corner(left - width, top))) {
        box.classList.add("wb-abutting"); // its outline would run into its neighbour's
      }
      if (role === "other") box.tabIndex = -1;
      Object.assign(box.style, {
        left: share(left, board.width),
        top: share(top, board.height),
        width: share(width, board.width),
        height: share(height, board.height),
      });
      return box;
    });
    fill(node, buttons);
    node.style.aspectRatio = `${board.width} / ${board.height}`;
    node.setAttribute("aria-label", board.description);
    node.classList.toggle("wb-drafting", drafting);
    if (focused) buttons.find((box) => box?.dataset.spot === focused)?.focus({ preventScroll: true });
  });

  return {
    node,
    update(next) {
      state = next;
      const [following, first] = [picks.next(), picks.next([])];
      const role = ([spot]) => {
        if (state.draft) return "place";
        if (following.has(spot)) return picks.picked.length ? "target" : "playable";
        if (picks.picked.includes(spot)) return "picked";
        return first.has(spot) ? "other" : null;
      };
      draw(state.board, state.board.spots.map(role), Boolean(state.draft));
    },
  };
}
