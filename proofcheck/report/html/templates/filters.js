"use strict";
const filters = document.getElementById("filters");
const search = document.getElementById("search");
const claims = [...document.querySelectorAll(".claim")].map((element) => ({
  element,
  text: [...element.querySelectorAll("h3, .source, .place, pre")]
    .map((part) => part.textContent)
    .join(" ")
    .toLowerCase(),
}));

function filter() {
  const kind = filters.querySelector(":checked").value;
  const words = search.value.toLowerCase().split(/\s+/);
  for (const { element, text } of claims) {
    const isOfKind = !kind || element.classList.contains(kind);
    element.hidden = !(isOfKind && words.every((word) => text.includes(word)));
  }
  for (const row of document.querySelectorAll("[data-claim]")) {
    row.hidden = document.getElementById(row.dataset.claim)?.hidden;
  }
  for (const paper of document.querySelectorAll(".paper")) {
    paper.hidden = !paper.querySelector(".claim:not([hidden])");
  }
  const count = claims.filter(({ element }) => !element.hidden).length;
  document.getElementById("shown").textContent =
    count < claims.length ? `Showing ${count} of ${claims.length} ${filters.dataset.noun}.` : "";
}

// A link to a claim that is filtered out would lead nowhere.
function reveal(fragment) {
  const target = document.getElementById(fragment.slice(1));
  if (target?.closest(".claim")?.hidden) {
    filters.querySelector("[type=radio]").checked = true;
    search.value = "";
    filter();
    target.scrollIntoView();
  }
}

filters.addEventListener("input", filter);
addEventListener("hashchange", () => reveal(location.hash));
addEventListener("click", (event) => reveal(event.target.closest("a")?.hash ?? ""));

let unfoldedForPrint = [];
addEventListener("beforeprint", () => {
  unfoldedForPrint = [...document.querySelectorAll(".derivation:not([open]), .key:not([open])")];
  unfoldedForPrint.forEach((fold) => (fold.open = true));
});
addEventListener("afterprint", () => unfoldedForPrint.forEach((fold) => (fold.open = false)));
filters.hidden = false;
