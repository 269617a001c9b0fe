// Brings an article to life. Its panels may show several clusterings, of which one is explored.
import { button, make } from "./basics.js";
import { unpack } from "./objects.js";
import { Search } from "./search.js";
import { Stage } from "./stage.js";
import { Viewer } from "./viewer.js";

/** `memory` is what the reader has chosen. It outlives a figure in the preview. */
export async function mount(article, memory = {}) {
  memory.view ??= {};
  const stage = new Stage(article.querySelector(".stage"), memory.view);
  stage.onPoint = ({ target }) => [target.closest("a")?.dataset.tip].filter(Boolean);
  const packed = article.querySelector("script.data");
  if (!packed) return;
  const subjects = await unpack(packed.textContent);
  const search = new Search({
    onType() {
      const finds = ({ objects }) => objects.search(search.input.value).length;
      if (search.found?.length === 0) turnTo(viewers.find(finds));
      article.viewer.typed();
    },
    onPick: (row) => article.viewer.selectObject(row),
  });
  const shared = { article, stage, search, memory };
  const viewers = subjects.map((data, at) => new Viewer(data, at, shared));
  const tabs = subjects.map(({ letters = [] }, at) =>
    button(`${letters.length > 1 ? "Panels" : "Panel"} ${letters.join(", ")}`, () => {
      turnTo(viewers[at]);
      article.viewer.clear();
    }),
  );

  function turnTo(viewer) {
    if (!viewer || viewer === article.viewer) return;
    article.viewer = viewer;
    memory.subject = viewers.indexOf(viewer);
    viewers.forEach((other, at) => {
      for (const section of other.sections) section.hidden = other !== viewer;
      tabs[at].ariaPressed = String(other === viewer);
    });
    search.lookIn(viewer.objects);
  }

  const under = (point) => viewers.find((it) => it.isAt(point)) ?? article.viewer;
  stage.onPoint = (point) => under(point).describe(point);
  stage.onPick = (point) => {
    if (under(point) !== article.viewer) {
      turnTo(under(point));
      article.viewer.clear();
    }
    article.viewer.pick(point);
  };
  article.onkeydown = ({ key }) => {
    if (key === "Escape") article.viewer.clear();
  };
  if (tabs.length > 1) article.querySelector("header").append(make("div.bar.tabs", {}, tabs));
  article.querySelector("header").append(search.element);
  search.input.value = memory.query ?? "";
  turnTo(viewers[memory.subject] ?? viewers[0]);
  article.viewer.recall();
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
