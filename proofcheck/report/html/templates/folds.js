"use strict";
// Folds, and the packed parts of a long page, which are put in place when they come into sight.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const folds = all("details");
let parts = [];

async function unpack() {
  const text = atob(document.getElementById("packed").textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  parts = (await new Response(stream).text()).split("\0");
  // The inside of a claim is not laid out until it is near, so the claim itself is watched.
  const watcher = new IntersectionObserver(
    (changes) => changes.forEach((change) => change.isIntersecting && fill(change.target)),
    { rootMargin: "150% 0px" },
  );
  all(".claim, .graph").forEach((element) => watcher.observe(element));
}

function fill(element, isWhole = false) {
  for (const place of parts.length ? all(".packed", element) : []) {
    if (!isWhole && place.closest("details:not([open])")) continue;
    place.outerHTML = parts[place.dataset.part];
    watchWidths(element);
  }
}

// A graph that is wider than the screen starts at its root.
const centring = new ResizeObserver((changes) => {
  for (const { target: canvas } of changes) {
    const root = canvas.querySelector(".node").getBoundingClientRect();
    canvas.scrollLeft += root.left + root.width / 2 - innerWidth / 2;
  }
});
const watchWidths = (element) => all(".canvas", element).forEach((canvas) => centring.observe(canvas));
all(".graph[open]").forEach(watchWidths);

const unpacked = document.getElementById("packed") ? unpack() : Promise.resolve();
for (const fold of folds) {
  fold.addEventListener("toggle", async () => {
    await unpacked;
    if (!fold.open) return;
    fill(fold);
    watchWidths(fold);
  });
}

let unfoldedForPrint = [];
addEventListener("beforeprint", () => {
  unfoldedForPrint.push(...folds.filter((fold) => !fold.open && !fold.closest("[hidden]")));
  unfoldedForPrint.forEach((fold) => (fold.open = true));
  all(".claim, .graph").forEach((element) => element.closest("[hidden]") || fill(element));
});
addEventListener("afterprint", () => unfoldedForPrint.splice(0).forEach((fold) => (fold.open = false)));
