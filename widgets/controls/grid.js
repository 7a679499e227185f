// An editable table. A row is its number followed by the text of its cells; Python reads the text.
import { fill, h } from "../page.js";
import { _ } from "../words.js";

const PAGE = 100;

function mountGrid({ model, el }) {
  const name = model.get("name");
  const columns = model.get("columns");
  const lists = columns.map(({ choices }) =>
    h("datalist", { id: `wb-${Math.random().toString(36).slice(2)}` }, choices.map((value) => h("option", { value }))),
  );
  const body = h("tbody", { onchange: onEdit, onkeydown: onKey, onpaste: onPaste });
  const search = h("input.wb-field", { placeholder: _("Find"), "aria-label": _("Find in {name}", { name }), oninput: () => draw() });
  const count = h("span.wb-muted");
  const more = h("button.wb-button", { onclick: () => ((room += PAGE), draw()) }, _("Show more"));
  const add = h("button.wb-button.wb-push", { onclick: addRow }, _("Add a row"));
  const head = h("tr", {}, h("th", {}, _("row")), columns.map((column) => h("th", {}, column.name)), h("td"));
  el.append(
    h("div.wb-sheet", {}, h("table", { "aria-label": name }, h("thead", {}, head), body)),
    h("div.wb-row", {}, search, count, more, add, lists),
  );

  let rows, drawn;
  let room = PAGE;

  function commit() {
    drawn = JSON.stringify(rows);
    model.set("value", structuredClone(rows));
    model.save_changes();
    el.dispatchEvent(new Event("change", { bubbles: true })); // as any other control would
  }

  function line(row) {
    const [number, ...cells] = row;
    const inputs = cells.map((value, at) => {
      const { name: column, numeric, choices } = columns[at];
      const list = choices.length > 0 && lists[at].id;
      const label = _("{column}, row {row}", { column, row: number });
      const input = h("input", { value, list, "aria-label": label, "data-at": at, spellcheck: "false" });
      return h(numeric ? "td.wb-numeric" : "td", {}, input);
    });
    const remove = h("button", { "aria-label": _("Remove row {number}", { number }), onclick: () => removeRow(row) }, "✕");
    return Object.assign(h("tr", {}, h("th", { scope: "row" }, String(number)), inputs, h("td", {}, remove)), { row });
  }

  function draw() {
    const sought = search.value.trim().toLowerCase();
    const found = rows.filter((row) => row.slice(1).join("\n").toLowerCase().includes(sought));
    columns.forEach((column, at) => {
      const longest = Math.max(column.name.length, ...rows.map((row) => row[at + 1].length));
      head.children[at + 1].style.minWidth = `${Math.min(longest, 26) + (column.choices.length ? 4 : 1)}ch`;
      head.children[at + 1].style.width = column.numeric || column.choices.length ? "1%" : `${longest}ch`;
    });
    fill(body, found.slice(0, room).map(line));
    const [some, all] = [body.rows.length, rows.length];
    fill(count, some < all ? _("{some} of {all} in all", { some, all }) : _("{all} in all", { all }));
    more.hidden = found.length <= room;
    mark();
  }

  function mark() {
    const problems = new Map(model.get("mistakes").map(([row, column, text]) => [_("{column}, row {row}", { column, row }), text]));
    for (const input of body.querySelectorAll("input")) {
      input.title = problems.get(input.getAttribute("aria-label")) ?? "";
      input.setAttribute("aria-invalid", Boolean(input.title));
    }
  }

  const cell = (tr, at) => tr?.querySelectorAll("input")[at];

  function blankRow() {
    rows.push([Math.max(0, ...rows.map((row) => row[0])) + 1, ...columns.map(() => "")]);
    return rows.at(-1);
  }

  function addRow() {
    blankRow();
    search.value = "";
    room = Math.max(room, rows.length);
    draw();
    cell(body.lastChild, 0).focus();
  }

  function removeRow(row) {
    rows = rows.filter((other) => other !== row);
    commit();
    draw();
    add.focus({ preventScroll: true });
  }

  function onEdit({ target }) {
    if (!target.isConnected) return;
    target.closest("tr").row[Number(target.dataset.at) + 1] = target.value;
    commit();
  }

  function onKey(event) {
    const step = { ArrowUp: "previousSibling", ArrowDown: "nextSibling", Enter: "nextSibling" }[event.key];
    if (!step || event.isComposing || event.altKey || !event.target.matches("input")) return;
    const next = cell(event.target.closest("tr")[step], event.target.dataset.at);
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.select();
  }

  /** A block copied from a spreadsheet fills the cells from here on, down the rows on show. */
  function onPaste(event) {
    const text = event.clipboardData.getData("text").replace(/\r?\n$/, "");
    if (!/[\t\n]/.test(text)) return;
    event.preventDefault();
    const at = Number(event.target.dataset.at);
    const start = event.target.closest("tr").sectionRowIndex;
    const targets = search.value ? [...body.rows].map((tr) => tr.row) : [...rows];
    text.split(/\r?\n/).forEach((cells, down) => {
      const pasted = cells.split("\t").slice(0, columns.length - at);
      (targets[start + down] ?? blankRow()).splice(at + 1, pasted.length, ...pasted);
    });
    commit();
    draw();
    cell(body.rows[start], at)?.focus();
  }

  function load() {
    const value = JSON.stringify(model.get("value"));
    if (value === drawn) return;
    rows = JSON.parse((drawn = value));
    const focused = body.contains(document.activeElement) && document.activeElement.getAttribute("aria-label");
    draw();
    if (focused) (body.querySelector(`[aria-label="${CSS.escape(focused)}"]`) ?? add).focus({ preventScroll: true });
  }

  model.on("change:value", load);
  model.on("change:mistakes", mark);
  load();
  return () => {
    model.off("change:value", load);
    model.off("change:mistakes", mark);
  };
}

export default { render: mountGrid };
