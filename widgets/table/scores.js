// Who sits in each seat, and each score in its parts. In a what-if, old figures stand beside the new.
import { fill, h, whenChanged } from "../page.js";
import { _ } from "../words.js";
import { chip, setOptions } from "./bits.js";

function figure(value) {
  return String(Number(value.toFixed(2))).replace("-", "−");
}

function seatRow(link, seat) {
  const [badge, total, parts] = [h("span"), h("span.wb-total"), h("div.wb-score-parts")];
  const who = h("select.wb-field", {
    "aria-label": _("Who plays seat {seat}", { seat }),
    onchange: () => link.send("sit", { seat, who: who.selectedIndex }),
  });
  const name = h("input.wb-field.wb-seat-name", {
    placeholder: _("Seat {seat}", { seat }),
    maxlength: 30,
    title: _("Seat {seat}. Click to give it a name", { seat }),
    "aria-label": _("Name of seat {seat}", { seat }),
    onchange: () => link.send("name", { seat, name: name.value }),
  });
  const node = h("div.wb-seat", {}, h("div.wb-row", {}, badge, name, who, total), parts);
  const showName = whenChanged((text) => (name.value = text));
  const showWho = whenChanged((labels, chosen) => setOptions(who, labels, chosen));
  const showScore = whenChanged(({ look, score, old, winner }) => {
    fill(badge, chip(look));
    const wins = winner && h("b.wb-winner", {}, _("★ wins"));
    if (!score) {
      fill(total, h("span.wb-muted", { title: _("It rests on something that this seat cannot see") }, _("hidden")));
      return fill(parts, wins);
    }
    fill(total, old && h("span.wb-old", {}, `${figure(old.total)} → `), h("b", {}, figure(score.total)));
    const part = ([label, value]) => {
      const was = old?.parts[label] ?? value;
      if (was !== value) return h("span.wb-changed", {}, `${label} ${figure(was)} → ${figure(value)}`);
      return value !== 0 && h("span", {}, `${label} ${figure(value)}`);
    };
    fill(parts, wins, Object.entries(score.parts).map(part));
  });
  return {
    node,
    update(state) {
      showWho(state.sitters, state.seats[seat].who);
      showName(state.seats[seat].name);
      showScore(state.seats[seat]);
      node.classList.toggle("wb-to-play", state.player === seat);
    },
  };
}

export function scorePanel(link) {
  const aside = h("span.wb-muted.wb-push");
  const [heading, body] = [h("strong"), h("div")];
  let rows = [];
  return {
    node: h("div.wb-scores.wb-card", {}, h("div.wb-row", {}, heading, aside), body),
    update(state) {
      if (rows.length !== state.seats.length) {
        rows = [...state.seats.keys()].map((seat) => seatRow(link, seat));
        fill(body, rows.map((row) => row.node));
      }
      for (const row of rows) row.update(state);
      heading.textContent = state.scored ? _("Scores") : _("Seats");
      aside.textContent = state.compared;
      body.classList.toggle("wb-unscored", !state.scored);
    },
  };
}
