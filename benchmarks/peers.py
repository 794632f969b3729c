"""What z3 and SymPy make of a claim: `proved`, `refuted` or None.

Both get matrices entry by entry. Without matrix variables, one dimension for each vector settles
every dimension, since the vectors span no more; otherwise small dimensions can only refute.
z3 gets each root as a new variable, and has no exp, log or sum. Neither gets sequences,
recurrences, quantifiers or eigenvalues.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import reduce
from typing import Any

import sympy
import z3

from proofcheck.kernel.language.domains import necessary
from proofcheck.kernel.language.statement import Statement
from proofcheck.kernel.language.terms import Term, conjuncts, subterms

RELATIONS = {"=": "==", "!=": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
FUNCTIONS = {
    "add": sympy.Add,
    "neg": operator.neg,
    "div": operator.truediv,
    "pow": operator.pow,
    "sqrt": sympy.sqrt,
    "exp": sympy.exp,
    "log": sympy.log,
    "abs": sympy.Abs,
    "norm": sympy.Abs,
    "min": sympy.Min,
    "max": sympy.Max,
    "floor": sympy.floor,
    "factorial": sympy.factorial,
    "pi": lambda: sympy.pi,
    "oo": lambda: sympy.oo,
    "and": sympy.And,
    "if": lambda test, then, otherwise: sympy.Piecewise((then, test), (otherwise, True)),
}
MATRIX_FUNCTIONS = {
    "add": lambda *terms: reduce(operator.add, terms),
    "neg": operator.neg,
    "div": operator.truediv,
    "transpose": sympy.transpose,
    "trace": sympy.trace,
    "det": sympy.det,
    "inv": lambda matrix: matrix.inv(),
}
COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Inexpressible(Exception):
    pass


def translated(term: Term, size: int) -> Any:
    """As a SymPy expression, with every dimension equal to `size`."""
    op = term.op
    if op == "num":
        return sympy.Rational(term.data)
    if op in ("var", "I", "zeros"):
        return _leaf(term, size)
    if op in ("sum", "prod"):
        index, body, low, high = (translated(t, size) for t in (*term.args[0].args, *term.args[1:]))
        return (sympy.Sum if op == "sum" else sympy.Product)(body, (index, low, high))
    args = [translated(arg, size) for arg in term.args]
    has_matrices = any(isinstance(arg, sympy.MatrixBase) for arg in args)
    if op in RELATIONS and not has_matrices:
        return sympy.Rel(*args, RELATIONS[op])
    if op == "=":
        return sympy.And(*(sympy.Eq(entry, 0) for entry in args[0] - args[1]))
    if op == "norm" and has_matrices and 1 in term.args[0].shape:
        return sympy.sqrt(sum(entry**2 for entry in args[0]))
    function = operator.mul if op == "mul" else (FUNCTIONS, MATRIX_FUNCTIONS)[has_matrices].get(op)
    if function is None:
        raise Inexpressible(op)
    value = function(*args)
    return value[0, 0] if term.is_scalar and isinstance(value, sympy.MatrixBase) else value


def _leaf(term: Term, size: int) -> Any:
    if not all(isinstance(axis, int | str) for axis in term.shape):
        raise Inexpressible("a partition")
    rows, columns = (size if isinstance(axis, str) else axis for axis in term.shape)
    if term.op != "var":
        return sympy.eye(rows) if term.op == "I" else sympy.zeros(rows, columns)
    name, sort = term.data
    if sort == "dim":
        return sympy.Integer(size)
    if term.is_scalar:
        return sympy.Symbol(name, **{"integer" if sort == "integer" else "real": True})

    def entry(*place: int) -> Any:
        return sympy.Symbol(f"{name}{sorted(place) if sort == 'symmetric' else place}", real=True)

    return sympy.Matrix(rows, columns, entry)


def _with_domains(formulas: list[Term], size: int) -> list[Any]:
    """Being defined is part of a formula. A condition under a binder or an `if` is left out."""
    parts = [part for formula in formulas for part in conjuncts(formula)]
    terms = [term for part in parts for term in subterms(part)]
    guarded = {x for t in terms if t.op in ("if", "lambda") for x in subterms(t)}
    domains = [c for t in terms if t not in guarded for c in necessary(t)]
    domains = [c.args[0] if c.op == "invertible" else c for c in domains]
    values = [translated(formula, size) for formula in (*domains, *parts)]
    values = [x.det() if isinstance(x, sympy.MatrixBase) else x for x in values]
    return [sympy.Ne(x, 0) if isinstance(x, sympy.Expr) else x for x in values]


def _sizes(statement: Statement) -> Iterator[tuple[int, bool]]:
    """Dimensions to try, and whether a proof there is one for all dimensions."""
    formulas = (*statement.hypotheses, *statement.conclusions)
    leaves = dict.fromkeys(t for f in formulas for t in subterms(f) if not t.args)
    wide = [t for t in leaves if any(isinstance(axis, str) for axis in t.shape)]
    has_dims = any(t.op == "var" and t.data[1] == "dim" for t in leaves)
    is_complete = not has_dims and all(1 in t.shape for t in wide)
    last = max(1, len(wide)) if is_complete else 2
    yield from ((size, is_complete and size == last) for size in sorted({1, last}))


def _verdict(statement: Statement, decide: Callable[[list[Any], Any], bool | None]) -> str | None:
    for size, is_complete in _sizes(statement):
        with suppress(Inexpressible):
            hypotheses = _with_domains(statement.hypotheses, size)
            is_true = decide(hypotheses, sympy.And(*_with_domains(statement.conclusions, size)))
            if is_true is False or (is_true and is_complete):
                return "proved" if is_true else "refuted"
    return None


def by_z3(statement: Statement) -> str | None:
    return _verdict(statement, _z3_decides)


def by_sympy(statement: Statement) -> str | None:
    return _verdict(statement, _sympy_decides)


def _z3_decides(hypotheses: list[Any], goal: Any) -> bool | None:
    solver, done = z3.Solver(), {}

    def converted(x: Any) -> Any:
        if x not in done:
            done[x] = new(x)
        return done[x]

    def new(x: Any) -> Any:
        if x.is_Rational:
            return z3.RealVal(str(x))
        if x.is_Symbol:
            return z3.ToReal(z3.Int(x.name)) if x.is_integer else z3.Real(x.name)
        if x.is_Pow and x.exp.is_Rational:
            return power(x.base, x.exp)
        if isinstance(x, sympy.Piecewise):
            *pieces, (last, _) = ([*map(converted, piece)] for piece in x.args)
            return reduce(lambda rest, piece: z3.If(piece[1], piece[0], rest), pieces[::-1], last)
        if x.is_Relational:
            return COMPARISONS[x.rel_op](*map(converted, x.args))
        if type(x) not in Z3_FUNCTIONS:
            raise Inexpressible(type(x).__name__)
        return Z3_FUNCTIONS[type(x)](*map(converted, x.args))

    def power(base: Any, exponent: Any) -> Any:
        if exponent.p == 1:
            root, radicand = z3.FreshReal(), converted(base)
            is_root = z3.And(root >= 0, z3.Product([root] * exponent.q) == radicand)
            solver.add(z3.Implies(radicand >= 0, is_root))
            return root
        root = sympy.Pow(base, sympy.Rational(1, exponent.q), evaluate=False)
        value = z3.Product([converted(root if exponent.q > 1 else base)] * abs(exponent.p))
        return value if exponent > 0 else 1 / value

    solver.add(*map(converted, hypotheses), z3.Not(converted(goal)))
    answer = solver.check()
    return None if answer == z3.unknown else bool(answer == z3.unsat)


Z3_FUNCTIONS: dict[type, Callable[..., Any]] = {
    sympy.Add: z3.Sum,
    sympy.Mul: z3.Product,
    sympy.Pow: operator.pow,
    sympy.And: z3.And,
    sympy.Or: z3.Or,
    sympy.Abs: z3.Abs,
    sympy.floor: lambda x: z3.ToReal(z3.ToInt(x)),
    sympy.Min: lambda *args: reduce(lambda x, y: z3.If(x <= y, x, y), args),
    sympy.Max: lambda *args: reduce(lambda x, y: z3.If(x >= y, x, y), args),
    type(sympy.true): lambda: z3.BoolVal(True),
    type(sympy.false): lambda: z3.BoolVal(False),
}


def _sympy_decides(hypotheses: list[Any], goal: Any) -> bool | None:
    answers = []
    for part in sympy.And.make_args(goal):
        for method in (_by_assumptions, _by_solving, _by_asking):
            answer = None
            with suppress(Exception):  # SymPy gives up with errors of many kinds
                answer = method(hypotheses, part)
            if answer is not None:
                break
        if answer is False:
            return False
        answers.append(answer)
    return all(answers) or None


def _by_assumptions(hypotheses: list[Any], goal: Any) -> bool | None:
    """Each bound on a symbol becomes a new symbol with a sign, which SymPy can reason with."""
    values: dict[Any, Any] = {}
    for order in (h for h in hypotheses if hasattr(h, "gts")):
        sign = "positive" if order.rel_op in ("<", ">") else "nonnegative"
        for symbol, bound, side in ((order.gts, order.lts, 1), (order.lts, order.gts, -1)):
            if symbol.is_Symbol and symbol not in values and not bound.has(symbol):
                slack = sympy.Dummy(integer=(symbol - bound).is_integer or None, **{sign: True})
                values[symbol] = bound + side * slack
                break
    if not goal.is_Relational:
        return bool(goal)
    gap = (goal.lhs - goal.rhs).subs(list(values.items())[::-1]).subs(list(values.items())).doit()
    for rewritten in (sympy.together, sympy.factor, sympy.expand, sympy.simplify):
        if (answer := goal.func(rewritten(gap), 0)) in (sympy.true, sympy.false):
            return bool(answer)
    return None


def _by_solving(hypotheses: list[Any], goal: Any) -> bool | None:
    related = [h for h in hypotheses if h.free_symbols & goal.free_symbols]
    (symbol,) = sympy.And(goal, *related).free_symbols
    failing = sympy.S.Integers if symbol.is_integer else sympy.S.Reals
    for formula in (*related, sympy.Not(goal)):
        failing &= sympy.solveset(formula, symbol, sympy.S.Reals)
    return failing.is_empty


def _by_asking(hypotheses: list[Any], goal: Any) -> bool | None:
    return sympy.ask(goal, sympy.And(*hypotheses))
