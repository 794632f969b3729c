"""A counterexample: the point, what fails there, both sides, and the residue block by block."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...kernel.language.terms import ZERO, Term, is_function, rows_of
from ...kernel.numerics.intervals import is_zero
from ...kernel.numerics.matrices import Matrix
from ...printing import Printer, number_text
from ..counterexample import Failure, failure, matrix_text
from ..functions import TABLES, marked_formula
from ..points import iterates, read_point
from ..trees import OutcomeTable, outcome_table
from .forms import position
from .page import Page, is_short, listed
from .typeset import Typesetter
from .widths import MATRIX, width

_LEFT, _RIGHT, _RESIDUE = (
    rf"\text{{{name}}}" for name in ("left side", "right side", "difference")
)
_TABLE_ROWS = 20  # TeX cannot break one across pages
_ORDERS = {
    "<": "right side less the left is not symmetric positive definite",
    "<=": "right side less the left is not symmetric positive semidefinite",
    ">": "left side less the right is not symmetric positive definite",
    ">=": "left side less the right is not symmetric positive semidefinite",
}


def write_counterexample(
    page: Page, certificate: Mapping[str, Any], setter: Typesetter, used: set[str]
) -> None:
    found = failure(certificate)
    page.paragraph(r"\emph{Counterexample.}")
    functions = [x for x in found.statement.variables if is_function(x) and x.data[0] in used]
    evidence = certificate["evidence"]
    point = read_point(found.statement, evidence)
    stepped = iterates(found.statement, point, found.formula)
    others = used - {x.data[0] for x in functions} - stepped.keys()
    if outcomes := outcome_table(found.statement, point):
        others -= {x.data[0] for x in found.statement.variables if x.is_random}
    _write_point(page, {name: text for name, text in found.point.items() if name in others}, setter)
    for x in functions:
        if table := evidence.get("tables", {}).get(found.point[x.data[0]]):
            _write_table(page, x.data[0], table, setter)
        else:
            _write_formula(page, x, marked_formula(x, point.values[x], evidence), setter)
    if outcomes and outcomes.columns:
        _write_outcomes(page, outcomes, found.outcome, setter)
    for name, values in stepped.items():
        _write_iterates(page, name, values, setter)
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
        index, arrow, body = text.partition("->")
        if not arrow or not index.strip().isidentifier():
            arrow, body = "", text
        head = setter.text(f"{name}({index})" if arrow else name)
        inner = setter.binding(index.strip(), "integer") if arrow else setter
        values.append([head, f"= {inner.text(body)}"])
    short = [f"${' '.join(value)}$" for value in values if is_short(" ".join(value))]
    if long := [value for value in values if not is_short(" ".join(value))]:
        page.say(f"Take {listed([*short, ' '])}".rstrip())
        page.together(long)
    elif short:
        page.say(f"Take {listed(short)}.")


def _write_outcomes(
    page: Page, table: OutcomeTable, failing: int | None, setter: Typesetter
) -> None:
    """As a table if that fits the page, and otherwise an outcome to a line."""
    names = [setter.text(column.name) for column in table.columns]
    chances = [setter.text(number_text(p)) for p in table.probabilities]
    links = [
        [_link(column.values[row], setter) or r"\approx \ldots" for column in table.columns]
        for row in range(len(chances))
    ]
    times = [r"\text{never}" if c.known_at is None else str(c.known_at) for c in table.columns]
    rows = [
        [r"\text{probability}", *names],
        *([p, *(x.removeprefix("= ") for x in row)] for p, row in zip(chances, links, strict=True)),
        [r"\text{known at time}", *times],
    ]
    body = r" \\[3pt] ".join(map(" & ".join, rows))
    array = rf"\begin{{array}}{{{'c' * len(rows[0])}}} {body} \end{{array}}"
    page.say("The outcomes are")
    if len(rows) + 2 * body.count(r"\begin") <= _TABLE_ROWS and width(array) <= MATRIX:
        page.display(array, end="")
    else:
        page.chains(
            [
                [
                    rf"\text{{probability }} {p}:",
                    *(rf"\quad {x} {y}" for x, y in zip(names, row, strict=True)),
                ]
                for p, row in zip(chances, links, strict=True)
            ]
        )
        known = [
            f"${name}$ is "
            + ("never known" if c.known_at is None else f"known at time ${c.known_at}$")
            for name, c in zip(names, table.columns, strict=True)
        ]
        page.say(f"Of these, {listed(known)}.")
    if table.beyond:
        page.say(f"Outside these, {listed([_marked(text, setter) for text in table.beyond])}.")
    if failing is not None and chances[1:]:
        page.say(f"Consider the outcome in row ${table.row_of[failing] + 1}$.")


def _marked(text: str, setter: Typesetter) -> str:
    """Words, with claim text between backticks."""
    pieces = text.split("`")
    pieces[1::2] = [f"${_formula_or_sequence(piece, setter)}$" for piece in pieces[1::2]]
    return "".join(pieces)


def _formula_or_sequence(text: str, setter: Typesetter) -> str:
    index, arrow, body = text.partition(" -> ")
    if arrow and index.isidentifier():
        return rf"{setter.symbols[index]} \mapsto {setter.text(body)}"
    return setter.text(text)


def _write_formula(page: Page, x: Term, marked: str, setter: Typesetter) -> None:
    inner = setter.binding("y", "real", (x.shape[1], 1)) if x.data[0] != "y" else setter
    page.say(f"Here {_marked(marked, inner)}.")


def _write_iterates(
    page: Page, name: str, values: Mapping[int, Matrix], setter: Typesetter
) -> None:
    links = {k: link for k, value in values.items() if (link := _link(value, setter))}
    if chains := [[setter.text(f"{name}({k})"), link] for k, link in links.items()]:
        page.say(f"The sequence ${setter.symbols[name]}$ has")
        page.chains([[r", \allowbreak \ ".join(map(" ".join, chains))]])


def _value_at(name: str, point: str, setter: Typesetter) -> str:
    meaning = setter.names.meanings.get(name)
    is_set = isinstance(meaning, Term) and meaning.data[1] == "set"
    return f"@proj({name}, {point})" if is_set else f"{name}({point})"


def _write_table(page: Page, name: str, table: Mapping[str, Any], setter: Typesetter) -> None:
    constants = [
        f"${setter.constants([setter.parsed(text)])}$" for text in table.get("constants", [])
    ]
    kind = TABLES[table["class"]].format(*constants)
    page.say(f"For ${setter.symbols[name]}$ take {kind} with the following values.")
    page.say("One exists, since they meet the interpolation conditions of that class:")
    rows = []
    for x, value, *slope in table["rows"]:
        facts = [f"{_value_at(name, x, setter)} = {value}"]
        if slope and table["class"] == "smooth":
            facts.append(f"@grad({name}, {x}) = {slope[0]}")
        elif slope:
            facts.append(f"@subgradient({slope[0]}, {name}, {x})")
        rows += [[setter.text(fact) for fact in facts]]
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
    return f"{relation} {setter.text(text.replace('about ', ''))}"
