"""A counterexample: the point, what fails there, both sides, and the residue block by block."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...kernel.language.shapes import SCALAR
from ...kernel.language.terms import ZERO, Term, rows_of
from ...kernel.numerics.intervals import is_zero
from ...kernel.numerics.matrices import Matrix
from ...printing import Printer
from ..counterexample import Failure, failure, matrix_text
from .page import Page, is_short, listed
from .typeset import Typesetter, parsed, position
from .widths import MATRIX, width

_LEFT, _RIGHT, _RESIDUE = (
    rf"\text{{{name}}}" for name in ("left side", "right side", "difference")
)
_ORDERS = {
    "<": "right side less the left is not symmetric positive definite",
    "<=": "right side less the left is not symmetric positive semidefinite",
    ">": "left side less the right is not symmetric positive definite",
    ">=": "left side less the right is not symmetric positive semidefinite",
}
_TABLES = {
    "smooth": "a differentiable function of curvature between ${}$ and ${}$",
    "strongly_convex": "a function of curvature at least ${}$",
    "convex_lipschitz": "a convex, ${}$-Lipschitz function",
    "lipschitz": "a ${}$-Lipschitz map",
    "strongly_monotone": "a ${}$-strongly monotone map",
    "cocoercive": "a ${}$-cocoercive map",
    "projection": "a closed convex set",
}


def write_counterexample(
    page: Page, certificate: Mapping[str, Any], setter: Typesetter, used: set[str]
) -> None:
    found = failure(certificate)
    page.paragraph(r"\emph{Counterexample.}")
    tables = certificate["evidence"].get("tables", {})
    point = {name: text for name, text in found.point.items() if name in used}
    _write_point(page, {n: text for n, text in point.items() if text not in tables}, setter)
    for name, table in tables.items():
        for owner in [n for n, text in point.items() if text == name] or [name]:
            _write_table(page, owner, table, setter)
    if found.undefined is not None:
        page.say("Then this term is undefined:")
        page.display(setter.term(found.undefined))
        return
    if found.statement.conclusions != [found.formula] or not found.sides:
        where = "" if found.eigenvalue is None else _at_eigenvalue(found.eigenvalue, setter)
        page.say(f"This fails{where}:")
        page.display(*setter.cut(found.formula))
    if found.formula.op == "eigall":
        _write_matrix(page, certificate, found, setter)
    if found.sides:
        _write_sides(page, found, setter)
    if found.formula.op in _ORDERS and found.sides and len(found.sides[0]) > 1:
        page.say(f"The {_ORDERS[found.formula.op]}.")


def _write_point(page: Page, point: Mapping[str, str], setter: Typesetter) -> None:
    values = []
    for name, text in point.items():
        index, arrow, body = text.rpartition("->")
        head, inner = name, setter
        if arrow:
            variable, index = setter.names.meanings[name], index.strip()
            assert isinstance(variable, Term)
            is_sequence = variable.data[1] == "sequence"
            shape = SCALAR if is_sequence else (variable.shape[1], 1)
            inner = setter.binding(index, "integer" if is_sequence else "real", shape)
            head = _value_at(name, index, setter)
        values.append([setter.node(parsed(head)), f"= {inner.node(parsed(body))}"])
    short = [f"${' '.join(value)}$" for value in values if is_short(" ".join(value))]
    if long := [value for value in values if not is_short(" ".join(value))]:
        page.say(f"Take {listed([*short, ' '])}".rstrip())
        page.together(long)
    elif short:
        page.say(f"Take {listed(short)}.")


def _value_at(name: str, point: str, setter: Typesetter) -> str:
    meaning = setter.names.meanings.get(name)
    is_set = isinstance(meaning, Term) and meaning.data[1] == "set"
    return f"@proj({name}, {point})" if is_set else f"{name}({point})"


def _write_table(page: Page, name: str, table: Mapping[str, Any], setter: Typesetter) -> None:
    constants = [setter.constants([parsed(text)]) for text in table.get("constants", [])]
    kind = _TABLES[table["class"]].format(*constants)
    page.say(f"For ${setter.symbols[name]}$ take {kind} with the following values.")
    page.say("One exists, since they meet the interpolation conditions of that class:")
    rows = []
    for x, value, *slope in table["rows"]:
        facts = [f"{_value_at(name, x, setter)} = {value}"]
        if slope and table["class"] == "smooth":
            facts.append(f"@grad({name}, {x}) = {slope[0]}")
        elif slope:
            facts.append(f"@subgradient({slope[0]}, {name}, {x})")
        rows += [[setter.node(parsed(fact)) for fact in facts]]
    if all(width(" ".join(row)) <= MATRIX for row in rows):
        page.chains([[r", \quad ".join(row)] for row in rows])
    else:
        page.chains([[fact] for row in rows for fact in row])


def _at_eigenvalue(parts: Term, setter: Typesetter) -> str:
    real, imaginary = parts.args
    rest = "" if imaginary is ZERO else rf" + ({setter.term(imaginary)}) \mathrm{{i}}"
    return f" at the eigenvalue ${setter.term(real)}{rest}$"


def _write_matrix(
    page: Page, certificate: Mapping[str, Any], found: Failure, setter: Typesetter
) -> None:
    """The matrix whose eigenvalue fails. Its value is a side of `M != M`, which fails anywhere."""
    matrix = found.formula.args[1]
    if matrix.op == "var":
        return
    text = Printer(found.statement.names).text(matrix)
    context = [line for line in certificate["statement"] if not line.startswith("show ")]
    sides = failure({**certificate, "statement": [*context, f"show {text} != {text}"]}).sides
    if sides and (link := _link(sides[0], setter)):
        page.say("Here")
        page.display(setter.term(matrix), link)


def _write_sides(page: Page, found: Failure, setter: Typesetter) -> None:
    values = {_LEFT: found.sides[0], _RIGHT: found.sides[1]}
    links = {name: link for name, value in values.items() if (link := _link(value, setter))}
    is_scalar = len(found.sides[0]) == len(found.sides[0][0]) == 1
    if is_scalar and len(links) == 2 and all(map(is_short, links.values())):
        left, right = map(_in_words, links.values())
        page.say(f"The left side is {left}, and the right side is {right}.")
        if left == right and (gap := _link(found.residue[0][2], setter)) and gap != "= 0":
            page.say(f"The left less the right is {_in_words(gap)}.")
        return
    if links:
        page.say("Here")
        page.together(list(links.items()))
    if all(is_zero(entry) for row in found.sides[1] for entry in row):
        return
    residues = [(rf"[{_RESIDUE}]_{{{position(i, j)}}}", value) for i, j, value in found.residue]
    if all(len(value) == len(value[0]) == 1 for _, value in residues):
        entries = [value[0][0] for _, value in residues]
        residues = [(_RESIDUE, rows_of(entries, len(found.sides[0][0])))]
    elif len(residues) == 1:
        residues = [(_RESIDUE, residues[0][1])]
    if chains := [[name, link] for name, value in residues if (link := _link(value, setter))]:
        page.say("Subtracting the right side from the left,")
        page.together(chains)


def _in_words(link: str) -> str:
    relation, _, value = link.partition(" ")
    return f"{'about ' * (relation != '=')}${value}$"


def _link(value: Matrix, setter: Typesetter) -> str | None:
    """`= value`, or `\\approx value`; none if it is known too roughly to print."""
    text = matrix_text(value)
    if " to " in text:
        return None
    relation = r"\approx" if "about" in text else "="
    return f"{relation} {setter.node(parsed(text.replace('about ', '')))}"
