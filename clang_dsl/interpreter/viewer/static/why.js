// Why an object is where it is: its cluster, its runner-up, and its values against theirs.
import { button, clamp, counted, make, readable } from "./basics.js";

const SHOWN_AT_FIRST = 8; // columns
const REMARKS = [
  "",
  "The figure pools it with its neighbours.",
  "The figure has it folded into a subtree.",
  "The figure draws a sample without it. The mark is where it would be.",
  "The map is of a sample without it. The mark is on a near member of its cluster.",
  "The figure does not show it by itself. The mark is on its cluster.",
];

/** The mean and spread of a column in one cluster, or with no number among all objects. */
function summary(column, labels, number = "all") {
  if (!column.sums) {
    const { cells } = column;
    const origin = cells.find((cell) => cell !== null) ?? 0; // or large values would cost digits
    const clusters = labels.reduce((most, label) => Math.max(most, label), 0) + 1;
    const [counts, sums, squares] = [0, 1, 2].map(() => new Float64Array(clusters));
    let [low, high] = [origin, origin];
    for (let row = 0; row < cells.length; row++) {
      const cell = cells[row];
      const label = labels[row];
      if (cell === null) continue;
      counts[label]++;
      sums[label] += cell - origin;
      squares[label] += (cell - origin) ** 2;
      if (cell < low) low = cell;
      if (cell > high) high = cell;
    }
    column.sums = { origin, low, high, moments: [counts, sums, squares] };
  }
  const { origin, low, high, moments } = column.sums;
  const [count, sum, squares] = moments.map((it) => it[number] ?? it.reduce((a, b) => a + b));
  const spread = Math.sqrt(Math.max(squares / count - (sum / count) ** 2, 0));
  return { mean: origin + sum / count, spread, low, high };
}

/** The share of a cluster's members that have this value. */
function share(column, labels, number, value) {
  let [alike, count] = [0, 0];
  column.cells.forEach((cell, row) => {
    if (cell === null || labels[row] !== number) return;
    count++;
    if (cell === value) alike++;
  });
  return alike / count;
}

/** A dot for the value, over a bar for each cluster's mean and standard deviation. */
function strip(value, all, groups, colours) {
  const low = Math.min(Math.max(all.low, all.mean - 3 * all.spread), value);
  const high = Math.max(Math.min(all.high, all.mean + 3 * all.spread), value);
  const at = (it) => clamp((100 * (it - low)) / (high - low || 1), 0, 100);
  const bars = groups.map(({ mean, spread }, place) => {
    const ends = `left:${at(mean - spread)}%;right:${100 - at(mean + spread)}%`;
    return !Number.isNaN(mean) && make("i", { style: `${ends};--colour:${colours[place]}` });
  });
  return make(
    "div.strip",
    { "aria-hidden": "true" },
    bars,
    make("b", { style: `left:${at(value)}%` }),
  );
}

/** One column's line, and how strongly it tells the two clusters apart for this object. */
function comparison(objects, given, row, numbers) {
  const { labels, data } = objects;
  if (given.scaled) given.asScaled ??= { ...given, cells: given.scaled };
  const column = given.asScaled ?? given;
  const value = column.cells[row];
  const line = (...cells) =>
    make("tr", {}, make("th", { scope: "row", title: column.name }, column.name), cells);
  const figures = (texts) => texts.map((text) => make("td.number", {}, text));
  if (value === null || column.kind === "text" || column.role === "result") {
    const text = value === null ? make("span.muted", {}, "missing") : readable(value).slice(0, 600);
    return {
      isText: column.kind === "text",
      lines: [line(make("td.text", { colspan: numbers.length + 1 }, text))],
    };
  }
  if (column.kind === "category") {
    const shares = numbers.map((number) => share(column, labels, number, value));
    const texts = shares.map((it) => (Number.isNaN(it) ? "" : `${Math.round(100 * it)}%`));
    const weight = 4 * Math.abs(shares[0] - (shares[1] ?? 0));
    return { weight, lines: [line(...figures([value, ...texts]))] };
  }
  const all = summary(column, labels);
  const groups = numbers.map((number) => summary(column, labels, number));
  const [own, other = all] = groups;
  const weight = Math.abs((value - other.mean) ** 2 - (value - own.mean) ** 2) / all.spread ** 2;
  const picture = strip(
    value,
    all,
    groups,
    numbers.map((it) => data.clusters[it].colour),
  );
  const texts = [readable(value), ...groups.map(({ mean }) => readable(mean, 3))];
  const below = make("tr.picture", {}, make("td", { colspan: numbers.length + 2 }, picture));
  return { weight, lines: [line(...figures(texts)), below] };
}

function verdict(objects, row) {
  const [score, rival] = [objects.silhouettes?.[row] ?? null, objects.rivals?.[row]];
  if (!objects.labels[row] || score === null) return "";
  const chip = objects.chip(rival);
  const start = make("b", {}, `Silhouette ${score.toFixed(2).replace("-", "−")}. `);
  if (objects.cluster(row).size === 1) {
    return make("p", {}, "It is alone in its cluster. The nearest other is ", chip, ".");
  }
  // The silhouette is (b − a) / max(a, b), for mean distances a at home and b to the runner-up.
  const times = score > 0.99 ? "over 100" : readable(1 / (1 - Math.abs(score)), 2);
  const sentence =
    Math.abs(score) < 0.05
      ? ["It lies on the border with its runner-up, ", chip, "."]
      : score > 0
        ? [
            "On average it is ",
            `${times} times as far from its runner-up, `,
            chip,
            ", as from its own cluster.",
          ]
        : ["On average it is nearer to its runner-up, ", chip, ", than to its own cluster."];
  return make("p", {}, start, sentence);
}

/** What only some methods and some data have. */
function evidence(objects, row) {
  const cell = (role) => objects.columns.find((it) => it.role === role)?.cells[row];
  const [membership, inside, outside] = ["membership", "edges_inside", "edges_outside"].map(cell);
  const sentences = [
    membership > 0 && `Its membership is ${Math.round(100 * membership)}%.`,
    inside !== undefined &&
      `It has ${counted(inside, "edge")} in its cluster, and ${outside} to others.`,
  ].filter(Boolean);
  return sentences.length > 0 && make("p", {}, sentences.join(" "));
}

function values(objects, row) {
  const own = objects.labels[row];
  const numbers = [own, objects.rivals?.[row]].filter((it) => objects.data.clusters[it]);
  const compared = (role) =>
    objects.columns
      .filter((it) => it.role === role)
      .map((it) => comparison(objects, it, row, numbers));
  const [features, others] = [compared("feature"), compared("other")];
  const texts = others.filter((it) => it.isText).slice(0, 2); // such as a document, or a name
  const isRanked = features.length > SHOWN_AT_FIRST;
  if (isRanked) features.sort((a, b) => (b.weight || 0) - (a.weight || 0));
  const all = [...new Set([...compared("result"), ...texts, ...features, ...others])];
  if (!all.length) return [];
  const isCompared = all.some((it) => "weight" in it);
  const heads = numbers.map((number) =>
    make("th.number", { scope: "col" }, objects.chip(number, number === own ? "own" : "runner-up")),
  );
  const head = make("tr.muted", {}, make("td"), make("th.number", { scope: "col" }, "this"), heads);
  const lines = (some) => some.flatMap((it) => it.lines);
  const table = make("table", {}, isCompared && head, lines(all.slice(0, SHOWN_AT_FIRST)));
  const more = button(
    `Show all ${all.length} columns`,
    () => {
      table.append(...lines(all.slice(SHOWN_AT_FIRST)));
      more.remove();
    },
    { class: "link" },
  );
  const notes = [
    "A cluster has its mean, or its share with the same value. Bars reach one standard deviation.",
    isRanked && "The most telling columns come first.",
    objects.columns.some((it) => it.scaled)
      ? `Features are as they were clustered: ${objects.data.quantity}.`
      : objects.data.scaled && "Values are as they were before scaling.",
  ];
  const note = make("p.muted.small", {}, notes.filter(Boolean).join(" "));
  return [table, all.length > SHOWN_AT_FIRST && more, isCompared && note];
}

/** `shown` is how the figure has the object; Infinity if it does not. */
export function why(objects, row, shown, { close, list }) {
  const name = objects.name(row);
  const id = objects.called && name !== objects.ids[row] && make("p.muted", {}, objects.ids[row]);
  const members = button(counted(objects.cluster(row).size, "member"), list, { class: "link" });
  const remark = REMARKS[shown] ?? "The figure does not show it.";
  return [
    make("h2", {}, make("span", {}, name), button("×", close, { "aria-label": "Close" })),
    id,
    make("p", {}, make("b.home", {}, objects.chip(objects.labels[row])), " ", members),
    verdict(objects, row),
    evidence(objects, row),
    remark && make("p.muted.remark", {}, remark),
    ...values(objects, row),
  ].filter(Boolean);
}
