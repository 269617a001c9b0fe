// Ties the search, the figure, the cards and the table to one selection.
import { counted, make, readable } from "./basics.js";
import { Objects } from "./objects.js";
import { BINNED, BY_CLUSTER, FOLDED, ITSELF, Places, SAMPLED_OUT } from "./places.js";
import { Table } from "./table.js";
import { why } from "./why.js";

const MOST_RINGED = 300; // more matches than this are only lit

/** Whether it is the object's own name in the figure, which then needs no label. */
const isName = ({ shown, path, left, top, right, bottom }) =>
  shown === ITSELF && !path && bottom - top > 8 && right - left > 1.2 * (bottom - top);

export class Viewer {
  /** `at` is its place among the article's clusterings. */
  constructor(data, at, { article, stage, search, memory }) {
    Object.assign(this, { stage, search, memory, row: null, cluster: null });
    this.objects = new Objects(data);
    this.places = new Places(data);
    this.table = new Table(this.objects, {
      onPick: (row) => this.selectObject(row),
      onFilter: () => this.filter(),
      onClear: () => this.clear(),
    });
    article.querySelector(".about").before(this.table.element);
    const [cards, scores] = [".cards", ".scores"].map((it) => article.querySelectorAll(it)[at]);
    this.sections = [cards, scores, this.table.element].filter(Boolean);
    this.cards = [...(cards?.querySelectorAll(".card") ?? [])];
    this.panel = article.querySelector(".why");
    cards?.addEventListener("click", ({ target }) => {
      const card = target.closest(".card");
      if (target.dataset.row) this.selectObject(Number(target.dataset.row));
      else if (card) this.selectCluster(Number(card.dataset.cluster));
    });
  }

  recall() {
    const { memory, objects } = this;
    this.row = objects.ids.includes(memory.id) ? objects.ids.indexOf(memory.id) : null;
    this.cluster = objects.data.clusters[memory.cluster] ? memory.cluster : null;
    this.filter();
  }

  isAt({ x, y, reach }) {
    return this.places.objectAt(x, y, reach) || this.places.clusterAt(x, y) !== undefined;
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
    const [card, side] = [
      this.cards.find((it) => it.matches(".selected")),
      this.panel.parentElement,
    ];
    if (card && side.scrollHeight > side.clientHeight) side.scrollTop = card.offsetTop - 40;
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

  marks(rows) {
    const marks = new Uint8Array(this.objects.count);
    for (const row of rows) marks[row] = 1;
    return marks;
  }

  /** Works out which rows pass, for the table and for the figure. */
  filter() {
    const { objects, places, table, cluster } = this;
    const found = this.search.found && this.marks(this.search.found);
    const passes = (row) =>
      (!found || found[row]) && (cluster === null || objects.labels[row] === cluster);
    table.filter(found || cluster !== null ? passes : null);
    this.lit = null;
    if (table.isFiltered) {
      const kept = this.marks(table.rows);
      const isWhole = cluster !== null && table.rows.length === objects.data.clusters[cluster].size;
      const isFew = !isWhole && table.rows.length <= MOST_RINGED;
      const spots = places.spots.filter((it) => kept[it.row]);
      const lines = places.traces.filter((it) => kept[it.row] && (isFew || it.shown === ITSELF));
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
      name: !all.some(isName) && (at === 0 || place.shown > BINNED) && objects.name(row),
    }));
    stage.lit = row !== null && this.search.found ? null : this.lit;
    stage.repaint();
    this.table.select(row);
    for (const card of this.cards) {
      const isChosen = Number(card.dataset.cluster) === cluster;
      card.classList.toggle("selected", isChosen);
      card.querySelector("button").ariaPressed = String(isChosen);
    }
    if (this.panel) {
      const close = () => {
        this.selectObject(null);
        stage.element.focus({ preventScroll: true });
      };
      const list = () => {
        this.selectCluster(objects.labels[row]);
        stage.element.focus({ preventScroll: true });
      };
      this.panel.hidden = row === null;
      this.panel.replaceChildren(
        ...(row === null ? [] : why(objects, row, shown, { close, list })),
      );
    }
    Object.assign(this.memory, { id: objects.ids[row], cluster, query: this.search.input.value });
  }
}
