"""One result as a section of an appendix."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ...kernel.language.names import Names
from ...kernel.language.statement import Statement
from ...kernel.language.terms import make, subterms
from ...kernel.rules.lemmas import textbook_lines
from ...results import Result
from .abbreviations import AuthorsTerms, Lets
from .folding import Folding
from .forms import decimal
from .lemmas import Mentions, lemmas_of, mentions
from .page import Page, is_short
from .passages import AppendixWriter
from .proofs import Context, ProofWriter
from .refutations import write_counterexample
from .replay import Recorder
from .statements import mentioned, spellings, write_context, write_coverage, write_statement
from .text import escaped
from .typeset import Typesetter
from .wording import code, title

# Formulas in a sentence break in few places, so its lines must be free to stretch.
_OPENING = r"""% Written by proofcheck. It needs amsmath and amssymb.
\begingroup
\allowdisplaybreaks[1] \tolerance=9999 \emergencystretch=\linewidth \hbadness=10000
"""
_CLOSING = "\\par\\endgroup\n"
_HEADINGS = {
    "proved": "Proposition.",
    "refuted": "False claim.",
    "tested": "Unproved claim.",
    "open": "Undecided claim.",
}


class Section(NamedTuple):
    body: str
    facts: list[str]  # the textbook facts that it names

    def text(self, facts: Iterable[str], label_stem: str) -> str:
        """With the statements of these facts at its end."""
        setter = Typesetter(Names())
        page = Page(f"{label_stem}:facts", setter.large_matrices)
        for name in facts:
            _fact(page, name, setter)
        return _OPENING + self.body + page.text() + _CLOSING


def section(
    result: Result, label_stem: str, lemmas: Mentions | None = None, is_full: bool = False
) -> str:
    """With every textbook fact that it names. Without `lemmas`, it states each that it uses."""
    lemmas = mentions([result])[0] if lemmas is None else lemmas
    written = write_section(result, label_stem, lemmas, is_full)
    return written.text(written.facts, label_stem)


def write_section(
    result: Result, label_stem: str, lemmas: Mentions, is_full: bool = False
) -> Section:
    """The result's notes are left out: they depend on the speed of the machine."""
    page, setter = _opened(result, label_stem)
    page.lemmas, page.is_full = lemmas, is_full
    certificate = result.own_certificate
    if result.claim.kind == "value":
        _value(page, result, setter)
    elif certificate is None:
        _statement(page, _HEADINGS[result.verdict], result.claim.statement(), setter)
        is_tested = result.verdict == "tested"
        page.paragraph(r"\textbf{Not proved.}")
        page.say("It held at every point tried." if is_tested else "Nor was it refuted.")
    elif certificate["verdict"] == "proved":
        _theorem(page, certificate, setter)
    else:
        lines = certificate["statement"]
        _, context = _statement(page, _HEADINGS["refuted"], lines, setter)
        write_counterexample(page, certificate, context.setter, mentioned(lines))
    return Section(page.text(), list(page.named_facts))


def unwritten_section(result: Result, label_stem: str, why: str) -> Section:
    page, _ = _opened(result, label_stem)
    page.paragraph(r"\textbf{Not written.}")
    page.say(f"The verdict is {result.verdict}, but while its text was written, {escaped(why)}.")
    return Section(page.text(), [])


def _opened(result: Result, label_stem: str) -> tuple[Page, Typesetter]:
    setter = Typesetter(Names())
    for name, latex in dict(result.claim.notation).items():
        setter.symbols.give(name, latex)
    page = Page(label_stem, setter.large_matrices)
    page.say(rf"\subsection*{{\raggedright {escaped(result.name)}}}")
    if result.claim.source:
        page.say(rf"\emph{{Source:}} {escaped(result.claim.source)}\nopagebreak")
    return page, setter


def _read(page: Page, lines: list[str], outer: Typesetter) -> tuple[Statement, Context]:
    statement = Statement(lines)
    setter = Typesetter(statement.names, outer)
    setter.spellings = spellings(lines, statement.names)
    setter.lets = lets = Lets(statement.names)
    for variable in statement.variables:  # declared names have the first pick of symbols
        setter.symbols[variable.data[0]]
    formulas = *statement.hypotheses, *statement.conclusions
    own = set(subterms(make("and", *formulas))).union(
        *map(subterms, statement.names.expansions.values())
    )
    return statement, Context(page, setter, AuthorsTerms(own, lets), {}, {}, {})


def _statement(
    page: Page, heading: str, lines: list[str], outer: Typesetter, steps: object = None
) -> tuple[Statement, Context]:
    statement, context = _read(page, lines, outer)
    page.paragraph(rf"\textbf{{{heading}}}")
    used = mentioned(lines, steps)
    context.labels.update(write_statement(page, lines, statement, context.setter, used))
    if heading in _HEADINGS.values():
        write_coverage(page, statement)
    return statement, context


def _fact(page: Page, name: str, outer: Typesetter) -> None:
    """In its own letters, which the author's symbols must not replace."""
    setter = Typesetter(Names())
    setter.large_matrices = outer.large_matrices
    lines = textbook_lines()[name]
    statement, context = _read(page, lines, setter)
    page.paragraph(rf"\emph{{Fact: {title(name)}.}}")
    write_statement(page, lines, statement, context.setter, mentioned(lines))


def _proof(context: Context, recorder: Recorder, statement: Statement, steps: object) -> None:
    proof = recorder.proof(statement, steps)
    context.page.paragraph(r"\emph{Proof.}")
    if context.page.is_full:
        ProofWriter(context, proof).write(statement.conclusions, is_the_claim=True)
    else:
        writer = AppendixWriter(context, proof, Folding(proof, statement.conclusions))
        writer.introduce()
        writer.write(statement.conclusions, is_the_claim=True)
    context.page.end_proof()


def _lemmas(page: Page, certificate: Mapping[str, Any] | None, outer: Typesetter) -> Recorder:
    recorder = Recorder()
    for lemma in lemmas_of(certificate):
        mention, lines, steps = page.lemmas[lemma["name"]], lemma["statement"], lemma.get("steps")
        if not mention.is_here:
            recorder.lemmas[lemma["name"]] = Statement(lines)
            continue
        statement, context = _statement(page, f"Lemma {code(mention.title)}.", lines, outer, steps)
        if steps is None:
            page.say("It is proved in a certificate of its own.")
        else:
            _proof(context, recorder, statement, steps)
        recorder.lemmas[lemma["name"]] = statement
    return recorder


def _theorem(page: Page, certificate: Mapping[str, Any], outer: Typesetter) -> None:
    evidence, lines = certificate["evidence"], certificate["statement"]
    recorder = _lemmas(page, certificate, outer)
    statement, context = _statement(page, _HEADINGS["proved"], lines, outer, evidence["steps"])
    _proof(context, recorder, statement, evidence["steps"])
    if statement.hypotheses and "example" not in evidence:
        page.paragraph(r"\textbf{Warning.}")
        page.say("It was not checked that the hypotheses can all hold; if not, this is vacuous.")


def _value(page: Page, result: Result, outer: Typesetter) -> None:
    (expression,) = result.claim.shows
    certificate = result.own_certificate if result.verdict == "proved" else None
    lines = certificate["statement"] if certificate else result.claim.statement()[:-1]
    evidence = certificate["evidence"] if certificate else {}
    recorder = _lemmas(page, certificate, outer)
    statement, context = _read(page, lines, outer)
    page.paragraph(r"\textbf{Value.}")
    used = mentioned(lines, [expression, evidence.get("steps")])
    is_met = "example" in evidence and not any(fact.free for fact in statement.hypotheses)
    assuming = "These meet the conditions" if is_met else "Assume that"
    context.labels.update(write_context(page, lines, statement, context.setter, used, assuming))
    formula = context.setter.text(expression)
    if result.lower is not None and result.lower == result.upper:
        page.say("It is proved that")
        page.display(formula, f"= {decimal(result.lower)}")
    elif result.lower is not None and result.upper is not None:
        page.say("It is proved that")
        lower, upper = decimal(result.lower), rf"\le {decimal(result.upper)}"
        if is_short(formula):  # digit under digit
            page.chains([[formula, rf"\ge {lower}"], [formula, upper]])
        else:
            page.display(lower, rf"\le {formula}", upper)
    elif result.estimate is not None:
        page.say(r"An estimate, which is \textbf{not proved}, is")
        page.display(formula, rf"\approx {decimal(result.estimate)}")
    else:
        page.say(r"\textbf{No value was found} for")
        page.display(formula)
    if certificate:
        _proof(context, recorder, statement, evidence["steps"])
