// Ties the search, the figure, the cards and the table to one selection.
import { counted, make, readable } from "./basics.js";
import { Objects, unpack } from "./objects.js";
import { BINNED, BY_CLUSTER, FOLDED, ITSELF, Places, SAMPLED_OUT } from "./places.js";
import { Stage } from "./stage.js";
import { Table } from "./table.js";
import { why } from "./why.js";

const SUGGESTED = 8;
const MOST_RINGED = 300; // more matches than this are only lit
let lists = 0;

class Search {
  constructor(objects, { onType, onPick }) {
    Object.assign(this, { objects, onPick, found: null, active: 0 });
    this.list = make("ul", { role: "listbox", id: `found${lists++}`, hidden: true, tabindex: -1 });
    this.list.onmousedown = (event) => event.preventDefault(); // the box keeps the focus
    this.input = make("input", {
      type: "search",
      role: "combobox",
      placeholder: `Search ${counted(objects.count, "object")}`,
      "aria-label": "Search the objects",
      "aria-controls": this.list.id,
      "aria-expanded": "false",
      autocomplete: "off",
      spellcheck: "false",
      onfocus: () => setTimeout(() => objects.texts), // they are ready before the first letter
      onblur: () => this.suggest(false),
      onkeydown: (event) => this.key(event),
      oninput: () => {
        this.set(this.input.value);
        this.suggest(true);
        onType();
      },
    });
    this.element = make("div.search", { role: "search" }, this.input, this.list);
  }

  set(query) {
    if (this.input.value !== query) this.input.value = query;
    this.found = query.trim() ? this.objects.search(query) : null;
    this.active = 0;
  }

  key(event) {
    const count = Math.min(this.found?.length ?? 0, SUGGESTED);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!count || event.isComposing) return;
    if (event.key === "Enter") this.pick(this.found[this.active]);
    if (!step) return;
    event.preventDefault();
    this.active = (this.active + step + count) % count;
    this.suggest(true);
  }

  pick(row) {
    this.suggest(false);
    this.onPick(row);
  }

  suggest(isOpen) {
    const { objects, found, list, input } = this;
    list.hidden = !(isOpen && found);
    input.ariaExpanded = String(!list.hidden);
    input.setAttribute("aria-activedescendant", list.hidden ? "" : `${list.id}-${this.active}`);
    if (list.hidden) return;
    const options = found.slice(0, SUGGESTED).map((row, at) => {
      const state = {
        role: "option",
        id: `${list.id}-${at}`,
        "aria-selected": String(at === this.active),
      };
      const name = make("span", {}, objects.name(row));
      return make(
        "li",
        { ...state, onclick: () => this.pick(row) },
        name,
        objects.chip(objects.labels?.[row]),
      );
    });
    const where = objects.count < objects.data.total ? " in this sample" : "";
    const tally = `${counted(found.length, "match", "matches")}${where}`;
    list.replaceChildren(...options, make("li.muted", { role: "presentation" }, tally));
  }
}

class Viewer {
  /** `memory` is what the reader has chosen. It outlives a figure in the preview. */
  constructor(article, stage, data, memory) {
    const objects = new Objects(data);
    Object.assign(this, { article, stage, objects, memory, places: new Places(data) });
    this.row = objects.ids.includes(memory.id) ? objects.ids.indexOf(memory.id) : null;
    this.cluster = data.clusters[memory.cluster] ? memory.cluster : null;
    this.search = new Search(objects, {
      onType: () => this.typed(),
      onPick: (row) => this.selectObject(row),
    });
    this.table = new Table(objects, {
      onPick: (row) => this.selectObject(row),
      onFilter: () => this.filter(),
      onClear: () => this.clear(),
    });
    this.panel = article.querySelector(".why");
    article.querySelector("header").append(this.search.element);
    article.querySelector(".explore").after(this.table.element);
    article.querySelector(".cards")?.addEventListener("click", ({ target }) => {
      const card = target.closest(".card");
      if (target.dataset.row) this.selectObject(Number(target.dataset.row));
      else if (card) this.selectCluster(Number(card.dataset.cluster));
    });
    article.onkeydown = ({ key }) => {
      if (key === "Escape") this.clear();
    };
    stage.onPoint = (point) => this.describe(point);
    stage.onPick = (point) => this.pick(point);
    this.search.set(memory.query ?? "");
    this.filter();
  }

  typed() {
    const { found } = this.search;
    this.row = this.cluster = null;
    this.table.clearFilters();
    if (found?.length === 1) this.row = found[0];
    this.filter();
    this.stage.reveal(this.stage.marked);
  }

  clear() {
    this.row = this.cluster = null;
    this.search.set("");
    this.search.suggest(false);
    this.table.clearFilters();
    this.filter();
  }

  selectObject(row, reveals = true) {
    if (row !== null && !this.table.rows.includes(row)) this.clear();
    this.row = row;
    this.show();
    if (row === null) return;
    this.panel?.parentElement.scrollTo(0, 0);
    if (reveals) this.bringIntoView(this.stage.marked, true);
  }

  selectCluster(number) {
    this.cluster = number === this.cluster && this.row === null ? null : number;
    this.row = null;
    this.search.set("");
    this.filter();
    const regions = this.places.regions.filter((it) => it.cluster === this.cluster);
    if (this.cluster !== null) this.bringIntoView(regions.slice(0, MOST_RINGED), false);
    const [card, side] = [".card.selected", "aside"].map((it) => this.article.querySelector(it));
    if (card && side.scrollHeight > side.clientHeight) card.scrollIntoView({ block: "nearest" });
  }

  bringIntoView(boxes, isClose) {
    this.stage.reveal(boxes, isClose);
    const { top, bottom, height } = this.stage.element.getBoundingClientRect();
    const isHidden = bottom < height / 2 || top > innerHeight - height / 2;
    if (isHidden) this.stage.element.scrollIntoView({ block: "nearest" });
  }

  /** A legend, a title or a card names a cluster, perhaps with its number before it. */
  clusterNamed(target) {
    const text = target
      .closest("text")
      ?.textContent.replace(/^\d+: /, "")
      .trim();
    const found = Object.entries(this.objects.data.clusters).find(([, it]) => it.name === text);
    return found && Number(found[0]);
  }

  pick({ x, y, reach, target }) {
    const named = this.clusterNamed(target);
    const place = this.places.objectAt(x, y, named === undefined ? reach : 0.1);
    const number = named ?? this.places.clusterAt(x, y);
    if (place) this.selectObject(place.row, false);
    else if (number === undefined) this.clear();
    else this.selectCluster(number);
  }

  describe({ x, y, reach, target }) {
    const { objects, places } = this;
    const [place, cell] = [places.objectAt(x, y, reach), places.cellAt(x, y)];
    const own = target.closest("a")?.dataset.tip;
    const cluster = objects.data.clusters[this.clusterNamed(target) ?? places.clusterAt(x, y)];
    if (!place)
      return [own || (cluster && `${cluster.name}: ${counted(cluster.size, "object")}`)].filter(
        Boolean,
      );
    const others = place.shown === FOLDED ? places.foldedWith(place) : 0;
    const name =
      objects.name(place.row) + (others ? ` and ${others.toLocaleString("en")} more` : "");
    const lines = [make("b", {}, name), objects.chip(objects.labels?.[place.row])];
    if (cell) {
      const value = cell.value === null ? "missing" : readable(cell.value);
      const mean = cell.size > 1 ? `, the mean of ${counted(cell.size, "row")}` : "";
      lines.push(value ? `${cell.name}: ${value} (${cell.title}${mean})` : cell.name);
    }
    const isUsual = [name, `${name}: ${objects.cluster(place.row)?.name}`].includes(own);
    return [...lines, !isUsual && own].filter(Boolean);
  }

  /** Works out which rows pass, for the table and for the figure. */
  filter() {
    const { objects, places, table, cluster } = this;
    const found = this.search.found && new Set(this.search.found);
    const passes = (row) =>
      (!found || found.has(row)) && (cluster === null || objects.labels[row] === cluster);
    table.filter(found || cluster !== null ? passes : null);
    this.lit = null;
    if (table.isFiltered) {
      const kept = new Set(table.rows);
      const isWhole = cluster !== null && kept.size === objects.data.clusters[cluster].size;
      const isFew = !isWhole && kept.size <= MOST_RINGED;
      const spots = places.spots.filter((it) => kept.has(it.row));
      const lines = places.traces.filter(
        (it) => kept.has(it.row) && (isFew || it.shown === ITSELF),
      );
      const isSeen = ({ shown }) => shown <= FOLDED || (shown === BY_CLUSTER && isFew);
      this.lit = {
        boxes: spots.filter(isSeen),
        rings: isFew ? spots.filter(({ shown }) => shown !== ITSELF && shown !== BY_CLUSTER) : [],
        lines: isWhole ? [] : lines.map((it) => places.path(it)),
        areas: places.regions
          .filter((it) => it.cluster === cluster && !table.tests.size)
          .map((it) => it.path),
      };
    }
    this.show();
  }

  show() {
    const { objects, stage, row, cluster } = this;
    const all = row === null ? [] : this.places.of(row);
    const shown = Math.min(...all.map((it) => it.shown));
    stage.marked = all.map((place, at) => ({
      ...place,
      isVague: place.shown > SAMPLED_OUT,
      name: (at === 0 || place.shown > BINNED) && objects.name(row),
    }));
    stage.lit = row !== null && this.search.found ? null : this.lit;
    stage.repaint();
    this.table.select(row);
    for (const card of this.article.querySelectorAll(".card")) {
      const isChosen = Number(card.dataset.cluster) === cluster;
      card.classList.toggle("selected", isChosen);
      card.querySelector("button").ariaPressed = String(isChosen);
    }
    if (this.panel) {
      const close = () => {
        this.selectObject(null);
        stage.element.focus({ preventScroll: true });
      };
      this.panel.hidden = row === null;
      this.panel.replaceChildren(...(row === null ? [] : why(objects, row, shown, close)));
    }
    Object.assign(this.memory, { id: objects.ids[row], cluster, query: this.search.input.value });
  }
}

export async function mount(article, memory = {}) {
  memory.view ??= {};
  const stage = new Stage(article.querySelector(".stage"), memory.view);
  stage.onPoint = ({ target }) => [target.closest("a")?.dataset.tip].filter(Boolean);
  const packed = article.querySelector("script.data");
  if (!packed) return;
  const data = await unpack(packed.textContent);
  article.viewer = new Viewer(article, stage, data, memory);
}

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.closest("input")) return;
  event.preventDefault();
  document.querySelector(".search input")?.focus();
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  for (const article of document.querySelectorAll("article")) article.viewer?.stage.repaint();
});
for (const article of document.querySelectorAll("article")) mount(article);
