// The search box and its list of suggestions.
import { counted, make } from "./basics.js";

const SUGGESTED = 8;
let lists = 0;

export class Search {
  constructor({ onType, onPick }) {
    Object.assign(this, { onPick, found: null, active: 0 });
    this.list = make("ul", { role: "listbox", id: `found${lists++}`, hidden: true, tabindex: -1 });
    this.list.onmousedown = (event) => event.preventDefault(); // the box keeps the focus
    this.input = make("input", {
      type: "search",
      role: "combobox",
      "aria-label": "Search the objects",
      "aria-controls": this.list.id,
      "aria-expanded": "false",
      autocomplete: "off",
      spellcheck: "false",
      onblur: () => this.suggest(false),
      onkeydown: (event) => this.key(event),
      oninput: () => {
        this.set(this.input.value);
        onType();
        this.suggest(true);
      },
    });
    this.element = make("div.search", { role: "search" }, this.input, this.list);
  }

  lookIn(objects) {
    this.objects = objects;
    this.input.placeholder = `Search ${counted(objects.count, "object")}`;
    this.set(this.input.value);
    setTimeout(() => objects.texts); // so that they are ready before the first letter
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
