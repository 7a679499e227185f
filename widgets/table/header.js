import { h, whenChanged } from "../page.js";
import { _ } from "../words.js";
import { askFirst, button, setOptions } from "./bits.js";

export function header(link, saving) {
  const title = h("strong.wb-title");
  const seed = h("span.wb-muted");
  const viewpoint = h("select.wb-field", {
    "aria-label": _("Viewpoint"),
    onchange: () => link.send("view", { seat: viewpoint.selectedIndex ? viewpoint.selectedIndex - 1 : null }),
  });
  const branch = h("select.wb-field.wb-branches", {
    "aria-label": _("Branch"),
    onchange: () => link.send("switch", { branch: branch.selectedIndex }),
  });
  const fresh = button(_("New game"), () => link.send("restart"), { title: _("Another seed, as a new branch") });
  const pass = button(_("Pass and play"), () => link.send("passing", { on: true }), {
    title: _("Several people at this screen: each sees only their own secrets"),
  });
  const stop = askFirst(_("Stop passing"), _("This may show every hand."), _("Show them"), () => link.send("passing", { on: false }));
  const save = button(_("Save playtest"), saving.toggle, { title: _("Every branch and note, as a file to share") });
  const tools = h("div.wb-row.wb-push", {}, branch, viewpoint, pass, stop, fresh, save);
  const showViewpoints = whenChanged((names, chosen) => {
    const labels = names.map((name, seat) => _("See as {name}", { name: name || _("seat {seat}", { seat }) }));
    setOptions(viewpoint, [_("See everything"), ...labels], chosen === null ? 0 : chosen + 1);
  });
  const showBranches = whenChanged((names, chosen) => setOptions(branch, names, chosen));
  return {
    node: h("div.wb-row.wb-bar", {}, title, seed, tools),
    update(state) {
      title.textContent = state.title;
      seed.textContent = state.seed === null ? "" : _("seed {seed}", { seed: state.seed });
      showViewpoints(state.seats.map((seat) => seat.name), state.viewpoint);
      showBranches(state.branches, state.branch);
      branch.hidden = state.branches.length < 2;
      branch.title = state.branches[state.branch] ?? "";
      viewpoint.hidden = state.passing;
      pass.hidden = state.passing || !state.canPass;
      stop.hidden = !state.passing;
      tools.inert = Boolean(state.draft);
    },
  };
}
