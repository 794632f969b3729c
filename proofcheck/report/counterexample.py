"""What a counterexample shows, worked out from its certificate alone."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate, pairwise, product
from typing import Any, NamedTuple

from ..kernel.errors import KernelError, Rejected
from ..kernel.instances import require_value_for
from ..kernel.language.binding import apply, substitute
from ..kernel.language.domains import necessary
from ..kernel.language.names import Names
from ..kernel.language.shapes import Axis, leaves, parts, resized
from ..kernel.language.spectra import as_real_formula
from ..kernel.language.statement import Statement
from ..kernel.language.terms import (
    COMPARISONS,
    OPERATORS,
    ZERO,
    Term,
    blocks,
    conjuncts,
    indicator,
    make,
    subterms,
)
from ..kernel.numerics.evaluate import Undefined
from ..kernel.numerics.intervals import is_zero
from ..kernel.numerics.matrices import Matrix
from ..printing import plain_text
from .points import matrix_text, point_lines, read_point
from .trees import outcome_table, tree_lines

__all__ = ["FALSE_OR_UNDEFINED", "Failure", "explanation", "failure", "matrix_text"]
FALSE_OR_UNDEFINED = "false or undefined"


class Failure(NamedTuple):
    statement: Statement
    point: dict[str, str]
    formula: Term  # the part of the conclusion that fails
    sides: tuple[Matrix, ...] = ()
    residue: tuple[tuple[int, int, Matrix], ...] = ()  # left less right, by block from (1, 1)
    undefined: Term | None = None
    eigenvalue: Term | None = None  # its real and imaginary part, as a row
    fault: str = "false"  # or undefined, or one of the two
    outcome: int | None = None  # of the tree, if the sides are random and are those in this one


def failure(certificate: Mapping[str, Any]) -> Failure:
    statement, evidence = Statement(certificate["statement"]), certificate["evidence"]
    point = {x.data[0]: evidence["point"][x.data[0]] for x in statement.variables}
    sizes, values, evaluator = read_point(statement, evidence)

    def spans(axis: Axis) -> list[tuple[int, int]]:
        return list(pairwise([0, *accumulate(len(leaves(resized(p, sizes))) for p in parts(axis))]))

    undecided = []
    for formula in statement.conclusions:
        for general, at in _instances(formula, evidence):
            with suppress(KernelError):
                guard, body = _opened(general, at)
                if evaluator.fails(substitute(guard, values, sizes)):
                    continue
                if evaluator.fails(substitute(body, values, sizes)):
                    if formula.op == "eigall":
                        return Failure(statement, point, formula, eigenvalue=blocks([at[:2]]))
                    parts_there = ((p, substitute(p, values, sizes)) for p in conjuncts(body))
                    formula = next(p for p, there in parts_there if evaluator.fails(there))
                    break
        there = substitute(formula, values, sizes)
        try:
            if evaluator.holds(there):
                continue
        except Undefined:
            for term in subterms(formula):
                with suppress(KernelError):
                    if evaluator.fails(make("defined", substitute(term, values, sizes))):
                        return Failure(statement, point, formula, undefined=term, fault="undefined")
            return Failure(statement, point, formula, fault="undefined")
        except KernelError:
            undecided.append(formula)
            continue
        if formula.op not in COMPARISONS:
            return Failure(statement, point, formula)
        outcome = None
        if there.is_random:
            outcome = evaluator.in_each_outcome(indicator(there)).index([[Fraction(0)]])
            sides = tuple(evaluator.in_each_outcome(side)[outcome] for side in there.args)
        else:
            sides = tuple(map(evaluator.matrix, there.args))
        difference = evaluator.numbers.minus(*sides)
        rows, columns = (enumerate(spans(a), 1) for a in make("add", *formula.args).shape)
        residue = tuple(
            (i, j, [row[left:right] for row in difference[top:bottom]])
            for (i, (top, bottom)), (j, (left, right)) in product(rows, columns)
        )
        return Failure(statement, point, formula, sides, residue, outcome=outcome)
    # The certificate's steps refute these together; evaluation cannot single one out.
    return Failure(statement, point, make("and", *undecided), fault=FALSE_OR_UNDEFINED)


def _instances(formula: Term, evidence: Mapping[str, Any]) -> Iterator[tuple[Term, list[Term]]]:
    """The values at which the certificate's steps take a quantified formula."""
    for step in evidence.get("contradiction", []):
        if step["rule"] == "specialise":
            with suppress(KernelError):
                general = as_real_formula(formula) if formula.op == "eigall" else formula
                if meaning := OPERATORS[formula.op].definition:
                    general = meaning(*formula.args)
                yield general, [Names().term(text) for text in step["at"]]


def _opened(formula: Term, at: list[Term]) -> tuple[Term, Term]:
    """The guards and the body at these values."""
    guards = []
    for value in at:
        if formula.op != "forall":
            raise Rejected("the values are those of another formula")
        bound = formula.args[0].args[0]
        require_value_for("a quantifier", bound.data[1], bound.shape, value)
        guard, formula = apply(formula.args[0], value).args
        guards.append(guard)
    return make("and", *guards), formula


def explanation(certificate: Mapping[str, Any]) -> list[str]:
    found = failure(certificate)
    names = found.statement.names
    lines = point_lines(found.statement, certificate["evidence"], found.formula)
    if table := outcome_table(
        found.statement, read_point(found.statement, certificate["evidence"])
    ):
        lines += tree_lines(table, found.outcome)
    lines.append(f"this fails: {plain_text(found.formula, names)}")
    if found.eigenvalue is not None:
        real, imaginary = found.eigenvalue.args
        rest = "" if imaginary is ZERO else f" + ({plain_text(imaginary, names)})*i"
        lines.append(f"at the eigenvalue {plain_text(real, names)}{rest}")
    if found.undefined is not None:
        lines.append(f"{plain_text(found.undefined, names)} is undefined")
        if needed := necessary(found.undefined):
            lines.append(f"it needs: assume {plain_text(make('and', *needed), names)}")
    for side, value in zip(("left", "right"), found.sides, strict=False):
        lines.append(f"{side} side: {matrix_text(value)}")
    for i, j, value in found.residue:
        where = f", block ({i}, {j})" * (len(found.residue) > 1)
        vanishes = all(is_zero(entry) for row in value for entry in row)
        lines.append(f"left - right{where}: {'0' if vanishes else matrix_text(value)}")
    return lines
