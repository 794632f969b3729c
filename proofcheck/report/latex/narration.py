"""Sentences that cite facts and state new ones."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from ...kernel.language.terms import FALSE, RANDOM_RELATIONS, Term, conjuncts, make, subterms
from ...kernel.scope import Scope
from .classes import CLASSES
from .notes import Instance
from .page import Page, is_short, listed
from .typeset import Typesetter

Ground: TypeAlias = "Term | str"  # a fact, or a reason in words
_IMMEDIATE = {"hence": "This gives {}.", "evidently": "This is immediate."}
_PLURALS = {
    "the recursion for ": "the recursions for ",
    "the initial value of ": "the initial values of ",
    "the definition of ": "the definitions of ",
    "the laws of ": "the laws of ",
}
_WORDED = ("invertible", "defined", "minimizer", *CLASSES, *RANDOM_RELATIONS)


class Narrator:
    """A short fact is cited by repeating it, a long one by its number, and the latest as "this"."""

    def __init__(
        self,
        page: Page,
        setter: Typesetter,
        scope: Scope,
        labels: dict[Term, str],
        names: dict[Term, str],
    ) -> None:
        self._scope = scope
        self.page, self.setter, self.labels = page, setter, labels
        self.claim: Sequence[Term] = ()  # what the words "the claim" may stand for
        self.claim_words = "the claim"
        self.names = names
        self.instances: Mapping[Term, Instance] = {}
        self.parts: dict[Term, list[str]] = {}  # how each conjunct of a general fact is cited
        self.is_concise = False
        self.numbered: set[Term] = set()  # facts that are displayed however short they are
        self.restated: dict[Term, tuple[list[str], str]] = {}  # a display, and a remark after it
        self._recalled: set[Term] = set()
        self._latest: tuple[int, Sequence[Term]] = (0, ())  # with the page's length after it

    def cited(self, facts: Sequence[Ground]) -> list[str]:
        citations = dict.fromkeys(map(self.citation, facts))
        numbered = sorted((c for c in citations if c.startswith(r"\eqref")), key=_by_number)
        words = _gathered([c for c in citations if c != "this" and c not in numbered])
        return [*["this"] * ("this" in citations), *numbered, *words]

    def stated(self, fact: Term) -> None:
        """Notes that the sentence just ended says this fact, and no other."""
        self._latest = self.page.length, (fact, *conjuncts(fact))

    def identify(self, fact: Term, stated: Term) -> None:
        """The fact is cited as the one just stated, which says the same."""
        if stated in self.labels:
            self.labels[fact] = self.labels[stated]
        if stated in self._latest[1]:
            self._latest = self._latest[0], (*self._latest[1], fact)

    def citation(self, fact: Ground, is_here: bool = True) -> str:
        if isinstance(fact, str):
            return fact
        if is_here and self._latest[0] == self.page.length and fact in self._latest[1]:
            return "this"
        if fact in self.labels:
            return rf"\eqref{{{self.labels[fact]}}}"
        if fact in self.names:
            return self.names[fact]
        if instance := self.instances.get(fact):
            is_numbered = instance[0] in self.labels or "eqref" in self.names.get(instance[0], "")
            if is_numbered or not is_short(self.setter.term(fact)):
                return self._instance(instance)
        if fact.op in CLASSES and fact.args[0].op == "var":
            return f"the {CLASSES[fact.op].noun} of ${self.setter.term(fact.args[0])}$"
        if fact.op == "minimizer":
            return f"the minimality of ${self.setter.term(fact.args[0])}$"
        if fact.op == "invertible":
            return f"the invertibility of ${self.setter.term(fact.args[0])}$"
        return f"${self.setter.term(fact)}$"

    def _instance(self, instance: Instance) -> str:
        general, at, part = instance
        name, values = self.citation(general, is_here=False), list(map(self.setter.term, at))
        if part is not None and part < len(parts := self.parts.get(general, [])):
            name = parts[part] if "eqref" in parts[part] else name
        if not at or not all(map(is_short, values)):
            return name
        return f"{name} at {listed([f'${value}$' for value in values])}"

    def label(self, *facts: Term, always: bool = False) -> str:
        label = self.page.new_label()
        long = (fact for fact in facts if always or not self.is_inline(fact))
        self.labels |= {part: label for fact in long for part in (fact, *conjuncts(fact))}
        return label

    def is_inline(self, fact: Term) -> bool:
        is_displayed = fact in self.numbered or fact in self.restated
        return not is_displayed and is_short(self.setter.term(fact))

    def using(self, how: str, facts: Sequence[Term], subject: Term) -> None:
        """The start of a sentence that a calculation ends. It also names what the kernel's normal
        form applies silently: scalar `let`s, symmetry and the laws of the trace."""
        parts = list(subterms(subject))
        scalars = (t for t in parts if t.is_scalar and t.free and t.op in ("add", "mul", "div"))
        lets = [t for t in scalars if self.setter.has_name(t)]
        transposed = (t for part in parts if part.op == "transpose" for t in subterms(part))
        symmetric = [t for t in dict.fromkeys(transposed) if self._is_symmetric_variable(t)]
        reasons = self.cited(facts)
        reasons += self._recall("the definition", lets) + self._recall("the symmetry", symmetric)
        reasons += ["the laws of the trace"] * any(part.op == "trace" for part in parts)
        self.page.say(f"{capitalised(how)}{', using ' * bool(reasons)}{listed(reasons)},")

    def _is_symmetric_variable(self, term: Term) -> bool:
        is_square = term.op == "var" and not term.is_scalar and term.shape[0] == term.shape[1]
        return is_square and self._scope.normal.vanishes(term - make("transpose", term))

    def _recall(self, quality: str, terms: Sequence[Term]) -> list[str]:
        """Only where it is first needed."""
        names = sorted(f"${self.setter.term(t)}$" for t in terms if t not in self._recalled)
        self._recalled.update(terms)
        return [f"{quality} of {listed(names)}"] if names else []

    def infer(self, how: str, facts: Sequence[Ground], results: Sequence[Term]) -> None:
        cited, is_worded = self.cited(facts), results[0].op in _WORDED
        ending, source = "s" * (len(cited) == 1), (how, *cited)
        is_lemma = self.is_concise and how.startswith("by Lemma") and "this" not in cited
        if is_lemma and self.page.has_just_used(source):
            self.page.say("Likewise, we get" if self.is_claim(results) else "Likewise,")
        elif cited and how == "rearranging":
            opening = "Combining" if cited[1:] else "Rearranging"
            self.page.say(f"{opening} {listed(cited)}, we {'see that' if is_worded else 'get'}")
        elif cited and self.is_concise and how == "hence" and self.is_claim(results):
            self.page.say(f"By {listed(cited)}, we get" if cited != ["this"] else "This gives")
        elif cited == ["this"] and self.is_concise:
            self.page.say("Hence" if how == "hence" else f"{capitalised(how)}, this gives")
        elif cited and self.is_concise:
            if how.startswith("by ") and " with $" not in how:
                law = how.removeprefix("by ")
                opening = f"By {listed([*cited, law] if cited[0] == 'this' else [law, *cited])}"
            elif how == "hence":
                opening = f"By {listed(cited)}"
            else:
                opening = f"{capitalised(how)}, and using {listed(cited)}"
            self.page.say(f"{opening},{' we get' * (not is_worded or self.is_claim(results))}")
        elif cited:
            verb = f"show{ending} that" if is_worded else f"give{ending}"
            self.page.say(f"{capitalised(how)}, {listed(cited)} {verb}")
        elif how in _IMMEDIATE and self.is_claim(results):
            self.page.say(_IMMEDIATE[how].format(self.claim_words))
            return
        elif how in _IMMEDIATE:
            self.page.say(capitalised(how))
        else:
            self.page.say(f"{capitalised(how)},{' we have' * (not is_worded)}")
        self.state(results)
        self.page.note_use(source)

    def conclude(self, fact: Term) -> None:
        """The clause after a calculation that amounts to the fact."""
        self.page.say("which is" if fact is FALSE or self.is_claim([fact]) else "so")
        self.state([fact])

    def is_claim(self, facts: Sequence[Term]) -> bool:
        parts = [part for fact in facts for part in conjuncts(fact)]
        return parts == list(self.claim) and parts[0].op not in _WORDED

    def state(self, facts: Sequence[Term], end: str = ".") -> None:
        """The end of a sentence."""
        formulas = [self.setter.term(fact) for fact in facts]
        if FALSE in facts:
            self.page.say(f"a contradiction{end}")
        elif self.is_claim(facts):
            self.page.say(f"{self.claim_words}{end}")
        elif facts[0] in self.restated and not facts[1:]:
            links, remark = self.restated[facts[0]]
            self.page.display(*links, end="," if remark else end, label=self.label(facts[0]))
            if remark:
                self.page.say(f"{remark}{end}")
        elif all(map(self.is_inline, facts)):
            self.page.say(listed([f"${formula}$" for formula in formulas]) + end)
        else:
            for index, (fact, formula) in enumerate(zip(facts, formulas, strict=True), 1):
                mark = end if index == len(facts) else "" if index == len(facts) - 1 else ","
                if self.is_inline(fact):
                    self.page.say(f"${formula}${mark}")
                else:
                    self.page.display(*self.setter.cut(fact), end=mark, label=self.label(fact))
                if index == len(facts) - 1:
                    self.page.say("and")
        if len(facts) == 1:
            self.stated(facts[0])


def _gathered(words: list[str]) -> list[str]:
    """One phrase for "the recursion for x" and "the recursion for y", and the like."""
    for singular, plural in _PLURALS.items():
        alike = [word for word in words if word.startswith(singular)]
        if alike[1:]:
            phrase = plural + listed([word.removeprefix(singular) for word in alike])
            words = [*(word for word in words if word not in alike), phrase]
    return words


def _by_number(reference: str) -> tuple[int, str]:
    return len(reference), reference  # a section's labels differ only in their last number


def capitalised(words: str) -> str:
    return words[0].upper() + words[1:]


def distinct(forms: Sequence[str]) -> list[str]:
    """Without the forms that only repeat, or reorder, the first, the last or an earlier one."""
    seen, middle = [_summands(forms[0]), _summands(forms[-1])], []
    for form in forms[1:-1]:
        if _summands(form) not in seen:
            seen.append(_summands(form))
            middle.append(form)
    return [forms[0], *middle, *([forms[-1]] if forms[-1] != forms[0] else [])]


def equalities(forms: Sequence[str]) -> list[str]:
    first, *rest = distinct(forms)
    return [first, *(f"= {form}" for form in rest)]


def _summands(form: str) -> list[list[str]]:
    cells = re.split(r" & | \\\\\S* | ?\\(?:begin|end)\{pmatrix\} ?", form)
    return [sorted(cell.replace(" - ", " + -").split(" + ")) for cell in cells]
