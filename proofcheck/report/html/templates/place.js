// The reader's place is an element and its height on the screen. A count of pixels would not do,
// since claims get their size only when they come near. Each entry of the history holds a place,
// the filter and the open folds.
const landmarks = all("h2[id], .findings li, .graph, .row, .claim");
const isShown = (element) => !element.closest("[hidden]");
const barHeight = () => filters.offsetHeight;
const placeOf = (element) => ({ id: element.id, top: element.getBoundingClientRect().top });
let held = 0, pendingSave = 0, detour = null;

function here() {
  const edge = barHeight() + 12;
  const element = landmarks.find((e) => isShown(e) && e.getBoundingClientRect().bottom > edge);
  return element ? placeOf(element) : null;
}

// The claims around it are laid out over the next frames, and may push it.
function goTo({ id, top }) {
  const element = document.getElementById(id);
  const claim = element.closest(".claim, .row, .graph");
  if (claim) {
    fill(claim);
    claim.style.contentVisibility = "visible";
  }
  cancelAnimationFrame(held);
  const hold = (frames) => {
    scrollBy(0, element.getBoundingClientRect().top - top);
    held = frames && requestAnimationFrame(() => hold(frames - 1));
    if (!frames && detour) detour.landed = here();
  };
  hold(5);
}

function save() {
  clearTimeout(pendingSave);
  const state = {
    kind: filters.querySelector(":checked").value,
    query: search.value,
    open: folds.flatMap((fold, index) => (fold.open && !unfoldedForPrint.includes(fold) ? [index] : [])),
    place: here(),
  };
  history.replaceState(state, "");
}

function saveSoon() {
  clearTimeout(pendingSave);
  pendingSave = setTimeout(save, 150);
}

// The target of a link may be filtered out, folded or packed.
function arrive() {
  const id = location.hash.slice(1);
  const claim = document.getElementById(id.replace(/\/\d+$/, ""));
  if (claim && claim.id !== id) fill(claim, true);
  const target = document.getElementById(id);
  if (!target) return;
  if (!isShown(target)) setFilter("", "");
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) {
    fold.open = true;
  }
  if (!target.matches("details")) target.tabIndex = -1;
  (target.querySelector(":scope:is(details) > summary") ?? target).focus({ preventScroll: true });
  goTo({ id, top: barHeight() + 8 });
}

function restore() {
  clearTimeout(pendingSave);
  detour = null;
  const state = history.state;
  if (state) {
    setFilter(state.kind, state.query);
    const open = new Set(state.open);
    folds.forEach((fold, index) => (fold.open = open.has(index)));
  }
  if (state?.place && document.getElementById(state.place.id)) goTo(state.place);
  else arrive();
  saveSoon();
}

// A filter keeps the reader at the same claim, or at the next that is shown; a search leads to its
// first result. Until the reader moves, the place from before is kept to come back to.
function refilter(event) {
  const now = here();
  const hasMoved = detour?.landed?.id !== now?.id || Math.abs(detour?.landed?.top - now?.top) > 2;
  if (!detour || (!held && hasMoved)) detour = { origin: filters.getBoundingClientRect().top > 0 ? null : now };
  filter();
  const { origin } = detour;
  const rest = origin ? landmarks.slice(landmarks.indexOf(document.getElementById(origin.id))) : [];
  const next = rest.find(isShown) ?? landmarks.findLast(isShown);
  if (origin && (!next || (event.target === search && search.value.trim()))) {
    goTo({ id: "content", top: barHeight() });
  } else if (origin) {
    goTo(next.id === origin.id ? origin : { id: next.id, top: barHeight() + 8 });
  }
  detour.landed = here();
  saveSoon();
}

function follow(event) {
  const address = event.target.closest("a")?.getAttribute("href");
  if (!address || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  save();
  if (!address.startsWith("#")) return;
  event.preventDefault();
  if (address === location.hash) history.pushState(null, "", address);
  else location.hash = address;
  restore();
}

history.scrollRestoration = "manual";
new ResizeObserver(() => document.documentElement.style.setProperty("--bar", `${barHeight()}px`)).observe(filters);
filters.addEventListener("input", refilter);
for (const type of ["wheel", "touchmove"]) {
  addEventListener(type, () => (cancelAnimationFrame(held), (held = 0)), { passive: true });
}
unpacked.then(() => {
  restore();
  addEventListener("popstate", restore);
  addEventListener("click", follow);
  addEventListener("scroll", saveSoon);
  addEventListener("toggle", saveSoon, true);
  addEventListener("beforeunload", save);
});
