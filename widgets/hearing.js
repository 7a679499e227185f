// If a busy page takes over two seconds to load a widget's script, anywidget 0.11 drops all that the kernel sends it
// from then on. Such a widget is handed back to ipywidgets' own listener, and asks for what it has missed.

import { speak } from "./words.js";

async function mendHearing(model) {
  const whole = await model.widget_manager?.get_model?.(model.get("own_id"));
  if (!whole?.comm || !whole._handle_comm_msg) return;
  try {
    await whole._handle_comm_msg({ content: { data: {} } }); // an empty message, which does nothing
  } catch {
    const stock = Object.getPrototypeOf(Object.getPrototypeOf(whole))._handle_comm_msg;
    await new Promise((resolve) => {
      whole.comm.on_msg((message) => stock.call(whole, message).then(resolve));
      whole.comm.send({ method: "request_state" }, {});
    });
  }
}

export function hearing({ render }) {
  return { render: (view) => mendHearing(view.model).catch(() => {}).then(() => (speak(view.model), render(view))) };
}
