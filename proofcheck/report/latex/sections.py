"""One result as a section of an appendix."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...kernel.certificate import check_certificate
from ...kernel.names import Names
from ...kernel.statement import Statement
from ...results import Result
from .page import Page
from .proofs import ProofWriter
from .refutations import write_counterexample
from .replay import Recorder
from .statements import write_context, write_statement
from .text import escaped
from .typeset import Typesetter, decimal, parsed
from .wording import code

# Formulas in a sentence break in few places, so its lines must be free to stretch.
_OPENING = r"""% Written by proofcheck. It needs amsmath and amssymb.
\begingroup
\allowdisplaybreaks \tolerance=9999 \emergencystretch=\linewidth \hbadness=10000
"""
_CLOSING = "\\par\\endgroup\n"
_END_OF_PROOF = r"\hspace*{\fill}$\square$"
_HEADINGS = {
    "proved": "Proposition.",
    "refuted": "False claim.",
    "tested": "Unproved claim.",
    "open": "Undecided claim.",
}


def section(result: Result, label_stem: str) -> str:
    setter = Typesetter(Names())
    for name, latex in dict(result.claim.notation).items():
        setter.symbols.give(name, latex)
    page = Page(label_stem, setter.large_matrices)
    page.say(rf"\subsection*{{\raggedright {escaped(result.name)}}}")
    if result.claim.source:
        page.say(rf"\emph{{Source:}} {escaped(result.claim.source)}")
    if result.claim.kind == "value":
        _value(page, result, setter)
    elif result.certificate is None:
        _statement(page, _HEADINGS[result.verdict], result.claim.statement(), setter)
        is_tested = result.verdict == "tested"
        page.paragraph(r"\textbf{Not proved.}")
        page.say("It held at every point tried." if is_tested else "Nor was it refuted.")
    elif result.certificate["verdict"] == "proved":
        _theorem(page, result.certificate, setter)
    else:
        check_certificate(result.certificate)
        lines = result.certificate["statement"]
        _, inner = _statement(page, _HEADINGS["refuted"], lines, setter)
        write_counterexample(page, result.certificate, inner)
    if result.certificate is None:
        for note in result.notes:
            page.paragraph(escaped(note))
    return _OPENING + page.text() + _CLOSING


def _statement(
    page: Page, heading: str, lines: list[str], outer: Typesetter
) -> tuple[Statement, Typesetter]:
    statement = Statement(lines)
    setter = Typesetter(statement.names, outer)
    for variable in statement.variables:  # declared names have the first pick of symbols
        setter.symbols[variable.data[0]]
    page.paragraph(rf"\textbf{{{heading}}}")
    write_statement(page, lines, statement, setter)
    return statement, setter


def _theorem(page: Page, certificate: Mapping[str, Any], outer: Typesetter) -> None:
    evidence, recorder = certificate["evidence"], Recorder()

    def proved(heading: str, lines: list[str], steps: list[Any]) -> Statement:
        statement, setter = _statement(page, heading, lines, outer)
        proof = recorder.proof(statement, steps)
        page.paragraph(r"\emph{Proof.}")
        ProofWriter(page, setter).write(proof, statement.conclusions)
        page.say(_END_OF_PROOF)
        return statement

    for lemma in evidence.get("lemmas", []):
        heading = f"Lemma {code(lemma['name'])}."
        recorder.lemmas[lemma["name"]] = proved(heading, lemma["statement"], lemma["steps"])
    statement = proved(_HEADINGS["proved"], certificate["statement"], evidence["steps"])
    if statement.hypotheses and "example" not in evidence:
        page.paragraph(r"\textbf{Warning.}")
        page.say("No point is known at which the hypotheses hold, so this may be vacuous.")


def _value(page: Page, result: Result, outer: Typesetter) -> None:
    (expression,) = result.claim.shows
    lines = result.claim.statement()[:-1]
    statement = Statement(lines)
    setter = Typesetter(statement.names, outer)
    page.paragraph(r"\textbf{Value.}")
    write_context(page, lines, statement, setter)
    formula = setter.node(parsed(expression))
    if result.lower is not None and result.lower == result.upper:
        page.say("It is proved that")
        page.display(formula, f"= {decimal(result.lower)}")
    elif result.lower is not None and result.upper is not None:
        page.say("It is proved that")
        bounds = rf"\ge {decimal(result.lower)}", rf"\le {decimal(result.upper)}"
        page.chains([[formula, bound] for bound in bounds])
    elif result.estimate is not None:
        page.say(r"An estimate, which is \textbf{not proved}, is")
        page.display(formula, rf"\approx {decimal(result.estimate)}")
    else:
        page.say(r"\textbf{No value was found} for")
        page.display(formula)
