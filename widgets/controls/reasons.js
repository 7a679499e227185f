// Floats the reason for a refusal beside its control, where it moves nothing and stays in view as the panel scrolls.

const GAP = 8;
const WIDTH = 320;
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/** The part of `node` that no scrolling box around it cuts off. */
function inView(node) {
  let { top, bottom, left, right } = node.getBoundingClientRect();
  [top, bottom] = [Math.max(top, 0), Math.min(bottom, innerHeight)];
  for (let box = node.parentElement; box && box !== document.body; box = box.parentElement) {
    if (getComputedStyle(box).overflowY === "visible" || !box.clientHeight) continue;
    const edges = box.getBoundingClientRect();
    [top, bottom] = [Math.max(top, edges.top), Math.min(bottom, edges.bottom)];
  }
  return { top, bottom, left, right };
}

function place(reason) {
  const row = reason.closest(".wb-parameter");
  const [panel, whole] = [row.closest(".wb-panel, .wb-grids"), row.closest(".wb-layout, .wb-bench") ?? document.body];
  const [near, room] = [inView(panel), inView(whole)];
  const shows = near.bottom - near.top > 20 && !row.closest("[data-covered]");
  reason.togglePopover(shows);
  if (!shows) return;
  const toRight = room.right - near.right > WIDTH + GAP;
  const beside = toRight || near.left - room.left > WIDTH + GAP;
  reason.style.width = `${beside ? WIDTH : near.right - near.left}px`;
  reason.style.pointerEvents = beside ? "" : "none";
  const [own, height] = [row.getBoundingClientRect(), reason.offsetHeight];
  let [left, top] = [toRight ? near.right + GAP : near.left - GAP - WIDTH, clamp(own.top, near.top, near.bottom - height)];
  if (!beside) {
    left = near.left;
    top = near.bottom + GAP + height <= room.bottom ? near.bottom + GAP / 2 : near.top - GAP / 2 - height;
  }
  Object.assign(reason.style, { left: `${left}px`, top: `${clamp(top, 0, innerHeight - height)}px` });
}

export function floatReasons(root, signal) {
  let frame;
  // Scrolling is not all that moves a cell, so it looks at each frame for as long as there is a reason.
  function follow() {
    const reasons = root.querySelectorAll(".wb-parameter .wb-problem");
    reasons.forEach(place);
    frame = reasons.length && !signal.aborted && requestAnimationFrame(follow);
  }
  const changes = new MutationObserver(() => frame || follow());
  changes.observe(root, { childList: true, subtree: true });
  signal.addEventListener("abort", () => changes.disconnect());
  follow();
}
