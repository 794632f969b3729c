"""An `algebra` step as a calculation: multiplying out, or a gap in a form that has a sign."""

from __future__ import annotations

from collections.abc import Sequence

from ...kernel.language.terms import COMPARISONS, FALSE, Term, gap, rows_of
from .forms import fits_in_a_line, sign
from .narration import Ground, Narrator, distinct, equalities
from .page import entries, is_short, listed
from .replay import Deduction
from .typeset import Typesetter
from .widths import LINE, width
from .working import working

_LONGEST_FORM = 8000  # characters of a certificate's text, which fill about three pages


def write_sign(
    out: Narrator, step: Deduction, form: Term, facts: Sequence[Ground], weights: Typesetter
) -> None:
    """An order, an inequality or invertibility, which the form of an equal term shows."""
    shows, page = step.shows, out.page
    subject = shows.args[0] if shows.op == "invertible" else gap(shows)
    if len(step.record["as"]) > _LONGEST_FORM:
        where = f"step {step.record['id']} of the certificate"
        out.infer(f"by the identity in {where}, which is too long to print", facts, [shows])
        return
    chain = equalities(["0" if shows is FALSE else out.setter.term(subject), weights.term(form)])
    gaps = [gap(fact) for fact in facts if isinstance(fact, Term) and fact.op in COMPARISONS]
    if len(chain) == 1 or gaps == [form]:
        out.infer("rearranging" if facts else "by its form", facts, [shows])
        return
    if shows.op in COMPARISONS:
        comparison = {"<": ">", "<=": ">="}.get(shows.op, shows.op)
        chain.append(f"{sign(comparison, not subject.is_scalar)} 0")
    page.say(f"From {listed(out.cited(facts))} we get" if facts else "We have")
    is_stated = shows.op in COMPARISONS and subject in shows.args and shows is not FALSE
    if out.is_concise and shows.op in COMPARISONS and shows is not FALSE:
        is_stated = is_stated or not (out.is_claim([shows]) or is_short(" ".join(chain)))
    is_stated &= shows not in out.restated
    end = "." if is_stated else ","
    if is_short(" ".join(chain)) and not (is_stated and shows in out.numbered):
        page.say(f"${' '.join(chain)}${end}")
    else:
        page.display(
            *chain, end=end, label=out.label(shows, always=out.is_concise) if is_stated else None
        )
    if is_stated:
        out.stated(shows)
    else:
        out.conclude(shows)


def write_equation(
    out: Narrator, step: Deduction, facts: Sequence[Term], combination: Term | None
) -> None:
    """`combination` is the difference of the sides as a sum of multiples of the facts."""
    work, setter = working(step.scope, step.shows, facts), out.setter
    left, right = step.shows.args
    substituted = work.substituted
    for index, line in enumerate(work.products):
        out.using(
            "next" if index else "block by block", [*substituted, *line.reasons], line.subject
        )
        _chain(out, line.subject, line.forms, None)
        substituted = []
    if facts and not (work.is_complete or work.products):
        _by_combination(out, step, facts, combination)
        return
    has_blocks = any(form.op == "blocks" for form in work.forms)
    how = "multiplying block by block" if has_blocks else "expanding"
    how = "finally" if work.products else how
    chain = equalities([setter.term(term) for term in (left, *work.forms, right)])
    if work.products and work.is_complete and len(chain) == 2:
        out.infer("hence", [], [step.shows])
    elif len(chain) == 2 and out.is_claim([step.shows]):
        out.using("expanding both sides", work.reasons, step.shows)
        out.page.say(f"we get {out.claim_words}.")
    elif len(chain) > 1:
        out.using(how, work.reasons, step.shows)
        _chain(out, left, [*work.forms, right], step.shows)
        out.stated(step.shows)
    else:
        out.infer("evidently", [], [step.shows])


def _by_combination(
    out: Narrator, step: Deduction, facts: Sequence[Term], combination: Term | None
) -> None:
    """Where the facts do more than cancel, their multiples are shown if they fit in two lines."""
    multiples = "" if combination is None else out.setter.term(combination)
    parts = [] if combination is None else _summands(out.setter.tidied(combination))
    gaps = {part for fact in facts for part in _summands(out.setter.tidied(gap(fact)))}
    if not set(parts) - gaps or width(multiples) > 2 * LINE:
        out.infer("rearranging", facts, [step.shows])
        return
    difference = gap(step.shows)
    out.page.say(f"From {listed(out.cited(facts))} we get")
    chain = [*equalities([out.setter.term(difference), multiples]), "= 0"]
    if difference in step.shows.args:
        out.page.display(*chain, label=out.label(step.shows))
        out.stated(step.shows)
    else:
        out.page.display(*chain, end=",")
        out.conclude(step.shows)


def _summands(term: Term) -> list[Term]:
    if term.op not in ("add", "neg"):
        return [term]
    return [part for arg in term.args for part in _summands(arg)]


def _chain(out: Narrator, subject: Term, forms: Sequence[Term], fact: Term | None) -> None:
    """A chain of equal terms; entry by entry if a matrix in it is wider than a line."""
    setter, page = out.setter, out.page
    label = out.label(fact) if fact else None
    matrices = [form for form in forms if form.op == "blocks" and not setter.has_name(form)]
    grids = [rows_of([setter.term(cell) for cell in m.args], m.data) for m in matrices]
    is_alike = len({(len(m.args), m.data) for m in matrices}) == 1
    if all(map(fits_in_a_line, grids)) or not is_alike:
        chain = equalities([setter.term(term) for term in (subject, *forms)])
        if fact and fact not in out.numbered and is_short(" ".join(chain)):
            page.say(f"we have ${' '.join(chain)}$.")
        else:
            page.display(*chain, label=label)
        return
    rows = (zip(*bands, strict=True) for bands in zip(*grids, strict=True))
    cells = [[distinct(cell) for cell in row] for row in rows]
    name = setter.term(subject)
    if width(name) > LINE / 5 or not is_short(name):
        page.say("the blocks of")
        if is_short(name):
            page.say(f"${name}$")
        else:
            page.display(name, end="")
        page.say("are")
        name = r"\, \cdot \,"
    page.chains(entries(name, cells), end="," if fact else ".")
    if fact:
        out.conclude(fact)
