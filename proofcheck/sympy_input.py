"""Writes SymPy relations as claim text, by walking their trees. What has no exact counterpart in
the claim language is refused."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import sympy as sp
from sympy.assumptions import AppliedPredicate
from sympy.core.relational import Relational
from sympy.logic.boolalg import BooleanAtom

from .errors import BadInput
from .kernel.errors import KernelError
from .kernel.language.names import CONSTANTS, FUNCTIONS, Names
from .kernel.language.statement import Statement
from .printing import Printer

_RESERVED = (*CONSTANTS, *FUNCTIONS, "and", "for", "forall", "in", "ln", "tr")
_CALLS = {
    sp.Inverse: "inv", sp.Trace: "trace", sp.Determinant: "det", sp.Abs: "abs", sp.Min: "min",
    sp.Max: "max", sp.floor: "floor", sp.exp: "exp", sp.factorial: "factorial",
}  # fmt: skip
_TEMPLATES = {
    sp.Transpose: "({0}')",
    sp.Adjoint: "({0}')",
    sp.ceiling: "(-floor(-{0}))",
    sp.sign: "if({0} > 0, 1, if({0} < 0, -1, 0))",
    sp.Mod: "({0} - {1}*floor({0}/{1}))",
    sp.sinh: "((exp({0}) - exp(-{0}))/2)",
    sp.cosh: "((exp({0}) + exp(-{0}))/2)",
    sp.tanh: "((exp(2*{0}) - 1)/(exp(2*{0}) + 1))",
}
_SIGNS = {
    "positive": "{0} > 0", "negative": "{0} < 0", "zero": "{0} = 0",
    "nonnegative": "{0} >= 0", "nonpositive": "{0} <= 0", "nonzero": "{0} != 0",
}  # fmt: skip
_PARITIES = {"even": "{0} = 2*floor({0}/2)", "odd": "{0} = 2*floor({0}/2) + 1"}
_OF_SCALARS = {**_SIGNS, **_PARITIES, "integer": "{0} = floor({0})", "real": "defined({0})"}
_OF_MATRICES = {
    "symmetric": "{0}' = {0}",
    "invertible": "invertible({0})",
    "singular": "det({0}) = 0",
    "positive_definite": "{0} > 0",
    "orthogonal": "{0}'*{0} = I and {0}*{0}' = I",
    "normal": "{0}'*{0} = {0}*{0}'",
}
_ORDERS = {"eq": "=", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


class Translation(NamedTuple):
    text: str
    notes: list[str]


def translated(relation: Any, assume: Sequence[Any]) -> Translation:
    if any(h is sp.false for h in assume):
        raise BadInput("SymPy has already reduced a hypothesis to False, so it can never hold")
    try:
        writer = _Writer([relation, *assume])
        # SymPy has already used what it knows of a symbol: Symbol("x", positive=True) > 0 is True.
        hypotheses = [writer.formula(h) for h in assume if h is not sp.true]
        shown = writer.formula(relation)
        lines = list(writer.declarations())
        names = Statement(lines).names
        lines += [f"assume {_tidied(h, names)}" for h in hypotheses]
        lines.append(f"claim relation: {_tidied(shown, names)}")
    except RecursionError:
        raise BadInput("the expression nests too deeply") from None
    except KernelError as error:
        raise BadInput(f"in the SymPy relation: {error}") from None
    return Translation("\n".join(lines), writer.notes())


def _tidied(text: str, names: Names) -> str:
    """Without needless brackets, since people must read what was proved."""
    try:
        formula = names.formula(text)
    except KernelError as error:
        raise BadInput(f"in the SymPy relation `{text[:200]}`: {error}") from None
    tidy = Printer(names).text(formula)
    with suppress(KernelError):
        if names.formula(tidy) is formula:  # a fault of the printer must not change the claim
            return tidy
    return text


class _Writer:
    def __init__(self, relations: Sequence[Any]) -> None:
        # SymPy forgets the order in n + k, which a block matrix of that size tells.
        self._partitions: dict[Any, list[Any]] = {}
        for relation in (r for r in relations if isinstance(r, sp.Basic)):
            for node in sp.preorder_traversal(relation):
                if isinstance(node, sp.BlockMatrix):
                    for sizes in (node.rowblocksizes, node.colblocksizes):
                        if sum(size != 0 for size in sizes) > 1:
                            self._partitions.setdefault(sp.Add(*sizes), sizes)
        self._names: dict[Any, str] = {}
        self._bound: dict[Any, str] = {}
        self._taken = set(_RESERVED)
        self._dimensions: set[Any] = set()
        self._shapes: dict[Any, str] = {}

    def notes(self) -> list[str]:
        notes = ["symbols and matrix entries are taken as real, and sizes as at least 1"]
        renamed = [f"{x.name!r} is written {n}" for x, n in self._names.items() if n != x.name]
        return notes + renamed

    def declarations(self) -> Iterator[str]:
        scalars = {x: name for x, name in self._names.items() if x not in self._shapes}
        for x, name in scalars.items():
            sort = "dim" if x in self._dimensions else "integer" if x.is_integer else "real"
            yield f"{sort} {name}"
        for x, shape in self._shapes.items():
            yield f"matrix {self._names[x]} : {shape}"
        for x, name in scalars.items():
            for fact in _facts(x):
                if not (x in self._dimensions and fact in ("positive", "nonnegative", "nonzero")):
                    yield f"assume {_OF_SCALARS[fact].format(name)}"

    def formula(self, node: Any) -> str:
        if isinstance(node, bool | BooleanAtom):
            raise BadInput(
                f"SymPy has already reduced this relation to {node}, so nothing is left to check; "
                "write Eq(a, b, evaluate=False), or likewise Ne, Le, Lt, Ge or Gt, and never =="
            )
        if isinstance(node, sp.And):
            return " and ".join(map(self.formula, node.args))
        if isinstance(node, Relational):
            return self._comparison(node.rel_op.replace("==", "="), *node.args)
        if isinstance(node, AppliedPredicate):
            return self._predicate(node)
        if isinstance(node, sp.Not) and getattr(node.args[0], "function", None) == sp.Q.zero:
            return self._comparison("!=", node.args[0].arguments[0], sp.S.Zero)
        raise BadInput(
            f"expected a relation, such as Eq(a, b), a <= b, And(...) or Q.symmetric(A), "
            f"not {type(node).__name__}"
        )

    def _comparison(self, op: str, left: Any, right: Any) -> str:
        return f"{self.term(left)} {op} {self.term(right)}"

    def _predicate(self, node: Any) -> str:
        name, first = str(node.function.name), node.arguments[0]
        if name == "is_true":
            return self.formula(first)
        if name in _ORDERS:
            return self._comparison(_ORDERS[name], *node.arguments)
        templates = _OF_MATRICES if getattr(first, "is_Matrix", False) else _OF_SCALARS
        if name not in templates:
            raise BadInput(f"{node} is not supported; here Q may be {', '.join(templates)}")
        return templates[name].format(self.term(first))

    def term(self, node: Any) -> str:
        """The text binds as tightly as a name does."""
        if isinstance(node, sp.MatrixBase):
            return self._grid(node.tolist())
        if not isinstance(node, sp.Basic):
            raise BadInput(f"expected a SymPy expression, not {type(node).__name__}")
        kind, args = type(node), node.args
        if isinstance(node, sp.Symbol | sp.MatrixSymbol):
            return self._symbol(node)
        if isinstance(node, sp.Rational):
            return str(node) if node.is_Integer and node >= 0 else f"({node})"
        if node in (sp.pi, sp.E):
            return "pi" if node is sp.pi else "exp(1)"
        if kind in _CALLS:
            given = args[:1] if kind is sp.Inverse else args
            if kind not in (sp.Inverse, sp.Trace, sp.Determinant):
                self._require_scalars(node)
            return f"{_CALLS[kind]}({', '.join(map(self.term, given))})"
        if kind in _TEMPLATES:
            return _TEMPLATES[kind].format(*map(self.term, args))
        if kind is sp.log:
            return f"({'/'.join(f'log({self.term(arg)})' for arg in args)})"
        if isinstance(node, sp.Add | sp.Mul):
            return self._sum(args if isinstance(node, sp.Add) else [node])
        if isinstance(node, sp.Pow | sp.MatPow):
            return self._power(*args)
        if isinstance(node, sp.Identity):
            return f"I({self._axis(node.rows)})"
        if isinstance(node, sp.ZeroMatrix):
            return f"zeros({self._axis(node.rows)}, {self._axis(node.cols)})"
        if isinstance(node, sp.BlockMatrix):
            return self._grid(node.blocks.tolist())
        if isinstance(node, sp.Piecewise):
            return self._piecewise(args)
        if kind in (sp.Sum, sp.Product, sp.Integral):
            return self._ranged(kind, node.function, node.limits)
        if kind.__name__ == "MatrixElement" and node.parent.shape == (1, 1) and args[1:] == (0, 0):
            return self.term(node.parent)
        raise BadInput(_refusal(node))

    def _sum(self, summands: Sequence[Any]) -> str:
        """SymPy keeps a - b as a + (-1)*b."""
        added, subtracted = [], []
        for summand in summands:
            first, *rest = summand.args if isinstance(summand, sp.Mul) else [summand]
            if isinstance(first, sp.Rational) and first < 0:
                factors = rest if first == -1 and rest else [-first, *rest]
                subtracted.append("*".join(map(self.term, factors)))
            else:
                added.append("*".join(map(self.term, [first, *rest])))
        return f"({' - '.join([' + '.join(added), *subtracted]).strip()})"

    def _require_scalars(self, node: Any) -> None:
        if any(arg.is_Matrix for arg in node.args):
            raise BadInput(f"{node}: {type(node).__name__} needs a scalar")

    def _power(self, base: Any, exponent: Any) -> str:
        text = self.term(base)
        if exponent is sp.S.Half:
            return f"sqrt({text})"
        if not base.is_Matrix and exponent.is_Rational and exponent < 0:
            return f"(1/{text if exponent == -1 else self._power(base, -exponent)})"
        return f"({text}^({self.term(exponent)}))"

    def _grid(self, rows: list[list[Any]]) -> str:
        if not rows or not rows[0]:
            raise BadInput("a matrix needs at least one row and one column")
        # A plain 0 would take any shape.
        cells = [["zeros(1, 1)" if x is sp.S.Zero else self.term(x) for x in row] for row in rows]
        return f"[{'; '.join(map(', '.join, cells))}]"

    def _piecewise(self, pieces: Sequence[Any]) -> str:
        (value, condition), *rest = pieces
        if condition is sp.true:
            return self.term(value)
        otherwise = self._piecewise(rest) if rest else f"({self.term(value)}/0)"
        return f"if({self.formula(condition)}, {self.term(value)}, {otherwise})"

    def _ranged(self, kind: Any, body: Any, limits: Sequence[Any]) -> str:
        if not limits:
            return self.term(body)
        if len(limits[-1]) != 3:
            raise BadInput(f"{kind.__name__} needs a lower and an upper limit")
        index, low, high = limits[-1]
        start, end = self.term(low), "oo" if high is sp.oo else self.term(high)
        outer, name = self._bound, self._new_name(index)
        self._bound = {**outer, index: name}
        inner = self._ranged(kind, body, limits[:-1])
        self._bound = outer
        word = {sp.Sum: "sum", sp.Product: "prod", sp.Integral: "integral"}[kind]
        plain = f"{word}({inner}, {name}, {start}, {end})"
        unknown = {x: sp.Dummy() for x in outer}  # an index need not keep to its assumptions
        if (
            kind is sp.Integral
            or high is sp.oo
            or (high - low + 1).xreplace(unknown).is_nonnegative
        ):
            return plain
        # SymPy runs a reversed range backwards, where the claim language leaves it empty.
        backwards = (
            f"{'-' if kind is sp.Sum else '1/'}{word}({inner}, {name}, {end} + 1, {start} - 1)"
        )
        return f"if({end} + 1 >= {start}, {plain}, {backwards})"

    def _symbol(self, x: Any) -> str:
        if x in self._bound:
            return self._bound[x]
        if x.is_Matrix and not x.free_symbols.union(*(s.free_symbols for s in x.shape)).isdisjoint(
            self._bound
        ):
            raise BadInput(f"the size of {x} depends on an index")
        if x not in self._names:
            self._names[x] = self._new_name(x)
            if x.is_Matrix:
                self._shapes[x] = f"{self._axis(x.rows)} x {self._axis(x.cols)}"
        return self._names[x]

    def _new_name(self, x: Any) -> str:
        stem = re.sub(r"[^A-Za-z0-9_Α-ΡΣ-Ωα-ω]", "_", x.name).strip("_") or "x"
        name = stem = f"x{stem}" if stem[0].isdigit() else stem
        count = 1
        while name in self._taken:
            count += 1
            name = f"{stem}_{count}"
        self._taken.add(name)
        return name

    def _axis(self, size: Any) -> str:
        """A sum of sizes is a partition."""
        size = sp.Add(size)
        if size in self._partitions and not size.is_Integer:
            return f"[{', '.join(map(self._axis, self._partitions[size]))}]"
        parts = []
        for summand in size.as_ordered_terms():
            count, x = summand.as_coeff_Mul()
            is_free = x.is_Symbol and x not in self._bound and count.is_Integer and count <= 16
            if not (count.is_Integer and count > 0 and (x == 1 or is_free)):
                raise BadInput(f"the size {size} is not a sum of symbols and positive integers")
            if x == 1:
                parts.append(str(count))
            else:
                self._dimensions.add(x)
                parts += [self._symbol(x)] * int(count)
        return parts[0] if len(parts) == 1 else f"[{', '.join(parts)}]"


def _facts(x: Any) -> list[str]:
    """The assumptions of a symbol, beyond its being real or an integer. None may be dropped."""
    known = x.assumptions0
    try:
        real = sp.Dummy(**{**known, "real": True})
    except ValueError:
        real = None
    if real is None or known.get("real") is False or not x.is_commutative:
        raise BadInput(f"{x} is not a real number; for a matrix, use MatrixSymbol")
    facts = [next((sign for sign in _SIGNS if getattr(real, f"is_{sign}")), "")]
    facts = [*filter(None, facts), *(p for p in _PARITIES if getattr(real, f"is_{p}"))]
    stated = dict.fromkeys([*facts, "real", *["integer"] * bool(x.is_integer)], True)
    implied = sp.Dummy(**stated).assumptions0
    for fact, value in sorted(real.assumptions0.items()):
        if implied.get(fact) != value:
            raise BadInput(f"{x}: the assumption {fact}={value} is not supported; drop it")
    return facts


def _refusal(node: Any) -> str:
    if isinstance(node, sp.Float):
        decimal = sp.sstr(node, full_prec=False)
        return f'{decimal} is a Float, which is not exact; write Rational("{decimal}")'
    if type(node).__name__ == "MatrixElement":
        return "a matrix entry is not supported; for (x.T*A*x)[0, 0], write Trace(x.T*A*x)"
    if node is sp.I:
        return "complex numbers are not supported; state the real and imaginary parts separately"
    if node in (sp.nan, sp.zoo, sp.oo, -sp.oo):
        return f"{node} is not a real number; oo may only be an upper limit"
    if isinstance(node, sp.core.function.AppliedUndef):
        return f"{node.func} is an unknown function; put its formula or a Symbol in its place"
    return f"{type(node).__name__} is not supported; rewrite it, or use claim text"
