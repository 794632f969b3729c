"""The standard facts about the norms, inner products and determinants in a goal."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import combinations, permutations, product

from ...kernel.language.binding import substitute
from ...kernel.language.shapes import fits, is_square
from ...kernel.language.terms import ONE, ZERO, Term, identity, make, number, subterms
from ..identities.free_algebra import product_of
from ..proof import Proof
from .inner_products import add_cauchy_schwarz, add_determinants, add_reductions
from .ledger import Ledger
from .products import Fact, follows_from_premises
from .ranges import lower_bounds

_SUBJECTS = 36


def norm(term: Term) -> Term:
    return make("norm", term)


def transposed(term: Term) -> Term:
    return term.args[0] if term.op == "transpose" else make("transpose", term)


class Facts(Ledger):
    """`splits` are comparisons under either answer to which more would be known."""

    def __init__(
        self, proof: Proof, goal: Term, extra: Sequence[Fact] = (), opens_norms: bool = True
    ) -> None:
        super().__init__(proof, goal, extra)
        self._subjects: dict[int, Term] = {}
        self._moduli: set[Term] = set()
        self.splits: list[Term] = []
        stated = [term.args[0] for term in self.terms if term.op == "norm" and opens_norms]
        stated += self._written_out(stated)
        for subject in stated:
            self._visit(subject)
        for term in self.terms:
            if term.op == "abs":
                self._modulus(term.args[0])
            elif term.op in ("min", "max"):
                self.textbook(f"{term.op}_bounds", x=term.args[0], y=term.args[1])
            elif term.op == "sqrt" and term.is_scalar:
                self._root(term)
            elif stated and term.op == "mul" and term.is_scalar and not term.args[0].is_scalar:
                self._visit(term)
        self._relate(stated)
        add_cauchy_schwarz(self)
        add_determinants(self)
        add_reductions(self, goal)

    def _link(self, left: Term, right: Term) -> None:
        """The norms of two terms that the known equations make equal."""
        equation = make("=", norm(left), norm(right))
        if self.key(left) != self.key(right):
            equate, step = self.algebra.equate, self.proof.step
            self.add(equation, lambda: equate(left, right) and step("congruence", equation))

    def _written_out(self, subjects: list[Term]) -> list[Term]:
        """The subjects with what a premise such as y = x - H*x says in place of y."""
        equations = [p.args for p in self.proof.premises() if p.op == "="]
        values = {
            x: y for x, y in equations if x.op == "var" and x not in y.free and not x.is_scalar
        }
        pairs = [(x, substitute(x, values, {})) for x in subjects if x.free & values.keys()]
        for old, new in pairs:
            self._link(old, new)
        return [new for _, new in pairs]

    def _modulus(self, x: Term) -> None:
        if x in self._moduli:
            return
        self._moduli.add(x)
        modulus = make("abs", x)
        for value in (x, -x):
            if follows_from_premises(self.proof, make(">=", value, ZERO)):
                return self.textbook("equal_squares", x=modulus, y=value)
        self.textbook("abs_squared", x=x)
        self._bounded_by(x, modulus)
        if modulus in self.terms:
            self.splits.append(make(">=", x, ZERO))

    def _root(self, root: Term) -> None:
        self.textbook("square_root", X=root.args[0])
        for x in (t.args[0] for t in subterms(root) if t.op == "pow"):
            if self.key(x * x) == self.key(root.args[0]):
                self._bounded_by(x, root)

    def _bounded_by(self, x: Term, modulus: Term) -> None:
        def justify(formula: Term) -> bool:
            squares = make("<=", x ** number(2), modulus ** number(2))
            return self.algebra.conclude(squares, ZERO) and self.proof.textbook(
                "ordered_by_squares", formula, x=x, y=modulus
            )

        for formula in (make("<=", -modulus, x), make("<=", x, modulus)):
            self.add(formula, partial(justify, formula))

    def _visit(self, x: Term) -> None:
        if self.key(x) in self._subjects or len(self._subjects) >= _SUBJECTS:
            return
        self._subjects[self.key(x)] = x
        if 1 in x.shape:
            self.textbook("vector_norm" if x.shape[1] == 1 else "row_norm", v=x)
        if x.is_scalar:
            self._bounded_by(x, norm(x))
            if make("abs", x) in self.terms:
                self.textbook("equal_squares", x=make("abs", x), y=norm(x))
        elif is_square(x.shape):
            self._by_order(x)
        if 1 not in x.shape and any(term.op == "trace" for term in self.terms):
            self.textbook("norm_and_trace", X=x)
            if self.proof.scope.signs.nonnegative(x):
                self.textbook("semidefinite_norm_and_trace", X=x)
        self._take_apart(x)

    def _take_apart(self, x: Term) -> None:
        op, args = x.op, x.args
        if op == "I":
            self.textbook("norm_identity", n=x.shape[0])
        elif op == "add":
            self._sum(make("add", *args[:-1]), args[-1])
        elif op in ("neg", "div"):
            self._scaled(-ONE if op == "neg" else ONE / args[1], args[0])
        elif op == "transpose":
            self.textbook("norm_transpose", X=args[0])
            self._visit(args[0])
        elif op == "mul":
            self._product(*args)
        elif op == "pow" and args[1].op == "num" and args[1].data in range(2, 9):
            self._product(product_of([args[0]] * int(args[1].data - 1)), args[0])
        elif op == "inv" and not x.is_scalar:
            self._inverse(x)

    def _sum(self, x: Term, y: Term) -> None:
        self.textbook("norm_sum", X=x, Y=y)
        self._visit(x)
        self._visit(y)

    def _scaled(self, c: Term, x: Term) -> None:
        self.textbook("norm_scaled", c=c, X=x)
        self._modulus(c)
        self._visit(x)

    def _product(self, x: Term, y: Term) -> None:
        if x.is_scalar or y.is_scalar:
            return self._scaled(x, y) if x.is_scalar else self._scaled(y, x)
        self.textbook("norm_outer" if x.shape[1] == 1 else "norm_product", X=x, Y=y)
        self._visit(x)
        self._visit(y)

    def _inverse(self, inverse: Term) -> None:
        x = inverse.args[0]
        for bound in lower_bounds(self.proof, x):
            if follows_from_premises(self.proof, make(">", bound, ZERO)):
                self.textbook("norm_inverse", X=x, c=bound)
        unit = identity(x.shape[0])
        if norm(x) in self.terms:
            self._link(x * inverse, unit)
            self._product(x, inverse)
            self._visit(unit)
        for base, change in perturbations(self.proof, x):
            start = base if base is unit else make("inv", base)
            relative = change if base is unit else start * change
            self._link(inverse, start - relative * inverse)
            self._visit(start - relative * inverse)

    def _by_order(self, x: Term) -> None:
        """From low*I <= x <= high*I, the norm is at most the greater of high and -low."""
        proof, unit = self.proof, identity(x.shape[0])
        lows = lower_bounds(proof, x)
        for low, minus_high in product(lows, lower_bounds(proof, -x) if lows else ()):
            balance = make(">=", -minus_high, -low)
            for c, order in ((-minus_high, balance), (-low, make("<=", *balance.args))):
                if follows_from_premises(proof, order):
                    for side, bound in ((x, low), (-x, minus_high)):
                        follows_from_premises(proof, make(">=", c + bound, ZERO))
                        form = (side - bound * unit) + (c + bound) * unit
                        proof.algebra(make(">=", side, -c * unit), form)
                    if proof.textbook("order_bounds_norm", X=x, c=c):
                        self.add(make("<=", norm(x), c))
                    break
            else:
                self.splits.append(balance)

    def _relate(self, stated: list[Term]) -> None:
        """Facts between subjects of which neither is written as a part of the other."""
        stated = list(dict.fromkeys(stated))
        for x in stated:
            inverses = [t for t in subterms(x) if t.op == "inv" and fits(t.shape, x.shape)]
            for p, q in permutations(inverses, 2):
                if self.key(x) == self.key(p - q):
                    self._link(x, p * (q.args[0] - p.args[0]) * q)
                    self._product(p * (q.args[0] - p.args[0]), q)
        for z, y in permutations(stated, 2):
            self._factor(z, y)
        for x, y in combinations(stated, 2):
            for a, b in product((x, -x), (y, -y)) if fits(x.shape, y.shape) else ():
                for z in stated:
                    if self.are_equal(z, a + b):
                        self._link(z, a + b)
                        for p, q in ((a, b), (a + b, -a), (a + b, -b)):
                            self.textbook("norm_sum", X=p, Y=q)
                        for side in (x, y):
                            self._scaled(-ONE, side)
        subjects = [x for x in self._subjects.values() if not x.is_scalar]
        for x in subjects:
            if self.key(-x) in self._subjects:
                self._scaled(-ONE, x)
        has_equations = any(p.op == "=" and not p.args[0].is_scalar for p in self.proof.premises())
        for x in (x for x in subjects if 1 not in x.shape):
            for side in (x, transposed(x)):
                self._gram(side, subjects, has_equations)

    def _factor(self, z: Term, y: Term) -> None:
        """z = M*y, however z is written."""
        grids = [self.algebra.ring.elements(term) for term in (z, y)]
        whole, part = (g[0][0] if len(g) == len(g[0]) == 1 else None for g in grids)
        if not whole or not part or z.shape[1] != y.shape[1] or z.is_scalar:
            return
        end = max(part, key=len)
        left = {w[: -len(end)]: c for w, c in whole.items() if end and w[-len(end) :] == end}
        if left and part[end].value is not None:
            left = {word: c / part[end] for word, c in left.items()}
            matrix = self.algebra.ring.term(left, (z.shape[0], y.shape[0]))
            if self.are_equal(z, matrix * y):
                self._link(z, matrix * y)
                self._product(matrix, y)

    def _gram(self, x: Term, subjects: list[Term], has_equations: bool) -> None:
        gram, unit = transposed(x) * x, identity(x.shape[1])
        for y in (*subjects, unit):
            if self.are_equal(gram, y):
                self.textbook("norm_gram", X=x)
                self.textbook("norm_transpose", X=x)
                self._link(gram, y)
                self._visit(y)
            for other in (y, transposed(y)) if has_equations and x.op != "var" else ():
                if self.key(other) != self.key(x) and self.are_equal(
                    gram, transposed(other) * other
                ):
                    for p, q in ((x, other), (other, x)):
                        self.add(make("<=", norm(p), norm(q)), partial(self._same_gram, p, q))
                        self.textbook("norm_transpose", X=p)

    def _same_gram(self, x: Term, y: Term) -> bool:
        order = make("<=", transposed(x) * x, transposed(y) * y)
        return self.algebra.conclude(order) and self.proof.textbook("norm_monotone", X=x, Y=y)


def perturbations(proof: Proof, matrix: Term) -> list[tuple[Term, Term]]:
    """Ways to write a sum as an invertible summand plus the rest."""
    parts = matrix.args if matrix.op == "add" else ()
    return [
        (part, make("add", *parts[:index], *parts[index + 1 :]))
        for index, part in enumerate(parts)
        if proof.holds(make("invertible", part))
    ]
