"""A name that is not the one that the author had in mind."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence

from ..spellings import canonical
from .reading import Line, Reading, Site, free_names, inside, mentions

# Letters that usual fonts draw alike, and the variants of one Greek letter. Pairs that papers tell
# apart, such as ν and v, are left out.
_LOOKS = str.maketrans(
    "аеорсухіјѕһԁԛԝАВЕКМНОРСТХУІЈЅ" "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧο" "ГПФ" "ϵϕɑɡ",
    "aeopcyxijshdqwABEKMHOPCTXYIJS" "ABEZHIKMNOPTYXo" "ΓΠΦ" "εφag",
)  # fmt: skip
_LOOKS |= {code: code - 0xFEE0 for code in range(0xFF10, 0xFF5B)}  # full-width forms
_WHOLE = ("integer", "dim")


def look_alikes(reading: Reading) -> Iterator[str]:
    used = [site.node.data for _, site in reading.sites("name", "call")]
    first: dict[str, str] = {}
    for name in dict.fromkeys([*used, *(name for _, _, name in reading.binders())]):
        other = first.setdefault(canonical(name).translate(_LOOKS), name)
        if other != name:
            pairs = zip(other, name, strict=False)
            letters = next((pair for pair in pairs if pair[0] != pair[1]), (other[-1], name[-1]))
            one, two = (f"U+{ord(c):04X} {unicodedata.name(c, '')}" for c in letters)
            yield (
                f"`{other}` and `{name}` look alike, but are different names: "
                f"one has {one}, and the other {two}"
            )


def hidden_from_lets(reading: Reading) -> Iterator[str]:
    """`let y = k^2` keeps the declared k inside `sum(y, k, 1, 3)`, and inside `let f(k) = y`."""
    for line in reading.lines:
        for name in line.parameters:
            yield from _lets_that_keep(reading, line, "parameter", name, line.sites)
    for line, site, name in reading.binders():
        if name in line.declared:
            is_index = site.node.op == "call" and site.node.data not in ("diff_at", "jacobian")
            role = "index" if is_index else "bound variable"
            yield from _lets_that_keep(reading, line, role, name, inside(line, site, *site.scope))


def _lets_that_keep(
    reading: Reading, line: Line, role: str, name: str, scope: Sequence[Site]
) -> Iterator[str]:
    for let in sorted(free_names(scope) - {name, line.name}):
        if name in reading.behind.get(let, ()):
            yield (
                f"in {line.quoted}, the {role} `{name}` hides the declared `{name}`, but `{let}` "
                f"still uses the declared one; give `{let}` a parameter, or choose another name"
            )


def hidden_from_hypotheses(reading: Reading) -> Iterator[str]:
    """`assume a(k) > 0` says nothing of the k of `sum(a(k), k, 1, n)`. A proof did without it."""
    if reading.verdict == "proved":
        return
    shows = [line for line in reading.lines if line.keyword == "show"]
    shown = reading.resting_on([site for line in shows for site in line.sites])
    for line, site, name in reading.binders():
        if line.keyword == "assume" or name in shown or name not in line.declared:
            continue
        is_quantifier = site.node.op in ("for", "forall")
        if is_quantifier and reading.sorts[name] == "let":
            yield f"in {line.quoted}, the bound variable `{name}` hides the `let` of that name"
        for assumed in reading.lines:
            if assumed.keyword != "assume" or name not in free_names(assumed.sites):
                continue
            is_repeated = assumed.text.removeprefix("assume ") in line.text
            if not is_repeated and (is_quantifier or _indexes_a_sequence(reading, assumed, name)):
                yield (
                    f"in {line.quoted}, the bound `{name}` hides the declared `{name}`, so "
                    f"{assumed.quoted} says nothing of it; a hypothesis on every `{name}` needs "
                    "a `for`, or a place in the range"
                )


def unsigned_moduli(reading: Reading) -> Iterator[str]:
    """`strongly convex(mu)` does not say that `mu > 0`. A proof did without it."""
    if reading.verdict == "proved":
        return
    assumed = [site for line in reading.lines if line.keyword == "assume" for site in line.sites]
    bounded = reading.resting_on(assumed)
    for word in reading.classes:
        if word.data in ("strongly_convex", "strongly_monotone", "cocoercive"):
            name = word.args[0].data if word.args[0].op == "name" else None
            if reading.sorts.get(str(name)) == "real" and name not in bounded:
                yield (
                    f"`{word.data.replace('_', ' ')}({name})` does not say that `{name}` is "
                    f"positive; for that, add `assume {name} > 0`"
                )


def _indexes_a_sequence(reading: Reading, line: Line, name: str) -> bool:
    return name in _indices(reading, line, line.sites)


def _indices(reading: Reading, line: Line, sites: Sequence[Site]) -> set[str]:
    """The declared integers in the arguments of sequences and of `let`s."""
    calls = (s for s in sites if s.node.op == "call" and s.node.data in reading.sorts)
    found = free_names([site for call in calls for site in inside(line, call, *call.node.args)])
    return {name for name in found if reading.sorts.get(name) in _WHOLE}


def unused_indices(reading: Reading) -> Iterator[str]:
    """`sum(a(j), k, 1, n)` adds one term n times."""
    for line, site, name in reading.binders():
        body = inside(line, site, site.scope[0])
        if mentions(body, name) or name in reading.resting_on(body):
            continue
        limits = site.node.args[1:]
        others = _indices(reading, line, body) - free_names(inside(line, site, *limits))
        if others := {other for other in others if reading.sorts[other] == "integer"}:
            yield (
                f"in {line.quoted}, `{name}` ranges, but nothing depends on it; "
                f"`{min(others)}` stays fixed"
            )
        elif site.node.op == "for":
            yield f"in {line.quoted}, `for integer {name}` ranges, but nothing depends on `{name}`"
