// Keeps the embed current. It fetches its own page again, which caches hold for a second, and copies
// what has changed. So it needs no wasm and no words of its own.
const LIVE_POLL_MS = 2_000;
const IDLE_POLL_MS = 30_000;
// A shared cache may go on saying "not open yet" for a second after the opening.
const OPENING_POLL_MS = 500;
const TIMEOUT_MS = 10_000;
const TICK_MS = 100;
const DOUBLE_TAP_MS = 1_000;

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
// The server's clock less the page's. An answer is already old when it arrives, so the largest is the best.
let offsetMs = -Infinity;
let polledMs = -Infinity;
let tappedMs = -Infinity;
let isPolling = false;
let isInView = true;

/**
 * Makes `node` look like `model`. It keeps the elements that it can, and with them the focus and the scrolling.
 * @param {ChildNode} node
 * @param {ChildNode} model
 */
function patch(node, model) {
  if (node.nodeName !== model.nodeName) return node.replaceWith(model);
  if (!(node instanceof Element && model instanceof Element)) {
    if (node.nodeValue !== model.nodeValue) node.nodeValue = model.nodeValue;
    return;
  }
  for (const name of node.getAttributeNames()) if (!model.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of model.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  const [children, models] = [[...node.childNodes], [...model.childNodes]];
  models.forEach((child, index) => (index < children.length ? patch(children[index], child) : node.append(child)));
  children.slice(models.length).forEach((child) => child.remove());
}

/** @param {Document} page */
function styleSheets(page) {
  return [...page.querySelectorAll("link[rel=stylesheet]")].map((link) => link.getAttribute("href"));
}

async function poll() {
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), TIMEOUT_MS);
  const response = await fetch(location.href, { credentials: "omit", signal: timeout.signal });
  // While the server is busy, what it last said stays.
  if (response.status === 429 || response.status >= 500) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const model = page.querySelector(".embed main");
  if (!model) return;
  // The shop's colour has changed, or Dibs was upgraded.
  if (styleSheets(page).some((href) => !styleSheets(document).includes(href))) return location.reload();
  patch(main, model);
  countDown();
}

/** Updates the countdown, if there is one, and returns the milliseconds that are left. */
function countDown() {
  const timer = main.querySelector(".countdown");
  if (!(timer instanceof HTMLElement)) return Infinity;
  // Each answer's time is taken once, as it arrives.
  if (timer.hidden) offsetMs = Math.max(offsetMs, Number(timer.dataset.now) - performance.now());
  timer.hidden = false;
  const leftMs = Math.max(0, Number(timer.dataset.opening) - offsetMs - performance.now());
  const seconds = Math.ceil(leftMs / 1_000);
  const days = seconds >= 86_400 ? `${Math.floor(seconds / 86_400)}${timer.dataset.days} ` : "";
  timer.querySelector("strong")?.replaceChildren(days + new Date(seconds * 1_000).toISOString().slice(11, 19));
  return leftMs;
}

async function tick() {
  const pauseMs = countDown() === 0 ? OPENING_POLL_MS : main.querySelector(".live") ? LIVE_POLL_MS : IDLE_POLL_MS;
  if (isPolling || document.hidden || !isInView || performance.now() - polledMs < pauseMs) return;
  isPolling = true;
  // A lost answer is made up for by the next poll.
  await poll().catch(() => undefined);
  [isPolling, polledMs] = [false, performance.now()];
}

main.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link) return;
  // Two tabs would make two guests, and the browser would keep only one's cookie.
  if (event.timeStamp - tappedMs < DOUBLE_TAP_MS) return event.preventDefault();
  tappedMs = event.timeStamp;
  if (link.dataset.tapped) link.href = link.dataset.tapped;
});
new IntersectionObserver((entries) => (isInView = entries[entries.length - 1].isIntersecting)).observe(main);
setInterval(() => void tick(), TICK_MS);
countDown();
// This tells reload.js that the page is being kept current.
document.documentElement.dataset.hydrated = "";
