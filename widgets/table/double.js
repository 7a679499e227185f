// The kernel answers faster than a finger lifts, so a double click's second half would land on the next position.

const WITHIN = 400; // milliseconds
const NEAR = 12; // pixels

/** `place` changes whenever the table moves on. The timeline is left alone, since it is there to be clicked fast. */
export function guardDoubleClicks(el, place) {
  let last;
  function onClick(event) {
    if (event.target.closest(".wb-timeline")) return;
    const click = { time: event.timeStamp, x: event.clientX, y: event.clientY, place: place() };
    const isSecond = last && click.time - last.time < WITHIN && Math.hypot(click.x - last.x, click.y - last.y) < NEAR;
    if (isSecond && click.place !== last.place) event.stopPropagation();
    else last = click;
  }
  el.addEventListener("click", onClick, { capture: true });
  // A key that is held down would play on through the seats, and lift the cover.
  el.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter" && event.target.matches("button:not(.wb-timeline *)")) event.preventDefault();
  });
}
