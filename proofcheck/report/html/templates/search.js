// The filter and the search, over claims and the rows of ledgers.
const filters = document.getElementById("filters");
const search = document.getElementById("search");
const GREEK = (
  "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho " +
  "sigma sigma tau upsilon phi chi psi omega"
).split(" ");
const SPELLINGS = { eps: "epsilon", lam: "lambda", thm: "theorem", "≤": "<=", "≥": ">=", "−": "-" };
const NUMBER = String.raw`(?:[a-z]\.?)?\d+(?:\.\d+)*`;
const REFERENCE = new RegExp(String.raw`^(?:\p{L}{2,}\.? ${NUMBER}|(?:eq[a-z]*\.? ?)?(\(${NUMBER}\)))$`, "u");
const LIST = new RegExp(String.raw`(\p{L}{2,})s (${NUMBER}(?:(?:,|,? and|,? or) ${NUMBER})+)`, "gu");
// A file's declarations stand in each of its statements, whether or not it uses them.
const DECLARED = /^(?!assume |let |show )[^:\n]*/gm;

// η, \eta and eta are one word. A letter is set apart from those beside it.
function plain(text) {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[α-ω]/g, (letter) => `\u200b${GREEK[letter.charCodeAt(0) - 945]}\u200b`)
    .replace(/\\(?:var)?(?=[a-z])/g, "\u200b")
    .replace(/(?<![a-z])(?:eps|lam|thm)(?![a-z])|[≤≥−]/g, (word) => SPELLINGS[word])
    .replace(/[\s~]+/g, " ");
}

// "Lemmas 2 and 5" holds "Lemma 2" and "Lemma 5".
function textOf(element, selector) {
  const texts = all(selector, element).map((part) =>
    part.matches(".text pre") ? part.textContent.replace(DECLARED, "") : part.textContent,
  );
  return plain(texts.join(" ; ")).replace(
    LIST,
    (list, noun, numbers) => `${list} ; ${numbers.split(/,? (?:and |or )?/).map((n) => `${noun} ${n}`).join(" ; ")}`,
  );
}

let items;
const indexed = () =>
  (items ??= all(".claim, .row").map((element) => ({
    element,
    title: textOf(element, "h3, .source, .roles .label"),
    text:
      textOf(element, "h3, .source, .roles .label, .place, pre, .row p:not(.rows)") +
      plain(` ${element.dataset.letters ?? ""}`),
  })));

// A word matches the start of a word. A number and a Greek letter match only a whole one.
function pattern(term) {
  const tokens = term.match(/\p{L}+|\d+(?:\.\d+)*|[^\s\u200b]/gu) ?? [];
  const sources = tokens.map((token, index) => {
    if (/^\d/.test(token)) return String.raw`(?<!\d\.?)${token.replaceAll(".", "\\.")}(?!\.?\d)`;
    if (!/\p{L}/u.test(token)) return token.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&");
    const isWhole = GREEK.includes(token) || (token.length === 1 && index < tokens.length - 1);
    return String.raw`(?<![a-z])${token}${isWhole ? "(?![a-z])" : "[a-z]*\\.?"}`;
  });
  return new RegExp(sources.join("[ \\u200b]*"), "u");
}

// "Theorem 1" or "(12)" is looked for in labels and sources, and elsewhere only if none has it.
function matching(query) {
  const reference = query.match(REFERENCE);
  if (reference) {
    const sought = pattern(reference[1] ?? query.replace(". ", " "));
    const label = new RegExp(String.raw`(?<![\p{L}\d])${sought.source}`, "u");
    const found = indexed().filter((item) => label.test(item.title));
    if (found.length) return found;
  }
  const terms = query.match(new RegExp(String.raw`\p{L}{2,}\.? ${NUMBER}(?!\S)|\S+`, "gu")) ?? [];
  const patterns = terms.map(pattern);
  return indexed().filter((item) => patterns.every((sought) => sought.test(item.text)));
}

function filter() {
  const kind = filters.querySelector(":checked").value;
  const query = plain(search.value).trim();
  const found = query && new Set(matching(query).map((item) => item.element));
  const hide = (element, isHidden) => element.hidden !== isHidden && (element.hidden = isHidden);
  for (const element of all(".claim, .row")) {
    hide(element, !((!kind || element.classList.contains(kind)) && (!found || found.has(element))));
  }
  for (const line of all("[data-claim]")) hide(line, document.getElementById(line.dataset.claim).hidden);
  for (const section of all(".paper, .ledger")) hide(section, !section.querySelector("article:not([hidden])"));
  for (const section of all(".overview")) hide(section, Boolean(kind || query));
  const counts = [[".row", "rows"], [".claim", filters.dataset.noun]]
    .filter(([selector]) => document.querySelector(selector))
    .map(([selector, noun]) => `${all(`${selector}:not([hidden])`).length} of ${all(selector).length} ${noun}`);
  document.getElementById("shown").textContent = kind || query ? `Showing ${counts.join(" and ")}.` : "";
}

function setFilter(kind, query) {
  const radios = all("[type=radio]", filters);
  (radios.find((radio) => radio.value === kind) ?? radios[0]).checked = true;
  search.value = query;
  filter();
}

filters.hidden = false;
