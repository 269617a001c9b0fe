// The data that the page holds, and the search in it.
import { folded, make } from "./basics.js";

export async function unpack(text) {
  const bytes = atob(text);
  const zipped = new Uint8Array(bytes.length);
  for (let at = 0; at < bytes.length; at++) zipped[at] = bytes.charCodeAt(at);
  const stream = new Blob([zipped]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

export class Objects {
  constructor(data) {
    const cells = (role) => data.columns.find((column) => column.role === role)?.cells;
    this.data = data;
    this.columns = data.columns;
    this.ids = cells("id");
    this.called = cells("label");
    this.labels = cells("cluster");
    this.silhouettes = cells("silhouette");
    this.rivals = cells("runner_up");
    this.count = this.ids.length;
  }

  name(row) {
    return this.called?.[row] || (this.data.numbered ? `row ${this.ids[row]}` : this.ids[row]);
  }

  cluster(row) {
    return this.data.clusters[this.labels?.[row]];
  }

  /** A cluster's name after a dot in its colour. */
  chip(number, text) {
    const cluster = this.data.clusters[number];
    if (!cluster) return number ? `Cluster ${number}` : "";
    return make("span.chip", { style: `--colour:${cluster.colour}` }, text ?? cluster.name);
  }

  /** For each object, its id and then its other text, each between two line ends. */
  get texts() {
    const columns = this.columns.filter(({ kind }) => kind !== "number");
    this.joined ??= this.ids.map((_, row) => {
      const cells = columns.map((column) => column.cells[row] ?? "");
      return folded(`\n${cells.join("\n")}\n${this.data.numbered ? `${this.name(row)}\n` : ""}`);
    });
    return this.joined;
  }

  /** The rows that hold the words: whole ids first, then whole cells, then beginnings. */
  search(query) {
    const words = folded(query.trim());
    const [whole, start] = [`\n${words}\n`, `\n${words}`];
    const ranks = [[], [], [], [], []];
    this.texts.forEach((text, row) => {
      if (!text.includes(words)) return;
      if (this.ids[row] === query.trim()) ranks[0].push(row);
      else if (text.startsWith(whole)) ranks[1].push(row);
      else ranks[text.includes(whole) ? 2 : text.includes(start) ? 3 : 4].push(row);
    });
    return [].concat(...ranks);
  }
}
