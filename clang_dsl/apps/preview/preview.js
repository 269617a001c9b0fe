// Follows what cdot says of the run, and finds cdot again after a restart.
import { mount } from "../../interpreter/viewer/static/article.js";

const RETRY = 400; // milliseconds
const [task, error, articles, log] = ["task", "error", "articles", "log"].map((id) =>
  document.getElementById(id),
);
const { secret } = articles.dataset;
const title = document.title;
const memories = [];

function tell(element, text) {
  element.textContent = text;
  element.hidden = !text;
  document.title = `${task.hidden ? (error.hidden ? "" : "✕ ") : "… "}${title}`;
}

function replaceArticles(html) {
  // The table comes a moment after its figure, and the page must not jump meanwhile.
  articles.style.minHeight = html.includes('class="data"') ? "" : `${articles.offsetHeight}px`;
  const { scrollY: top } = window;
  articles.innerHTML = html;
  [...articles.querySelectorAll(".explore")].at(-1).after(log);
  const mounted = [...articles.querySelectorAll("article")].map((article, at) => {
    memories[at] ??= {};
    return mount(article, memories[at]);
  });
  Promise.all(mounted).then(() => scrollTo({ top }));
}

function follow() {
  const events = new EventSource("events");
  events.onmessage = ({ data }) => {
    const news = JSON.parse(data);
    if (news.articles) replaceArticles(news.articles);
    if ("log" in news) log.innerHTML = news.log;
    if ("error" in news) tell(error, news.error);
    if ("task" in news) tell(task, news.task && `Running: ${news.task}`);
  };
  events.onerror = () => {
    events.close();
    tell(task, "");
    tell(error, "cdot has stopped; this is its last figure. The tab follows when it starts again.");
    setTimeout(findAgain, RETRY);
  };
}

/** The path is made as in address.py. */
async function findAgain() {
  try {
    const run = await (await fetch("/run")).text();
    const text = new TextEncoder().encode(`${secret} ${location.port || 80} ${run}`);
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", text));
    const path = [...digest.slice(0, 12)].map((byte) => byte.toString(16).padStart(2, "0"));
    history.replaceState(null, "", `/${path.join("")}/`);
    follow();
  } catch {
    setTimeout(findAgain, RETRY);
  }
}

follow();
