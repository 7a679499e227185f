import { h, whenChanged } from "../page.js";
import { button, setOptions } from "./bits.js";

export function header(link) {
  const title = h("strong.wb-title");
  const seed = h("span.wb-muted");
  const viewpoint = h("select.wb-field", {
    "aria-label": "Viewpoint",
    onchange: () => link.send("view", { seat: viewpoint.selectedIndex ? viewpoint.selectedIndex - 1 : null }),
  });
  const branch = h("select.wb-field.wb-branches", {
    "aria-label": "Branch",
    onchange: () => link.send("switch", { branch: branch.selectedIndex }),
  });
  const fresh = button("New game", () => link.send("restart"), { title: "Another seed, as a new branch" });
  const tools = h("div.wb-row.wb-push", {}, branch, viewpoint, fresh);
  const showViewpoints = whenChanged((seats, chosen) => {
    const labels = Array.from({ length: seats }, (_, seat) => `See as seat ${seat}`);
    setOptions(viewpoint, ["See everything", ...labels], chosen === null ? 0 : chosen + 1);
  });
  const showBranches = whenChanged((names, chosen) => setOptions(branch, names, chosen));
  return {
    node: h("div.wb-head.wb-row", {}, title, seed, tools),
    update(state) {
      title.textContent = state.title;
      seed.textContent = `seed ${state.seed}`;
      showViewpoints(state.seats.length, state.viewpoint);
      showBranches(state.branches, state.branch);
      branch.hidden = state.branches.length < 2;
      tools.inert = Boolean(state.draft);
    },
  };
}
