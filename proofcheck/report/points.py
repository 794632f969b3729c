"""The point of a certificate, in words: its numbers, its functions and the iterates."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from ..kernel.errors import KernelError
from ..kernel.interpolation import declare_table
from ..kernel.language.binding import substitute
from ..kernel.language.names import Let, Names
from ..kernel.language.shapes import Axis, dimensions, resized
from ..kernel.language.statement import Statement
from ..kernel.language.terms import Term, is_function, make, subterms
from ..kernel.numerics.evaluate import Evaluator
from ..kernel.numerics.intervals import Number, bounds
from ..kernel.numerics.laws import laws_in
from ..kernel.numerics.matrices import Matrix
from ..kernel.rules.enclosure import evaluator_for
from ..kernel.scope import Scope
from ..kernel.trees import declare_tree
from ..printing import number_text
from .functions import formula_line, table_lines

_STEPWISE = ("recurrence", "coupled")
_FIRST, _LAST = 3, 3  # how many iterates are shown at each end


class Point(NamedTuple):
    sizes: dict[str, Axis]
    values: dict[Term, Term]
    evaluator: Evaluator  # it knows the gradients and the tables

    def value(self, term: Term) -> Matrix:
        return self.evaluator.matrix(substitute(term, self.values, self.sizes))


def read_point(statement: Statement, evidence: Mapping[str, Any]) -> Point:
    scope = Scope(Names())
    for name, table in evidence.get("tables", {}).items():
        declare_table(scope, name, table)
    if "tree" in evidence:
        declare_tree(scope, evidence["tree"])
    names, facts = scope.names, list(scope.facts)
    for step in evidence.get("steps", []) if any(map(is_function, statement.variables)) else ():
        with suppress(KernelError):
            facts.append(names.formula(step["shows"]))
    laws = [fact for fact in facts if any(laws_in([fact]))]
    point = Point({}, {}, evaluator_for(evidence, laws, tree=scope.tree))
    for x in statement.variables:
        name, sort = x.data
        text = evidence["point"][name]
        if sort == "dim":
            point.sizes[name] = names.axis(text)
        elif sort in ("sequence", "process"):
            point.values[x] = names.function(text, "integer")
        elif is_function(x):
            point.values[x] = names.function(text, "real", (resized(x.shape[1], point.sizes), 1))
        else:
            point.values[x] = names.term(text)
    return point


def point_lines(statement: Statement, evidence: Mapping[str, Any], failing: Term) -> list[str]:
    point, tables = read_point(statement, evidence), evidence.get("tables", {})
    plain, functions, stepped = [], [], iterates(statement, point, failing)
    for x in relevant(statement):
        name, text = x.data[0], evidence["point"][x.data[0]]
        if is_function(x) and text in tables:
            functions += table_lines(x, tables[text])
        elif is_function(x):
            functions.append(formula_line(x, point.values[x], evidence))
        elif name not in stepped and not (x.is_random and "tree" in evidence):
            plain.append(f"{name} = {text}")
    rows = (_iterates_line(name, values) for name, values in stepped.items())
    return [*[f"at {', '.join(plain)}"] * bool(plain), *functions, *rows]


def iterates(statement: Statement, point: Point, failing: Term) -> dict[str, dict[int, Matrix]]:
    """The first and last terms of each sequence that a function drives."""
    used = relevant(statement)
    sequences = (x for x in used if x.data[1] == "sequence")
    names = [x.data[0] for x in sequences if _follows_a_function(statement, x, point.values[x])]
    if any(is_function(x) or (x.data[1] == "sequence" and not x.is_scalar) for x in used):
        lets = statement.names.meanings.items()
        names += [name for name, let in lets if isinstance(let, Let) and let.step is not None]
    last = max(_horizons(failing, point), default=1) if names else 0
    shown = sorted({*range(min(_FIRST, last + 1)), *range(max(0, last + 1 - _LAST), last + 1)})
    found: dict[str, dict[int, Matrix]] = {}
    for name, k in product(names, shown):
        with suppress(KernelError):
            if not (term := statement.names.term(f"{name}({k})")).is_random:  # see `trees`
                value = point.value(term)
                found.setdefault(name, {})[k] = value
    return found


def relevant(statement: Statement) -> list[Term]:
    """Those of the conclusion, those that hypotheses tie to them, and their dimensions."""
    used = set(make("and", *statement.conclusions).free)
    for _ in statement.hypotheses:
        used.update(*(h.free for h in statement.hypotheses if not used.isdisjoint(h.free)))
    terms = (*used, *subterms(make("and", *statement.conclusions)))
    sizes = {name for term in terms for axis in term.shape for name in dimensions(axis)}
    return [x for x in statement.variables if x in used or x.data[0] in sizes]


def _follows_a_function(statement: Statement, x: Term, value: Term) -> bool:
    """Then its formula only repeats a hypothesis, and its terms say more."""
    if value.op != "lambda":
        return False
    body = value.args[-1]
    is_driven = not x.is_scalar or any(map(is_function, statement.variables))
    is_stepwise = any(term.op in _STEPWISE for term in subterms(body))
    sets_terms = body.op == "if" and body.args[0].op == "=" and body.args[1].op != "num"
    return sets_terms or (is_driven and is_stepwise)


def _horizons(formula: Term, point: Point) -> Iterator[int]:
    for term in subterms(formula):
        if term.op in (*_STEPWISE, "apply", "sum", "prod", "sup", "inf"):
            with suppress(KernelError):
                if isinstance(last := point.value(term.args[-1])[0][0], Fraction):
                    yield int(last)


def _iterates_line(name: str, values: Mapping[int, Matrix]) -> str:
    texts = []
    for k, value in values.items():
        is_after_a_gap = k > min(values) and k - 1 not in values
        texts += ["..."] * is_after_a_gap + [f"{name}({k}) = {matrix_text(value)}"]
    return ", ".join(texts)


def matrix_text(matrix: Matrix) -> str:
    text = "; ".join(", ".join(map(_entry_text, row)) for row in matrix)
    return text if len(matrix) == len(matrix[0]) == 1 else f"[{text}]"


def _entry_text(entry: Number) -> str:
    if isinstance(entry, Fraction) and max(abs(entry.numerator), entry.denominator) < 10**15:
        return number_text(entry)
    low, high = (f"{end:.12g}" for end in _decimals(entry))
    return f"about {low}" if low == high else f"{low} to {high}"


def _decimals(entry: Number) -> tuple[Any, Any]:
    return bounds(evaluator_for({}).numbers.interval(entry))
