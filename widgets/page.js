// What every widget needs of the page around it.

const SVG_TAGS = new Set(["svg", "path", "g", "text", "line", "circle"]);

/** An element. Children that are strings stay text, so nothing a user wrote can become markup. */
export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = SVG_TAGS.has(name)
    ? document.createElementNS("http://www.w3.org/2000/svg", name)
    : document.createElement(name);
  if (classes.length) node.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value != null && value !== false) node.setAttribute(key, value === true ? "" : value);
  }
  fill(node, ...children);
  return node;
}

/** Replace a node's children, leaving out those that are false, null or empty. */
export function fill(node, ...children) {
  const wanted = children.flat(Infinity).filter((child) => child || child === 0);
  const { firstChild: old, childNodes } = node;
  // Any change of children makes the browser check the notebook's styles again, and a change of text does not.
  if (wanted.length === 1 && typeof wanted[0] === "string" && childNodes.length === 1 && old instanceof Text) {
    if (old.data !== wanted[0]) old.data = wanted[0];
  } else if (wanted.length || old) node.replaceChildren(...wanted);
}

/** A function that runs `draw` only when its arguments differ from last time, which spares focus and open menus. */
export function whenChanged(draw) {
  let last;
  return (...values) => {
    const key = JSON.stringify(values);
    if (key !== last) draw(...values);
    last = key;
  };
}

/** Calls `report` with "light" or "dark", now and on each change, until `signal` aborts. */
export function watchTheme(report, signal) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const changed = whenChanged(report);
  const check = () => {
    const { jpThemeLight, vscodeThemeKind } = document.body.dataset;
    let dark = system.matches;
    if (jpThemeLight) dark = jpThemeLight === "false";
    else if (vscodeThemeKind) dark = !vscodeThemeKind.endsWith("light");
    changed(dark ? "dark" : "light");
  };
  const observer = new MutationObserver(check);
  observer.observe(document.body, { attributeFilter: ["data-jp-theme-light", "data-vscode-theme-kind"] });
  system.addEventListener("change", check, { signal });
  signal.addEventListener("abort", () => observer.disconnect());
  check();
}

/** Hides the still picture of this name (workbench/ui/still.py) for as long as `el` is on the page. */
export function coverStill(el, name) {
  el.append(h("style", {}, `.${name}, .jp-OutputArea-child:has(.${name}) { display: none; }`));
}

/** Puts the kernel's newest still picture in the notebook. After a reload, JupyterLab no longer does so itself. */
export function renewStill(model, signal) {
  const heard = ({ still }) => {
    if (!still) return;
    for (const { outputs } of model.widget_manager?.context?.model?.cells ?? []) {
      for (let at = 0; at < (outputs?.length ?? 0); at++) {
        const html = String(outputs.get(at).data["text/html"] ?? "");
        if (html.includes(model.get("still")) && html !== still["text/html"]) {
          outputs.set(at, { output_type: "display_data", data: still, metadata: {} });
        }
      }
    }
  };
  model.on("msg:custom", heard);
  signal.addEventListener("abort", () => model.off("msg:custom", heard));
}

/** Keeps plain keys inside `root` from the notebook, to which "b" means a new cell. Saving and running still work. */
export function keepKeys(root, signal) {
  const keep = (event) => {
    const meantForNotebook = event.ctrlKey || event.metaKey || (event.key === "Enter" && event.shiftKey);
    if (!meantForNotebook) event.stopPropagation();
  };
  root.addEventListener("keydown", keep, { signal });
}
