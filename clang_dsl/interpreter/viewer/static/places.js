// Where the objects are. Coordinates are those of the SVG's graph, in which y grows downwards.

// How an object stands in its place, as `Shown` in views/drawing/whereabouts.py has it.
export const [ITSELF, BINNED, FOLDED, SAMPLED_OUT, BY_NEIGHBOUR, BY_CLUSTER] = [0, 1, 2, 3, 4, 5];

function running(steps) {
  let sum = 0;
  return steps.map((step) => {
    sum += step;
    return sum;
  });
}

function polyline(points) {
  const path = new Path2D();
  points.forEach(([x, y], at) => {
    if (!Number.isNaN(y)) path[at && !Number.isNaN(points[at - 1][1]) ? "lineTo" : "moveTo"](x, y);
  });
  return path;
}

function boundsOf(points) {
  const known = points.filter(([, y]) => !Number.isNaN(y));
  const [xs, ys] = [0, 1].map((axis) => known.map((point) => point[axis]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return { left, top, right: Math.max(...xs), bottom: Math.max(...ys) };
}

export class Places {
  constructor({ steps, spots = [], traces = [], regions = [], grids = [] }) {
    this.steps = steps;
    this.grids = grids;
    this.spots = [];
    for (const { shown, own = true, rows, box } of spots) {
      // A side is one number for all the rows, or a list.
      const side = (which, at) => (box[which].length ? box[which][at] : box[which]) / steps;
      running(rows).forEach((row, at) => {
        const left = side(0, at) - side(2, at) / 2;
        const top = -side(1, at) - side(3, at) / 2;
        this.spots.push({
          row,
          shown,
          own,
          left,
          top,
          right: left + side(2, at),
          bottom: top + side(3, at),
        });
      });
    }
    this.traces = traces.flatMap(({ shown, own, rows, xs, ys }) =>
      running(rows).map((row, at) => ({ row, shown, own, xs, ys: ys[at] })),
    );
    this.regions = regions.map(({ cluster, corners }) => {
      const points = corners.map(([x, y]) => [x / steps, -y / steps]);
      return { cluster, path: polyline([...points, points[0]]), ...boundsOf(points) };
    });
    this.tester = document.createElement("canvas").getContext("2d");
  }

  points({ xs, ys }) {
    return xs.map((x, at) => [x / this.steps, -(ys[at] ?? Number.NaN) / this.steps]);
  }

  path(trace) {
    trace.path ??= polyline(this.points(trace));
    return trace.path;
  }

  /** Every place of one object. That of a line has a `path`. */
  of(row) {
    const lines = this.traces
      .filter((it) => it.row === row && it.ys.some((y) => y !== null))
      .map((it) => ({ shown: it.shown, path: this.path(it), ...boundsOf(this.points(it)) }));
    return [...this.spots.filter((it) => it.row === row), ...lines];
  }

  /** The drawn object that is nearest to a point, if one is within `reach`. */
  objectAt(x, y, reach) {
    let [best, least] = [null, reach];
    for (const spot of this.spots) {
      if (!spot.own || spot.shown > FOLDED || x < spot.left - reach || x > spot.right + reach)
        continue;
      const across = Math.max(spot.left - x, x - spot.right, 0);
      const down = Math.max(spot.top - y, y - spot.bottom, 0);
      if (down > reach) continue;
      // Among boxes that hold the point, the one whose middle is nearest wins.
      const off = Math.hypot(spot.left + spot.right - 2 * x, spot.top + spot.bottom - 2 * y);
      const distance = Math.hypot(across, down) + off * 1e-4;
      if (distance < least) [best, least] = [spot, distance];
    }
    for (const trace of this.traces) {
      const at =
        trace.own && trace.shown === ITSELF ? trace.xs.findIndex((it) => it >= x * this.steps) : 0;
      if (at < 1 || trace.ys[at] === null || trace.ys[at - 1] === null) continue;
      const [run, rise] = [trace.xs, trace.ys].map((axis) => axis[at] - axis[at - 1]);
      const [dx, dy] = [x * this.steps - trace.xs[at], -y * this.steps - trace.ys[at]];
      const distance = Math.abs(dx * rise - dy * run) / Math.hypot(run, rise) / this.steps;
      if (distance < least) [best, least] = [trace, distance];
    }
    return best;
  }

  /** How many other objects are folded into the same wedge. */
  foldedWith({ left, top }) {
    return (
      this.spots.filter((it) => it.shown === FOLDED && it.left === left && it.top === top).length -
      1
    );
  }

  clusterAt(x, y) {
    return this.regions.findLast((it) => this.tester.isPointInPath(it.path, x, y))?.cluster;
  }

  /** A heat map's cell: its column's name, its value, and the number of objects in it. */
  cellAt(x, y) {
    const band = ([lows, highs], at) =>
      lows.findIndex((low, index) => low <= at * this.steps && at * this.steps <= highs[index]);
    for (const { across, down, names, values, sizes, title } of this.grids) {
      const [column, row] = [band(across, x), band(down, -y)];
      if (column < 0 || row < 0) continue;
      return { name: names[column], value: values[column][row], size: sizes[row], title };
    }
    return null;
  }
}
