"""Asks z3 for a point of a semialgebraic question. Its answer is only a suggestion."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from itertools import combinations
from operator import add, eq, ge, gt, matmul, ne
from typing import Any

import numpy as np

from ...kernel.language.terms import Term, rows_of
from ...sampling.arrays import Array, to_float
from ...sampling.floats import Batch, shape_of
from ...sampling.question import Question
from ...sampling.sorts import sort_of
from ..work import spend

_UNKNOWNS = 16
_DEGREE = 24
_WORK = 1_000_000  # in z3's own units, which unlike seconds are the same on every machine


class _NotPolynomial(Exception):
    pass


def solved(question: Question, sizes: Mapping[str, int]) -> Batch | None:
    import z3

    translation = _Translation(z3, sizes)
    try:
        unknowns = {x: translation.matrix(x) for x in question.variables}
        if sum(value.size for value in unknowns.values()) > _UNKNOWNS:
            return None
        wanted = (
            translation.formula(question.hypotheses),
            z3.Not(translation.formula(question.goal)),
        )
    except _NotPolynomial:
        return None
    solver = z3.Solver(ctx=translation.context)
    spend(_WORK // 2)
    solver.set(rlimit=_WORK, ctrl_c=False)
    solver.add(*wanted, *translation.conditions)
    if solver.check() != z3.sat:
        return None
    model = solver.model()

    def read(unknown: Any) -> float:
        value = model.eval(unknown, model_completion=True)
        return to_float((value.approx(20) if z3.is_algebraic_value(value) else value).as_fraction())

    return {x: np.vectorize(read, otypes=[float])(value)[None] for x, value in unknowns.items()}


class _Translation:
    """Matrices of z3 reals. `conditions` say that the terms are defined, and fix new unknowns."""

    def __init__(self, z3: Any, sizes: Mapping[str, int]) -> None:
        self.context = z3.Context()
        self.conditions: list[Any] = []
        self._z3, self._sizes = z3, sizes
        self._done: dict[Term, Array] = {}

    def formula(self, formula: Term) -> Any:
        op, args, z3 = formula.op, formula.args, self._z3
        if op == "and":
            return z3.And(*map(self.formula, args), self.context)
        if op == "or":
            return z3.Or(*map(self.formula, args), self.context)
        if op == "invertible":
            return _determinant(self.matrix(args[0])) != 0
        if op not in ("=", "!=", "<", "<=", ">", ">="):
            raise _NotPolynomial
        left, right = map(self.matrix, args[::-1] if op in ("<", "<=") else args)
        gap = left - right
        if op in ("=", "!="):
            join, test = (z3.And, eq) if op == "=" else (z3.Or, ne)
            return join([test(entry, 0) for entry in gap.flat])
        compare, indices = gt if op in ("<", ">") else ge, range(len(gap))
        subsets = (rows for count in indices for rows in combinations(indices, count + 1))
        minors = [compare(_determinant(gap[np.ix_(rows, rows)]), 0) for rows in subsets]
        return z3.And(minors + [gap[i, j] == gap[j, i] for i, j in combinations(indices, 2)])

    def matrix(self, term: Term) -> Array:
        if term not in self._done:
            self._done[term] = self._translated(term)
        return self._done[term]

    def _filled(self, term: Term, entry: Any) -> Array:
        result = np.empty(shape_of(term, self._sizes), object)
        for i, j in np.ndindex(result.shape):
            result[i, j] = entry(i, j)
        return result

    def _constant(self, term: Term, diagonal: object) -> Array:
        real = self._z3.RealVal
        return self._filled(term, lambda i, j: real(str(diagonal if i == j else 0), self.context))

    def _unknown(self, term: Term) -> Array:
        z3, context = self._z3, self.context
        if term.op == "var" and term.data[1] == "integer":
            return self._filled(term, lambda i, j: z3.ToReal(z3.FreshInt(ctx=context)))
        return self._filled(term, lambda i, j: z3.FreshReal(ctx=context))

    def _inverse(self, term: Term) -> Array:
        inverse = self._unknown(term)
        residue = self.matrix(term) @ inverse - self._constant(term, 1)
        self.conditions += [entry == 0 for entry in residue.flat]
        return inverse

    def _root(self, term: Term, radicand: Any, degree: int) -> Array:
        root = self._unknown(term)
        self.conditions += [root[0, 0] >= 0, reduce(matmul, [root] * degree)[0, 0] == radicand]
        return root

    def _translated(self, term: Term) -> Array:
        op, args = term.op, term.args
        if op in ("num", "I", "zeros"):
            return self._constant(term, term.data if op == "num" else int(op == "I"))
        if op == "var" and term.data[1] == "dim":
            return self._constant(term, self._sizes[term.data[0]])
        if op == "var" and sort_of(term).is_matrix:
            return self._unknown(term)
        if op == "pow" and args[1].op == "num":
            return self._power(term)
        if not args or op == "if" or term.binders:
            raise _NotPolynomial
        values = [self.matrix(arg) for arg in args]
        x, y = values[0][0, 0], values[-1][0, 0]
        if op in ("add", "neg", "transpose"):
            return (
                reduce(add, values) if op == "add" else -values[0] if op == "neg" else values[0].T
            )
        if op == "mul":
            is_scaling = args[0].is_scalar or args[1].is_scalar
            return np.asarray(values[0] * values[1] if is_scaling else values[0] @ values[1])
        if op == "div":
            self.conditions.append(y != 0)
            return np.asarray(values[0] / values[1])
        if op == "inv":
            return self._inverse(args[0])
        if op == "blocks":
            return np.block(rows_of(values, term.data))
        if op == "kron":
            return np.kron(*values)
        if op in ("vec", "ones"):
            return values[0].T.reshape(-1, 1) if op == "vec" else values[0].diagonal()[:, None]
        if op == "sqrt" and values[0].size == 1:
            return self._root(term, x, 2)
        if op == "fro" or (op == "norm" and 1 in values[0].shape):
            return self._root(term, (values[0] * values[0]).sum(), 2)
        choose = self._z3.If
        scalars = {
            "trace": values[0].trace,
            "det": lambda: _determinant(values[0]),
            "abs": lambda: choose(x >= 0, x, -x),
            "min": lambda: choose(x <= y, x, y),
            "max": lambda: choose(x >= y, x, y),
            "floor": lambda: self._z3.ToReal(self._z3.ToInt(x)),
            "ceil": lambda: -self._z3.ToReal(self._z3.ToInt(-x)),
            "sign": lambda: self._z3.ToReal(choose(x > 0, 1, choose(x < 0, -1, 0))),
            "dot": lambda: (values[0] * values[-1]).sum(),
        }
        if op not in scalars:
            raise _NotPolynomial
        return self._filled(term, lambda i, j: scalars[op]())  # type: ignore[operator]

    def _power(self, term: Term) -> Array:
        base, exponent = term.args[0], term.args[1].data
        if max(abs(exponent.numerator), exponent.denominator) > _DEGREE:
            raise _NotPolynomial
        if base.op == "norm" and exponent == 2 and 1 in self.matrix(base.args[0]).shape:
            vector = self.matrix(base.args[0]).reshape(1, -1)
            return vector @ vector.T
        value = self._inverse(base) if exponent < 0 else self.matrix(base)
        if exponent.denominator > 1:
            value = self._root(term, value[0, 0], exponent.denominator)
        return reduce(matmul, [value] * abs(exponent.numerator), self._constant(term, 1))


def _determinant(matrix: Array) -> Any:
    if len(matrix) > 4:
        raise _NotPolynomial
    if len(matrix) == 1:
        return matrix[0, 0]
    minors = (_determinant(np.delete(matrix[1:], j, axis=1)) for j in range(len(matrix)))
    return sum((-1) ** j * matrix[0, j] * minor for j, minor in enumerate(minors))
