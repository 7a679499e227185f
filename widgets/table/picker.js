// The spots clicked so far, and the actions that they can still lead to.

export function picker(link, changed) {
  let ties = [];
  let place;
  const open = (picked) => ties.filter(([, ...spots]) => picked.every((spot, index) => spots[index] === spot));

  const picks = {
    picked: [],
    update(state) {
      if (state.place !== place || state.draft) picks.picked = [];
      [place, ties] = [state.place, state.board.ties];
    },
    /** The spots that may follow `picked`. */
    next(picked = picks.picked) {
      return new Set(open(picked).map((tie) => tie[picked.length + 1]).filter((spot) => spot !== undefined));
    },
    actions() {
      return new Set(open(picks.picked).map(([action]) => action));
    },
    click(spot) {
      const { picked } = picks;
      if (picks.next().has(spot)) picks.picked = [...picked, spot];
      else if (picked.includes(spot)) picks.picked = picked.slice(0, picked.indexOf(spot));
      else picks.picked = picks.next([]).has(spot) ? [spot] : [];
      const [action, ...others] = picks.actions();
      if (picks.picked.length && !picks.next().size && !others.length) picks.play(action);
      else changed();
    },
    play(action) {
      link.sendHere("play", { action });
      picks.clear();
    },
    clear() {
      picks.picked = [];
      changed();
    },
  };
  return picks;
}
