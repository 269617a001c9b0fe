// The figure: pan, zoom, pinch and keys, and the marks that are drawn over it.
import { button, clamp, make } from "./basics.js";

const READABLE = 1.4; // pixels to a point
const DRAG = 5; // pixels that a pointer may move in a click
const STEP = 60;
const TOOLS = 40; // the height of their row

export class Stage {
  /** `view` is where the reader has moved to. It outlives a figure in the preview. */
  constructor(element, view) {
    Object.assign(this, { element, view, pointers: new Map(), lit: null, marked: [] });
    this.onPoint = this.onPick = () => {};
    this.svg = element.querySelector("svg");
    const { x, y, width, height } = this.svg.viewBox.baseVal;
    const own = this.svg.querySelector("g").transform.baseVal.consolidate()?.matrix;
    this.size = { width: width || 1, height: height || 1 };
    this.graph = new DOMMatrix().translate(-x, -y).multiply(DOMMatrix.fromMatrix(own));
    Object.assign(this.svg.style, { width: `${width}px`, height: `${height}px`, maxWidth: "none" });
    this.svg.removeAttribute("tabindex");
    for (const link of this.svg.querySelectorAll("a")) {
      link.dataset.tip = link.getAttribute("xlink:title") ?? "";
      link.removeAttribute("xlink:title");
      link.setAttribute("target", "_blank");
    }
    this.canvas = make("canvas");
    this.tip = make("div.tip", { hidden: true });
    const tools = make(
      "div.tools",
      {},
      button("+", () => this.zoomBy(1.5), { "aria-label": "Zoom in" }),
      button("−", () => this.zoomBy(1 / 1.5), { "aria-label": "Zoom out" }),
      button("Fit", () => this.fit()),
    );
    element.append(this.canvas, this.tip, tools);
    element.classList.add("live");
    element.style.setProperty("--shape", this.size.height / this.size.width);
    element.tabIndex = 0;
    element.role = "group";
    element.ariaLabel = "The figure. Arrow keys pan, plus and minus zoom, and 0 fits it.";
    this.takePaper();
    this.listen();
    const refit = () => (view.isMoved ? this.place() : this.fit());
    new ResizeObserver(() => element.isConnected && refit()).observe(element);
    refit();
  }

  /** A figure that keeps its own colours lends them to the stage. */
  takePaper() {
    const { svg, element } = this;
    if (svg.getAttribute("style").includes("light-dark") || svg.matches(".cdot-inverts")) return;
    const paper = svg.querySelector("g > polygon");
    const fill = paper && getComputedStyle(paper).fill;
    const colour = fill?.startsWith("rgb(") ? fill : getComputedStyle(svg).backgroundColor;
    const [red, green, blue] = colour.match(/\d+/g);
    element.style.background = colour;
    element.style.colorScheme = 0.3 * red + 0.59 * green + 0.11 * blue < 110 ? "dark" : "light";
  }

  listen() {
    const { element, pointers } = this;
    const isTool = (event) => event.target.closest(".tools");
    element.onpointerdown = (event) => {
      if (event.button || isTool(event)) return;
      this.travel = pointers.size ? DRAG : 0;
      pointers.set(event.pointerId, this.local(event));
    };
    element.onpointermove = (event) => {
      if (!event.buttons) pointers.delete(event.pointerId);
      if (pointers.has(event.pointerId)) this.drag(event);
      else this.say(event, isTool(event) ? [] : this.onPoint(this.pointed(event)));
    };
    element.onpointerup = element.onpointercancel = (event) => pointers.delete(event.pointerId);
    element.onpointerleave = (event) => event.pointerType === "touch" || this.say(event, []);
    element.ondragstart = (event) => event.preventDefault();
    element.onclick = (event) => {
      if (isTool(event) || !event.detail) return;
      if (this.travel >= DRAG) return event.preventDefault(); // or it would follow a link
      this.onPick(this.pointed(event));
      this.say(event, this.onPoint(this.pointed(event))); // a finger cannot hover
    };
    element.ondblclick = (event) => isTool(event) || this.fit();
    element.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    element.onkeydown = (event) => {
      const act = {
        ArrowLeft: () => this.panBy(STEP, 0),
        ArrowRight: () => this.panBy(-STEP, 0),
        ArrowUp: () => this.panBy(0, STEP),
        ArrowDown: () => this.panBy(0, -STEP),
        "+": () => this.zoomBy(1.5),
        "=": () => this.zoomBy(1.5),
        "-": () => this.zoomBy(1 / 1.5),
        0: () => this.fit(),
      }[event.key];
      if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      act();
    };
  }

  drag(event) {
    const [now, before] = [this.local(event), this.pointers.get(event.pointerId)];
    const [dx, dy] = [now.x - before.x, now.y - before.y];
    const other = [...this.pointers.values()].find((it) => it !== before);
    if (this.travel < DRAG && Math.hypot(dx, dy) < DRAG) return;
    this.travel = DRAG;
    this.pointers.set(event.pointerId, now);
    this.element.setPointerCapture(event.pointerId);
    if (!other) return this.panBy(dx, dy);
    const span = (point) => Math.hypot(point.x - other.x, point.y - other.y) || 1;
    this.zoomBy(span(now) / span(before), {
      x: (before.x + other.x) / 2,
      y: (before.y + other.y) / 2,
    });
    this.panBy(dx / 2, dy / 2);
  }

  /** While the whole figure shows, the wheel is left to the page if that has somewhere to go. */
  wheel(event) {
    if (!(this.view.isMoved || event.ctrlKey) && (event.deltaY >= 0 || scrollY > 0)) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    this.zoomBy(
      Math.exp(clamp(-pixels / (event.ctrlKey ? 100 : 400), -0.7, 0.7)),
      this.local(event),
    );
  }

  local({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /** From the graph's coordinates to the stage's pixels. */
  get matrix() {
    const { x, y, zoom } = this.view;
    return new DOMMatrix().translate(x, y).scale(zoom).multiply(this.graph);
  }

  get scale() {
    return this.view.zoom * Math.hypot(this.graph.a, this.graph.b);
  }

  get room() {
    return { width: this.element.clientWidth, height: this.element.clientHeight };
  }

  get fitting() {
    const { room, size } = this;
    return Math.min((room.width - 8) / size.width, (room.height - TOOLS - 8) / size.height, 2);
  }

  pointed(event) {
    const { x, y } = this.matrix.inverse().transformPoint(this.local(event));
    const reach = (event.pointerType === "touch" ? 14 : 6) / this.scale;
    return { x, y, reach, target: event.target };
  }

  fit() {
    const { room, size, fitting: zoom } = this;
    const [x, y] = [
      (room.width - zoom * size.width) / 2,
      (room.height - TOOLS - zoom * size.height) / 2,
    ];
    Object.assign(this.view, { x, y, zoom, isMoved: false });
    this.place();
  }

  panBy(dx, dy) {
    const { view, room, size } = this;
    view.x = clamp(view.x + dx, STEP - view.zoom * size.width, room.width - STEP);
    view.y = clamp(view.y + dy, STEP - view.zoom * size.height, room.height - STEP);
    view.isMoved = true;
    this.place();
  }

  zoomBy(wish, about = { x: this.room.width / 2, y: this.room.height / 2 }) {
    const { view } = this;
    if (view.zoom * wish <= this.fitting) return this.fit();
    const factor = Math.min(wish, (40 * READABLE) / this.scale);
    view.zoom *= factor;
    this.panBy((1 - factor) * (about.x - view.x), (1 - factor) * (about.y - view.y));
  }

  /** The box on the stage that holds these of the graph. */
  onStage(boxes) {
    const { matrix } = this;
    const corners = boxes.flatMap((it) => [
      matrix.transformPoint({ x: it.left, y: it.top }),
      matrix.transformPoint({ x: it.right, y: it.bottom }),
    ]);
    const [xs, ys] = [corners.map((it) => it.x), corners.map((it) => it.y)];
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    return new DOMRect(x, y, Math.max(...xs) - x, Math.max(...ys) - y);
  }

  /** Move as little as it takes to show these boxes, at a size at which text can be read. */
  reveal(boxes, isClose = true) {
    if (!boxes.length) return;
    const { room, view, size } = this;
    let box = this.onStage(boxes);
    const most = 0.9 * Math.min(room.width / box.width, room.height / box.height);
    const isSmall = isClose && this.scale < 0.6 * READABLE;
    const factor = Math.min(isSmall ? READABLE / this.scale : 1, most);
    if (factor !== 1) this.zoomBy(factor);
    box = this.onStage(boxes);
    const isInside =
      box.x >= 0 && box.y >= 0 && box.right <= room.width && box.bottom <= room.height;
    if (!view.isMoved || (factor === 1 && isInside)) return;
    // It goes to the middle, unless that would leave part of the stage empty.
    const shift = (start, middle, length, whole) => {
      const spare = whole - view.zoom * length;
      return (spare > 0 ? spare / 2 : clamp(start + whole / 2 - middle, spare, 0)) - start;
    };
    this.panBy(
      shift(view.x, box.x + box.width / 2, size.width, room.width),
      shift(view.y, box.y + box.height / 2, size.height, room.height),
    );
  }

  say(event, lines = []) {
    const { tip, room } = this;
    tip.hidden = !lines.length;
    if (tip.hidden) return;
    tip.replaceChildren(...lines.map((line) => make("div", {}, line)));
    const { x, y } = this.local(event);
    const left = clamp(x + 14, 0, room.width - tip.offsetWidth);
    const top = y + 18 + tip.offsetHeight < room.height ? y + 18 : y - tip.offsetHeight - 10;
    tip.style.translate = `${left}px ${Math.max(top, 0)}px`;
  }

  place() {
    const { x, y, zoom, isMoved } = this.view;
    this.svg.style.transform = `translate(${x}px, ${y}px) scale(${zoom})`;
    this.element.classList.toggle("moved", isMoved);
    this.tip.hidden = true;
    this.repaint();
  }

  repaint() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.paint());
  }

  /** A veil with holes for what is `lit`, and then rings around what is `marked`. */
  paint() {
    const { canvas, room, lit } = this;
    const { backgroundColor: paper, color: ink } = getComputedStyle(this.element);
    [canvas.width, canvas.height] = [room.width, room.height].map((it) => it * devicePixelRatio);
    const pen = canvas.getContext("2d");
    const [pixel, flat] = [1 / this.scale, new DOMMatrix().scale(devicePixelRatio)];
    if (lit) {
      Object.assign(pen, { fillStyle: paper, globalAlpha: 0.62 });
      pen.fillRect(0, 0, canvas.width, canvas.height);
      pen.setTransform(flat.multiply(this.matrix));
      Object.assign(pen, { globalCompositeOperation: "destination-out", globalAlpha: 1 });
      for (const { left, top, right, bottom } of lit.boxes) {
        pen.fillRect(left - pixel / 2, top - pixel / 2, right - left + pixel, bottom - top + pixel);
      }
      pen.lineWidth = 3 * pixel;
      for (const path of lit.areas) pen.fill(path);
      for (const path of lit.areas) pen.stroke(path);
      Object.assign(pen, { globalCompositeOperation: "source-over", strokeStyle: ink });
      Object.assign(pen, { lineWidth: 1.3 * pixel, globalAlpha: 0.85 });
      for (const path of lit.lines) pen.stroke(path);
      for (const box of lit.rings) pen.stroke(outline(box, 2 * pixel));
      pen.globalAlpha = 1;
    }
    pen.setTransform(flat.multiply(this.matrix));
    pen.lineJoin = "round";
    for (const place of this.marked) {
      const path = place.path ?? outline(place, 3 * pixel);
      Object.assign(pen, { strokeStyle: paper, lineWidth: 5 * pixel });
      pen.setLineDash([]);
      pen.stroke(path);
      Object.assign(pen, { strokeStyle: ink, lineWidth: 2 * pixel });
      pen.setLineDash(place.isVague ? [5 * pixel, 3 * pixel] : []);
      pen.stroke(path);
    }
    pen.setLineDash([]);
    pen.setTransform(flat);
    for (const place of this.marked.filter((it) => it.name)) this.label(pen, place, paper, ink);
  }

  label(pen, place, paper, ink) {
    const [box, { width: room }] = [this.onStage([place]), this.room];
    const text = place.name.length > 40 ? `${place.name.slice(0, 39)}…` : place.name;
    pen.font = "600 12px system-ui, sans-serif";
    const width = pen.measureText(text).width + 12;
    if (box.right < 0 || box.x > room) return;
    const x = clamp(box.x + box.width / 2 - width / 2, 2, room - width - 2);
    const y = box.y > 30 ? box.y - 28 : box.bottom + 8;
    pen.fillStyle = ink;
    pen.beginPath();
    pen.roundRect(x, y, width, 20, 5);
    pen.fill();
    pen.fillStyle = paper;
    pen.fillText(text, x + 6, y + 14);
  }
}

/** A ring around a point's marker, or else a rounded frame. */
function outline({ left, top, right, bottom }, air) {
  const [path, width, height] = [new Path2D(), right - left, bottom - top];
  const radius = Math.max(width, height) < 14 ? 99 : air;
  path.roundRect(left - air, top - air, width + 2 * air, height + 2 * air, radius);
  return path;
}
