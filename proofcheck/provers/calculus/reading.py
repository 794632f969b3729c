"""Reads a gradient or a Jacobian off a term that is linear in a direction h."""

from __future__ import annotations

from functools import partial

from ...kernel.errors import Undecided
from ...kernel.language.binding import apply, bind, fresh
from ...kernel.language.derived import dot
from ...kernel.language.entries import entry
from ...kernel.language.shapes import Shape
from ...kernel.language.terms import (
    ONE,
    ZERO,
    Term,
    block,
    gap,
    identity,
    make,
    rows_of,
    subterms,
    zeros,
)
from ...printing import is_guard
from ..proof import Proof
from ..sums.applying import applied, innermost_index
from .equations import SUMS_OF_UNITS, are_equal, by_branches, meet_guard, unfolded
from .gathering import gathered
from .products import Product, times, total, traced, transposed


class NotLinear(Undecided):
    """The direction stands where it cannot be moved out."""


class Reader:
    """`read(L, term, R)` is a G with L*term*R = G*h for a Jacobian, and otherwise with
    trace(L*term*R) = dot(G, h). The two sides differ by the sum of `errors`, each of which
    is plainly zero in the proof. Without a proof, it only finds G."""

    def __init__(self, proof: Proof | None, h: Term, is_jacobian: bool) -> None:
        self._proof, self._h, self._is_jacobian = proof, h, is_jacobian
        self._errors: list[Term] = []

    def derivative(self, slope: Term, equal: Term | None = None) -> Term:
        """`equal` is read in place of the slope, once the two are shown equal."""
        return self._rewritten(identity(slope.shape[0]), slope, ONE, equal or slope)

    def shows(self, equation: Term) -> bool:
        """The equation between what has been read and the change that its G gives."""
        assert self._proof
        return self._proof.algebra(equation, make("add", zeros(gap(equation).shape), *self._errors))

    def _in(self, proof: Proof | None) -> Reader:
        return Reader(proof, self._h, self._is_jacobian)

    def _around(self, left: Term, term: Term, right: Term) -> Term:
        whole = left * term * right
        return whole if self._is_jacobian or whole.is_scalar else make("trace", whole)

    def _change(self, value: Term) -> Term:
        return value * self._h if self._is_jacobian else dot(value, self._h)

    def _shape(self, left: Term) -> Shape:
        return (left.shape[0], self._h.shape[0]) if self._is_jacobian else self._h.shape

    def _link(self, equation: Term, is_shown: bool) -> None:
        if not is_shown:
            raise Undecided("a move of the direction was not proved")
        self._errors.append(gap(equation))

    def read(self, left: Term, term: Term, right: Term) -> Term:
        if right.is_scalar or not self._is_jacobian:
            left, right = times(right, left), identity(term.shape[1])
        op, args, h = term.op, term.args, self._h
        if term is h:
            return left if self._is_jacobian else transposed(left)
        if op == "if":
            return self._of_choice(left, term, right)
        if h not in term.free:
            return self._rewritten(left, term, right, zeros(term.shape))
        if op == "add":
            return total([self.read(left, arg, right) for arg in args], self._shape(left))
        if op == "neg":
            return self.read(-left, args[0], right)
        if op == "div":
            return self.read(times(left / args[1]), args[0], right)
        if op == "entry":
            return self.read(left, entry(*args), right)
        if op in SUMS_OF_UNITS and (meaning := unfolded(self._proof, term)):
            self._errors.append(self._around(left, term - meaning, right))
            return self.read(left, meaning, right)
        readers = {
            "mul": self._of_product, "transpose": self._of_transpose, "trace": self._of_trace,
            "blocks": self._of_blocks, "sum": self._of_sum,
        }  # fmt: skip
        if op not in readers:
            raise NotLinear(f"the direction stands in `{op}`")
        return readers[op](left, term, right)

    def _rewritten(self, left: Term, term: Term, right: Term, other: Term) -> Term:
        if self._proof and term is not other:
            if not are_equal(self._proof, make("=", term, other)):
                raise Undecided("a part of the differential was not rewritten")
            self._errors.append(self._around(left, term - other, right))
        if self._h in other.free or other.op == "if":
            return self.read(left, other, right)
        return zeros(self._shape(left))

    def _of_product(self, left: Term, term: Term, right: Term) -> Term:
        u, v = term.args
        moving, fixed = (u, v) if self._h in u.free else (v, u)
        if self._h in fixed.free:
            raise NotLinear("the direction stands in two factors")
        if fixed.is_scalar:
            return self.read(times(left, fixed), moving, right)
        if moving.is_scalar:
            weight = times(left, fixed, right) if self._is_jacobian else traced(left, fixed)
            return self.read(weight, moving, ONE)
        if moving is u:
            return self.read(left, u, times(v, right))
        return self.read(times(left, u), v, right)

    def _of_transpose(self, left: Term, term: Term, right: Term) -> Term:
        (u,) = term.args
        if not self._is_jacobian:
            return self.read(transposed(left), u, identity(u.shape[1]))
        if u.shape[1] == 1:
            return self.read(times(left, transposed(right)), u, ONE)
        turned = make("add", *map(transposed, u.args)) if u.op == "add" else transposed(u)
        if turned is term and u.op == "diag":
            return self._rewritten(left, term, right, u)
        if turned is term:
            raise NotLinear("the direction stands in a transposed matrix")
        return self.read(left, turned, right)

    def _of_trace(self, left: Term, term: Term, right: Term) -> Term:
        (u,) = term.args
        size = identity(u.shape[0])
        if not self._is_jacobian:
            return self.read(times(left, size), u, size)
        scalar = Reader(self._proof, self._h, is_jacobian=False)
        gradient = scalar.read(size, u, size)
        self._errors += [left * error for error in scalar._errors]
        return times(left, transposed(gradient))

    def _of_blocks(self, left: Term, term: Term, right: Term) -> Term:
        cells = rows_of(term.args, term.data)
        heights, widths = [row[0].shape[0] for row in cells], [c.shape[1] for c in cells[0]]
        across, down = (identity(axis) for axis in term.shape)
        parts = [
            self.read(
                times(left, block(across, [1], 0, heights, i)),
                cell,
                times(block(down, widths, j, [1], 0), right),
            )
            for i, row in enumerate(cells)
            for j, cell in enumerate(row)
        ]
        return total(parts, self._shape(left))

    def _of_sum(self, left: Term, term: Term, right: Term) -> Term:
        function, low, high = term.args
        k, proof = fresh("integer"), self._proof
        each = self._in(None).read(left, apply(function, k), right)
        whole = make("sum", bind([k], each), low, high)

        def at_index(inner: Proof, equation: Term) -> bool:
            reader, summand = self._in(inner), apply(function, innermost_index(inner))
            if not inner.define(equation):
                return False
            reader.read(left, summand, right)
            return reader.shows(equation)

        if proof:
            values = {"A": left, "X": function, "Y": whole.args[0], "H": self._h}
            name = "sums_of_products" if self._is_jacobian else "sums_of_inner_products"
            values |= {"m": low, "n": high} | ({"B": right} if self._is_jacobian else {})
            equation = make("=", self._around(left, term, right), self._change(whole))
            self._link(equation, applied(proof, name, at_index, **values))
        short = gathered(proof, each, k, low, high)
        self._errors.append(self._change(whole - short))
        return short

    def _of_choice(self, left: Term, term: Term, right: Term) -> Term:
        if is_guard(term) and self._proof and meet_guard(self._proof, term):
            if self._proof.define(term) and self._proof.step(
                "unfold", make("=", term, term.args[1]), term=term
            ):
                self._errors.append(self._around(left, term - term.args[1], right))
                return self.read(left, term.args[1], right)
        value = self._guessed(left, term, right)
        if self._proof:
            equation = make("=", self._around(left, term, right), self._change(value))
            self._link(equation, by_branches(self._proof, equation, self._in_a_case))
        return value

    def _guessed(self, left: Term, choice: Term, right: Term) -> Term:
        condition, first, second = choice.args
        read = partial(self._in(None).read, left, right=right)
        if is_guard(choice):
            return read(first)
        if self._is_kink(choice):
            value = read(second)
            lengths = [t for t in subterms(value) if t.op == "div" and _divides_by(t, condition)]
            return make("if", condition, zeros(value.shape), value) if lengths else value
        values = read(first), read(second)
        if condition.op in ("<", ">") and ZERO in condition.args:
            # max(u, 0) as a factor already vanishes where the other branch is taken.
            extreme = make("max" if condition.op == ">" else "min", *condition.args)
            if Product(left).powers.get(extreme, 0) > 0:
                return values[condition.args[0] is ZERO]
        if values[0] is values[1]:
            return values[0]
        if {*values} & {zeros(values[0].shape)} and not values[0].is_scalar:
            weights = [ZERO if value.op == "zeros" else ONE for value in values]
            return times(make("if", condition, *weights), values[weights[0] is ZERO])
        return make("if", condition, *values)

    def _is_kink(self, choice: Term) -> bool:
        condition, at_tie, _ = choice.args
        is_tie = condition.op == "=" and condition.args[1] is zeros(condition.args[1].shape)
        return is_tie and (is_guard(at_tie) or at_tie.op in ("abs", "norm", "fro", "min", "max"))

    def _in_a_case(self, proof: Proof, equation: Term) -> bool:
        """The equation is that of `_of_choice`, with a branch in place of the choice."""
        around, change = equation.args
        if proof.algebra(equation):
            return True
        reader = self._in(proof)
        try:
            value = reader.derivative(around)
        except NotLinear:
            return are_equal(proof, equation)
        rest = make("=", self._change(value), change)
        reader._link(rest, are_equal(proof, rest))
        return reader.shows(equation)


def _divides_by(quotient: Term, tie: Term) -> bool:
    powers = Product(quotient).powers
    return any(n < 0 and x.args == tie.args[:1] for x, n in powers.items())
