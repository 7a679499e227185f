// Draws Vega-Lite with libraries that the kernel sends once for the whole page, so that nothing needs the internet.

/** Returns a function from a spec, as JSON, and changes to it, to the promise of its SVG. */
export function draughtsman(model, link, signal) {
  const key = Symbol.for("workbench.vegaEmbed");
  const library = new Promise((resolve, reject) => {
    if (globalThis[key]) return resolve(globalThis[key]);
    const heard = ({ vega }) => {
      if (!vega) return;
      model.off("msg:custom", heard);
      const address = URL.createObjectURL(new Blob([vega], { type: "text/javascript" }));
      import(address)
        .then((module) => resolve((globalThis[key] ??= module.default)), reject)
        .finally(() => URL.revokeObjectURL(address));
    };
    model.on("msg:custom", heard);
    signal.addEventListener("abort", () => model.off("msg:custom", heard));
    link.send("vega");
  });

  return async (spec, changes) => {
    const embed = await library;
    const options = { renderer: "none", actions: false, tooltip: false, hover: false, defaultStyle: false };
    const { view, finalize } = await embed(document.createElement("div"), { ...JSON.parse(spec), ...changes }, options);
    try {
      return await view.toSVG();
    } finally {
      finalize();
    }
  };
}
