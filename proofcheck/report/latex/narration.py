"""Sentences that cite facts and state new ones."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...kernel.terms import FALSE, Term, conjuncts, subterms
from .page import Page, is_short, listed
from .typeset import Typesetter

_IMMEDIATE = {"hence": "This gives the claim.", "evidently": "This is immediate."}
_WORDED = ("invertible", "defined")


class Narrator:
    """A short fact is cited by repeating it, and a long one by its number."""

    def __init__(self, page: Page, setter: Typesetter, labels: dict[Term, str]) -> None:
        self.page, self.setter, self.labels = page, setter, labels
        self.claim: Sequence[Term] = ()  # what the words "the claim" may stand for
        self._recalled: set[Term] = set()

    def cited(self, facts: Sequence[Term]) -> list[str]:
        return list(dict.fromkeys(map(self._citation, facts)))

    def _citation(self, fact: Term) -> str:
        if fact in self.labels:
            return rf"\eqref{{{self.labels[fact]}}}"
        if fact.op == "invertible":
            return f"the invertibility of ${self.setter.term(fact.args[0])}$"
        return f"${self.setter.term(fact)}$"

    def label(self, *facts: Term) -> str:
        label = self.page.new_label()
        long = (fact for fact in facts if not is_short(self.setter.term(fact)))
        self.labels |= {part: label for fact in long for part in (fact, *conjuncts(fact))}
        return label

    def using(self, how: str, facts: Sequence[Term], subject: Term | None = None) -> None:
        """The start of a sentence that a calculation ends. The first that needs them recalls the
        scalar `let`s in its subject, since coefficients are simplified by them."""
        scalars = (t for t in subterms(subject) if t.is_scalar) if subject else ()
        lets = [t for t in scalars if t.op in ("mul", "div") and self.setter.has_name(t)]
        names = [f"${self.setter.term(let)}$" for let in lets if let not in self._recalled]
        self._recalled.update(lets)
        reasons = self.cited(facts) + [f"the definition of {listed(names)}"] * bool(names)
        self.page.say(f"{_capitalised(how)}{', using ' * bool(reasons)}{listed(reasons)},")

    def infer(self, how: str, facts: Sequence[Term], results: Sequence[Term]) -> None:
        cited, is_worded = self.cited(facts), results[0].op in _WORDED
        ending = "s" * (len(cited) == 1)
        if cited:
            verb = f"show{ending} that" if is_worded else f"give{ending}"
            self.page.say(f"{_capitalised(how)}, {listed(cited)} {verb}")
        elif how in _IMMEDIATE and self._is_claim(results):
            self.page.say(_IMMEDIATE[how])
            return
        elif how in _IMMEDIATE:
            self.page.say(_capitalised(how))
        else:
            self.page.say(f"{_capitalised(how)},{' we have' * (not is_worded)}")
        self.state(results)

    def conclude(self, fact: Term) -> None:
        """The clause after a calculation that amounts to the fact."""
        self.page.say("which is" if fact is FALSE or self._is_claim([fact]) else "so")
        self.state([fact])

    def _is_claim(self, facts: Sequence[Term]) -> bool:
        parts = [part for fact in facts for part in conjuncts(fact)]
        return parts == list(self.claim) and parts[0].op not in _WORDED

    def state(self, facts: Sequence[Term], end: str = ".") -> None:
        """The end of a sentence."""
        formulas = [self.setter.term(fact) for fact in facts]
        if FALSE in facts:
            self.page.say(f"a contradiction{end}")
        elif self._is_claim(facts):
            self.page.say(f"the claim{end}")
        elif all(map(is_short, formulas)):
            self.page.say(listed([f"${formula}$" for formula in formulas]) + end)
        else:
            for index, (fact, formula) in enumerate(zip(facts, formulas, strict=True), 1):
                mark = end if index == len(facts) else "" if index == len(facts) - 1 else ","
                if is_short(formula):
                    self.page.say(f"${formula}${mark}")
                else:
                    self.page.display(*self.setter.cut(fact), end=mark, label=self.label(fact))
                if index == len(facts) - 1:
                    self.page.say("and")


def _capitalised(words: str) -> str:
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
