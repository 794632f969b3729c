"""Writes SymPy relations as claim text, by walking their trees. What has no exact counterpart in
the claim language is refused."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any, NamedTuple

import sympy as sp
from sympy.assumptions import AppliedPredicate
from sympy.core.relational import Relational
from sympy.logic.boolalg import BooleanAtom
from sympy.matrices.expressions.matexpr import MatrixElement

from .errors import COMPLEX_NUMBERS, NUMBER_THEORY, BadInput
from .kernel.errors import KernelError
from .kernel.language.names import CONSTANTS, FUNCTIONS, Names
from .kernel.language.statement import Statement
from .printing import Printer

_RESERVED = (*CONSTANTS, *FUNCTIONS, "and", "for", "forall", "in", "ln", "tr")
_CALLS = {
    sp.Inverse: "inv", sp.Trace: "trace", sp.Determinant: "det", sp.Abs: "abs", sp.Min: "min",
    sp.Max: "max", sp.floor: "floor", sp.exp: "exp", sp.factorial: "factorial",
    sp.sin: "@sin", sp.cos: "@cos", sp.tan: "@tan", sp.atan: "@atan",
}  # fmt: skip
_ARCSINE = "2*@atan({0}/(1 + sqrt(1 - {0}^2)))"
# Stored certificates state `ceiling`, `sign` and the hyperbolic functions by these definitions.
_TEMPLATES = {
    sp.Transpose: "({0}')",
    sp.Adjoint: "({0}')",
    sp.ceiling: "(-floor(-{0}))",
    sp.sign: "if({0} > 0, 1, if({0} < 0, -1, 0))",
    sp.Mod: "({0} - {1}*floor({0}/{1}))",
    sp.sinh: "((exp({0}) - exp(-{0}))/2)",
    sp.cosh: "((exp({0}) + exp(-{0}))/2)",
    sp.tanh: "((exp(2*{0}) - 1)/(exp(2*{0}) + 1))",
    sp.coth: "(@cosh({0})/@sinh({0}))",
    sp.sech: "(1/@cosh({0}))",
    sp.csch: "(1/@sinh({0}))",
    sp.asinh: "log({0} + sqrt({0}^2 + 1))",
    sp.acosh: "log({0} + sqrt({0}^2 - 1))",
    sp.atanh: "(log((1 + {0})/(1 - {0}))/2)",
    sp.cot: "(@cos({0})/@sin({0}))",
    sp.sec: "(1/@cos({0}))",
    sp.csc: "(1/@sin({0}))",
    sp.asin: f"({_ARCSINE})",
    sp.acos: f"(pi/2 - {_ARCSINE})",
    sp.acot: "if({0} = 0, pi/2, @atan(1/{0}))",
    sp.frac: "({0} - floor({0}))",
    sp.Heaviside: "if({0} > 0, 1, if({0} < 0, 0, {1}))",
}
_ENDLESS = {sp.oo: "oo", -sp.oo: "-oo"}
_MOST_FACTORS = 16
_OF_NUMBER_THEORY = {
    "prime", "composite", "totient", "reduced_totient", "primepi", "primenu", "primeomega",
    "mobius", "divisor_sigma", "udivisor_sigma", "legendre_symbol", "jacobi_symbol",
    "kronecker_symbol",
}  # fmt: skip
_OF_COMPLEX_NUMBERS = {
    "ImaginaryUnit", "re", "im", "arg", "conjugate", "imaginary", "complex", "hermitian", "unitary",
}  # fmt: skip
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
        self._counters: dict[Any, Any] = {}  # each open index of a sum or product, as an integer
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
        if isinstance(node, sp.Or):
            return f"({' or '.join(map(self.formula, node.args))})"
        if isinstance(node, Relational):
            return self._comparison(node.rel_op.replace("==", "="), *node.args)
        if isinstance(node, AppliedPredicate):
            return self._predicate(node)
        if isinstance(node, sp.Not) and getattr(node.args[0], "function", None) == sp.Q.zero:
            return self._comparison("!=", node.args[0].arguments[0], sp.S.Zero)
        if isinstance(node, sp.Not):
            return f"@not ({self.formula(node.args[0])})"
        if isinstance(node, sp.Implies):
            raise BadInput("for Implies(p, q), prove q with assume=[p]")
        raise BadInput(
            f"expected a relation, such as Eq(a, b), a <= b, And(...) or Q.symmetric(A), "
            f"not {type(node).__name__}"
        )

    def _comparison(self, op: str, left: Any, right: Any) -> str:
        return f"{self._side(left)} {op} {self._side(right)}"

    def _side(self, node: Any) -> str:
        if isinstance(node, sp.Derivative):
            return self._derivative(node)[0]
        return self._end(node)

    def _end(self, node: Any) -> str:
        return _ENDLESS[node] if node is sp.oo or node is -sp.oo else self.term(node)

    def _predicate(self, node: Any) -> str:
        name, first = str(node.function.name), node.arguments[0]
        if name == "is_true":
            return self.formula(first)
        if name in _ORDERS:
            return self._comparison(_ORDERS[name], *node.arguments)
        templates = _OF_MATRICES if getattr(first, "is_Matrix", False) else _OF_SCALARS
        if field := _unsupported_field(name):
            raise BadInput(f"{node}: {field}")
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
        if kind is sp.binomial:
            return self._binomial(node)
        if isinstance(node, sp.Derivative):
            text, shape = self._derivative(node)
            if shape != (1, 1):  # SymPy takes it for a scalar, and may reorder a product with it
                raise BadInput(f"{node} is a matrix, so it must be a whole side of the relation")
            return text
        return self._of_matrices(node)

    def _of_matrices(self, node: Any) -> str:
        args = node.args
        if isinstance(node, MatrixElement):
            if node.parent.shape == (1, 1) and args[1:] == (0, 0):
                return self.term(node.parent)
            # SymPy counts from 0, and a negative number counts from the end.
            places = (
                i + 1 + (size if i.is_Integer and i < 0 else 0)
                for i, size in zip(args[1:], node.parent.shape, strict=True)
            )
            return f"({self.term(node.parent)}[{', '.join(map(self.term, places))}])"
        if isinstance(node, sp.KroneckerProduct):
            return reduce("@kron({}, {})".format, map(self.term, args))
        if isinstance(node, sp.HadamardProduct):
            return f"({' .* '.join(map(self.term, args))})"
        if isinstance(node, sp.HadamardPower) and node.exp in range(1, _MOST_FACTORS + 1):
            return f"({' .* '.join([self.term(node.base)] * int(node.exp))})"
        if isinstance(node, sp.OneMatrix):
            sizes = node.shape[:1] if node.cols == 1 else node.shape
            return f"@ones({', '.join(map(self._axis, sizes))})"
        if isinstance(node, sp.DotProduct | sp.DiagMatrix):  # they take rows and columns alike
            columns = (self.term(x) + "'" * (x.shape[1] != 1) for x in args)
            return f"@{'diag' if node.is_Matrix else 'dot'}({', '.join(columns)})"
        raise BadInput(_refusal(node))

    def _binomial(self, node: Any) -> str:
        """SymPy's also has a value where n is negative or no integer."""
        top, bottom = node.args
        n, k = self.term(top), self.term(bottom)
        known_top, known_bottom = self._as_known(top), self._as_known(bottom)
        if known_top.is_integer and known_top.is_nonnegative and known_bottom.is_integer:
            return f"@binomial({n}, {k})"
        if bottom in range(1, _MOST_FACTORS + 1):
            falling = "*".join([n, *(f"({n} - {i})" for i in range(1, int(bottom)))])
            return f"({falling}/{sp.factorial(bottom)})"
        if not (known_top.is_integer and known_bottom.is_integer):
            raise BadInput(f"{node} needs integers; declare its symbols with integer=True")
        negated = f"if({k} < 0, 0, (-1)^{k}*@binomial({k} - {n} - 1, {k}))"
        return f"if({n} >= 0, @binomial({n}, {k}), {negated})"

    def _as_known(self, node: Any) -> Any:
        """With what is known of sizes and indices. An index need not keep to its assumptions."""
        sizes = {x: sp.Dummy(integer=True, positive=True) for x in self._dimensions}
        return node.xreplace(sizes | {x: sp.Dummy() for x in self._bound} | self._counters)

    def _derivative(self, node: Any) -> tuple[str, tuple[Any, Any]]:
        """Its text and shape. SymPy's derivative of a vector is the transposed Jacobian."""
        if isinstance(node.expr, sp.Derivative):
            text, shape = self._derivative(node.expr)
        else:
            text, shape = self.term(node.expr), node.expr.shape if node.expr.is_Matrix else (1, 1)
        for x, order in node.variable_count:
            if not isinstance(x, sp.Symbol | sp.MatrixSymbol) or order not in range(_MOST_FACTORS):
                wanted = f"a Symbol or MatrixSymbol, and an order below {_MOST_FACTORS}"
                raise BadInput(f"{node}: a derivative needs {wanted}")
            for _ in range(int(order)):
                text = f"@diff({text}, {self.term(x)})"
                if x.is_Matrix and x.shape != (1, 1):
                    is_gradient = shape == (1, 1)
                    text += "" if is_gradient else "'"
                    shape = x.shape if is_gradient else (x.shape[0], shape[0])
        return text, shape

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
        is_place = any(index in entry.args[1:] for entry in body.atoms(MatrixElement))
        is_shadowed = any(inner[0] == index for inner in limits[:-1])
        if kind is not sp.Integral and low == 0 and is_place and not is_shadowed:
            # Counted from 1, as the lemmas about entries are.
            place = sp.Dummy(index.name)
            body, *inner_limits = (part.subs(index, place - 1) for part in (body, *limits[:-1]))
            return self._ranged(kind, body, [*inner_limits, (place, sp.S.One, high + 1)])
        if low is sp.oo or high is -sp.oo:
            raise BadInput(f"{kind.__name__}: -oo may only be a lower limit, and oo an upper one")
        start, end = self._end(low), self._end(high)
        outer, counters, name = self._bound, self._counters, self._new_name(index)
        self._counters = {x: known for x, known in counters.items() if x != index}
        if kind is not sp.Integral:
            # A reversed range runs from high + 1.
            is_natural = all(
                x is sp.oo or self._as_known(x).is_nonnegative for x in (low, high + 1)
            )
            self._counters[index] = sp.Dummy(integer=True, nonnegative=is_natural or None)
        self._bound = {**outer, index: name}
        inner = self._ranged(kind, body, limits[:-1])
        self._bound, self._counters = outer, counters
        word = {sp.Sum: "sum", sp.Product: "prod", sp.Integral: "integral"}[kind]
        plain = f"{word}({inner}, {name}, {start}, {end})"
        unknown = {x: sp.Dummy() for x in outer}  # an index need not keep to its assumptions
        count = high - low + 1
        if (
            kind is sp.Integral
            or high is sp.oo
            or low is -sp.oo
            or count.xreplace(unknown).is_nonnegative
            or (body.has(MatrixElement) and self._as_known(count).is_nonnegative)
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
            powers = [factor.as_base_exp() for factor in sp.Mul.make_args(x)]
            is_product = (
                count.is_Integer
                and count <= _MOST_FACTORS
                and all(
                    (base.is_Add or (base.is_Symbol and base not in self._bound))
                    and exponent in range(1, _MOST_FACTORS + 1)
                    for base, exponent in powers
                )
            )
            if not (count.is_Integer and count > 0 and (x == 1 or is_product)):
                raise BadInput(
                    f"the size {size} is not made of symbols and positive integers by + and *"
                )
            if x == 1:
                parts.append(str(count))
                continue
            factors = [base for base, exponent in powers for _ in range(int(exponent))]
            self._dimensions.update(base for base in factors if base.is_Symbol)
            texts = (self._axis(base) if base.is_Add else self._symbol(base) for base in factors)
            parts += ["*".join(texts)] * int(count)
        return parts[0] if len(parts) == 1 else f"[{', '.join(parts)}]"


def _facts(x: Any) -> list[str]:
    """The assumptions of a symbol, beyond its being real or an integer. None may be dropped."""
    known = x.assumptions0
    try:
        real = sp.Dummy(**{**known, "real": True})
    except ValueError:
        real = None
    if real is None or known.get("real") is False or not x.is_commutative:
        advice = COMPLEX_NUMBERS if x.is_commutative else "for a matrix, use MatrixSymbol"
        raise BadInput(f"{x} is not a real number; {advice}")
    if known.get("prime") or known.get("composite"):
        raise BadInput(f"{x}: {NUMBER_THEORY}")
    facts = [next((sign for sign in _SIGNS if getattr(real, f"is_{sign}")), "")]
    facts = [*filter(None, facts), *(p for p in _PARITIES if getattr(real, f"is_{p}"))]
    stated = dict.fromkeys([*facts, "real", *["integer"] * bool(x.is_integer)], True)
    implied = sp.Dummy(**stated).assumptions0
    for fact, value in sorted(real.assumptions0.items()):
        if implied.get(fact) != value:
            raise BadInput(f"{x}: the assumption {fact}={value} is not supported; drop it")
    return facts


def _unsupported_field(name: str) -> str | None:
    if name in _OF_NUMBER_THEORY:
        return NUMBER_THEORY
    return COMPLEX_NUMBERS if name in _OF_COMPLEX_NUMBERS else None


def _refusal(node: Any) -> str:
    if isinstance(node, sp.Float):
        decimal = sp.sstr(node, full_prec=False)
        return f'{decimal} is a Float, which is not exact; write Rational("{decimal}")'
    if field := _unsupported_field(type(node).__name__):
        return f"{node}: {field}"
    if node in (sp.nan, sp.zoo, sp.oo, -sp.oo):
        return f"{node} is not a real number; oo may only end a range, or be a side of a relation"
    if isinstance(node, sp.core.function.AppliedUndef):
        return f"{node.func} is an unknown function; put its formula or a Symbol in its place"
    return f"{type(node).__name__} is not supported; rewrite it, or use claim text"
