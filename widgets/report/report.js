// Turns each match's still boards into a replay. The page is complete without it.
"use strict";

const STEP_MILLISECONDS = 900;

const WORDS = JSON.parse(document.querySelector("#words").textContent);

function _(text, fields = {}) {
  return (WORDS[text] || text).replace(/{(\w+)}/g, (hole, name) => fields[name] ?? hole);
}

// Undoes `as_changes` in workbench/sharing/film.py.
function unfold(changes) {
  let before = [];
  return changes.map((parts) => {
    before = parts.flatMap((part) => (Array.isArray(part) ? before.slice(part[0], part[0] + part[1]) : part));
    return before;
  });
}

function element(tag, text = "") {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function placed(placement) {
  const [stencil, x, y, scale] = placement.split(" ");
  const use = document.createElementNS("http://www.w3.org/2000/svg", "use");
  const place = scale ? { transform: `translate(${x} ${y}) scale(${scale})` } : { x, y };
  for (const [name, value] of Object.entries({ href: `#s${stencil}`, ...place })) use.setAttribute(name, value);
  return use;
}

function copies(nodes) {
  return Array.from(nodes, (node) => node.cloneNode(true));
}

function bringToLife(section) {
  const player = section.querySelector(".player");
  const find = (selector) => player.querySelector(selector);
  const button = (name) => find(`[data-do="${name}"]`);
  const film = JSON.parse(find("script").textContent);
  const [pieces, descriptions, scores] = [film.pieces, film.descriptions, film.scores].map(unfold);
  const [board, slider, log] = [find(".board svg"), find("input"), section.querySelector(".log").children];
  const stills = new Map(Array.from(section.querySelectorAll(".still"), (still) => [Number(still.dataset.step), still]));
  const noted = [...stills.keys()].filter((number) => stills.get(number).querySelector(".note"));
  const [narrow, narrowPieces] = [find(".narrow svg"), unfold(film.phone?.pieces ?? [])];
  const last = pieces.length - 1;
  let step = 0;
  let timer = null;

  function show(number) {
    step = Math.max(0, Math.min(number, last));
    board.replaceChildren(...pieces[step].map(placed));
    narrow?.replaceChildren(...narrowPieces[step].map(placed));
    const heights = player.classList.contains("tall") ? [film.phone.heights[step]] : film.phone?.heights;
    narrow?.setAttribute("viewBox", `0 0 ${film.phone.width} ${Math.max(...heights)}`);
    for (const picture of [board, narrow]) picture?.setAttribute("aria-label", descriptions[step].join(" ") || _("Board"));
    const seat = film.players[step];
    const next = seat === null ? _("The game is over") : _("Turn {turn}, seat {seat} to play", { turn: film.turns[step], seat });
    const where = _("Step {step} of {end}", { step, end: last });
    find(".where").replaceChildren(`${where} `, element("small", next));
    find(".happened").replaceChildren(...copies(log[step].children));
    find(".remarks").replaceChildren(...copies(stills.get(step)?.querySelectorAll(".note, .outcome") ?? []));
    player.querySelectorAll(".scores tbody tr").forEach((row, index) => {
      row.querySelector("td").textContent = scores[step][2 * index];
      row.querySelector("small").textContent = scores[step][2 * index + 1];
    });
    slider.value = step;
    slider.setAttribute("aria-valuetext", where);
    for (const name of ["first", "back"]) button(name).setAttribute("aria-disabled", step === 0);
    for (const name of ["last", "forward"]) button(name).setAttribute("aria-disabled", step === last);
    button("note").textContent = noted.some((number) => number > step) ? _("Next note") : _("First note");
    button("note").hidden = noted.every((number) => number === step);
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    button("play").textContent = _("Play");
  }

  function go(number) {
    pause();
    show(number);
  }

  function play() {
    if (step === last) show(0);
    button("play").textContent = _("Pause");
    timer = setInterval(() => {
      show(step + 1);
      if (step === last || noted.includes(step)) pause();
    }, STEP_MILLISECONDS);
  }

  const actions = {
    first: () => go(0),
    back: () => go(step - 1),
    forward: () => go(step + 1),
    last: () => go(last),
    note: () => go(noted.find((number) => number > step) ?? noted[0]),
    play: () => (timer ? pause() : play()),
  };
  for (const [name, action] of Object.entries(actions)) button(name).addEventListener("click", action);
  slider.addEventListener("input", () => go(Number(slider.value)));
  player.addEventListener("keydown", (event) => {
    const action = actions[{ ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last" }[event.key]];
    const pans = event.target.scrollWidth > event.target.clientWidth; // an enlarged board keeps its arrow keys
    if (!action || pans || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  });

  for (const number of noted) {
    const tick = find(".ticks").appendChild(element("i"));
    tick.style.left = `${(100 * number) / (last || 1)}%`;
    const jump = element("button", _("Step {step}", { step: number }));
    jump.addEventListener("click", () => {
      go(number);
      for (const shown of player.querySelectorAll(".board")) shown.focus({ preventScroll: true });
      player.scrollIntoView();
    });
    stills.get(number).querySelector("h3").replaceChildren(jump);
  }

  show(film.first);
  player.hidden = false;
  section.classList.add("live");
}

document.querySelectorAll(".replay").forEach(bringToLife);
