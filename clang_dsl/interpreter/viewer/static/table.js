// The table of all objects: it sorts, filters, turns pages and downloads.
import { button, clamp, counted, folded, make, readable } from "./basics.js";

const PAGE = 15;
const isCluster = ({ role }) => role === "cluster" || role === "runner_up";
const isNumber = (column) => column.kind === "number" && !isCluster(column);

/** `>5`, `<=5`, `5..10` or `5`; null if the text is none of these. */
function numberTest(text) {
  const number = (it) =>
    it.trim() ? Number(it.replaceAll(",", "").replace("−", "-")) : Number.NaN;
  const [, sign, rest] = text.match(/^([<>]?=?)(.*)$/s);
  const [low, high = low] = rest.split("..").map(number);
  if (Number.isNaN(low + high)) return null;
  const tests = {
    ">": (cell) => cell > low,
    "<": (cell) => cell < low,
    ">=": (cell) => cell >= low,
    "<=": (cell) => cell <= low,
  };
  return tests[sign] ?? ((cell) => (low <= cell && cell <= high) || readable(cell) === rest);
}

/** As cdot writes a cell: text that a spreadsheet would run as a formula gets an apostrophe. */
function csvCell(cell) {
  if (typeof cell !== "string") return cell ?? "";
  const text = /^'*[-=+@\t\r\n ＝＋－＠]/.test(cell) ? `'${cell}` : cell;
  return /["\r\n,;\t]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export class Table {
  constructor(objects, { onPick, onFilter, onClear }) {
    Object.assign(this, { objects, page: 0, selected: null, tests: new Map() });
    this.order = this.rows = objects.ids.map((_, row) => row);
    this.heads = objects.columns.map((column) => {
      const sorter = button(column.name, () => this.sort(column), { title: column.name });
      return make(isNumber(column) ? "th.number" : "th", { scope: "col" }, sorter);
    });
    this.inputs = objects.columns.map((column) =>
      make("input", {
        "aria-label": `Filter by ${column.name}`,
        placeholder: isNumber(column) ? ">5, 1..9" : "filter",
        size: 1,
        oninput: ({ target }) => {
          const test = this.testOf(column, target.value.trim());
          target.ariaInvalid = String(!test && target.value.trim() !== "");
          if (test) this.tests.set(column, test);
          else this.tests.delete(column);
          onFilter();
        },
      }),
    );
    this.body = make("tbody", {
      onclick: ({ target }) =>
        target.closest("tr") && onPick(Number(target.closest("tr").dataset.at)),
    });
    this.status = make("span.muted", { role: "status" });
    this.range = make("span.muted");
    this.clearer = button("Show all", onClear);
    this.back = button("‹ Previous", () => this.turn(this.page - 1));
    this.next = button("Next ›", () => this.turn(this.page + 1));
    const filters = make(
      "tr.filters",
      {},
      this.inputs.map((input) => make("td", {}, input)),
    );
    const head = make("thead", {}, make("tr", {}, this.heads), filters);
    const download = button("Download CSV", () => this.download());
    this.element = make(
      "section.objects",
      {},
      make("div.bar", {}, make("h2", {}, "Objects"), this.status, this.clearer, download),
      make("div.scroll", {}, make("table", {}, head, this.body)),
      make("div.bar.pages", {}, this.range, this.back, this.next),
    );
  }

  testOf(column, text) {
    if (!text) return null;
    if (isNumber(column)) {
      const test = numberTest(text);
      return test && ((cell) => cell !== null && test(cell));
    }
    const words = folded(text);
    if (!isCluster(column)) return (cell) => folded(cell ?? "").includes(words);
    const named = Object.entries(this.objects.data.clusters).filter(([number, { name }]) =>
      /^\d+$/.test(text) ? number === text : folded(name).includes(words),
    );
    const numbers = new Set(named.map(([number]) => Number(number)));
    return (cell) => numbers.has(cell);
  }

  clearFilters() {
    this.tests.clear();
    for (const input of this.inputs) Object.assign(input, { value: "", ariaInvalid: "false" });
  }

  /** Keeps the rows that pass `test` and the columns' own filters. */
  filter(test) {
    this.test = test;
    this.rows = test ? this.order.filter(test) : this.order;
    for (const [{ cells }, passes] of this.tests) {
      this.rows = this.rows.filter((row) => passes(cells[row]));
    }
    this.isFiltered = Boolean(test || this.tests.size);
    this.select(this.selected);
  }

  sort(column) {
    const head = this.heads[this.objects.columns.indexOf(column)];
    const sign = head.ariaSort === "ascending" ? -1 : 1;
    for (const other of this.heads) other.removeAttribute("aria-sort");
    head.ariaSort = sign > 0 ? "ascending" : "descending";
    const { cells, kind } = column;
    const compare =
      kind === "number" ? (a, b) => a - b : new Intl.Collator("en", { numeric: true }).compare;
    this.order = this.order.toSorted((a, b) =>
      cells[a] === null || cells[b] === null
        ? (cells[a] === null) - (cells[b] === null) // gaps go last either way
        : sign * compare(cells[a], cells[b]),
    );
    this.filter(this.test);
    this.turn(0);
  }

  select(row) {
    this.selected = row;
    this.turn(Math.floor(Math.max(this.rows.indexOf(row), 0) / PAGE));
  }

  turn(page) {
    const { rows, objects } = this;
    const last = Math.max(Math.ceil(rows.length / PAGE) - 1, 0);
    this.page = clamp(page, 0, last);
    const start = this.page * PAGE;
    const shown = rows.slice(start, start + PAGE);
    const hadFocus = this.body.contains(document.activeElement);
    this.body.replaceChildren(...shown.map((row) => this.line(row)));
    if (hadFocus) this.body.querySelector(".selected button")?.focus({ preventScroll: true });
    const all = counted(objects.count, "object");
    this.status.textContent = this.isFiltered
      ? `${rows.length.toLocaleString("en")} of ${all}`
      : all;
    const ends = [start + 1, start + shown.length].map((it) => it.toLocaleString("en"));
    this.range.textContent = shown.length ? ends.join("–") : "Nothing matches.";
    this.clearer.hidden = !this.isFiltered;
    this.back.ariaDisabled = String(this.page === 0);
    this.next.ariaDisabled = String(this.page === last);
  }

  line(row) {
    const cells = this.objects.columns.map((column) => {
      const cell = column.cells[row];
      if (column.role === "id") return make("th", { scope: "row", title: cell }, button(cell));
      if (isCluster(column)) return make("td", {}, this.objects.chip(cell));
      const title = cell === null ? false : String(cell).slice(0, 1000);
      return make(isNumber(column) ? "td.number" : "td", { title }, readable(cell).slice(0, 200));
    });
    const isSelected = row === this.selected;
    const properties = { "data-at": row, "aria-current": isSelected && "true" };
    return make(isSelected ? "tr.selected" : "tr", properties, cells);
  }

  /** The rows that pass the filters, in their order, with every digit that the page has. */
  download() {
    const { columns, data, labels } = this.objects;
    const names = data.named && labels.map((number) => data.clusters[number].name);
    const all = names ? [...columns, { name: "cluster_name", cells: names }] : columns;
    const lines = this.rows.map((row) => all.map(({ cells }) => csvCell(cells[row])).join(","));
    const header = all.map(({ name }) => csvCell(name)).join(",");
    // Without the mark at its start, Excel would not take the file for UTF-8.
    const file = new Blob([`\ufeff${header}\n`, lines.join("\n"), "\n"], { type: "text/csv" });
    const href = URL.createObjectURL(file);
    make("a", { href, download: "objects.csv" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}
