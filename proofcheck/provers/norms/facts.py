"""The standard facts about the norms, inner products and determinants in a goal."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations, permutations, product

from ...kernel.binding import substitute
from ...kernel.rules.lemmas import textbook_fact
from ...kernel.shapes import Axis, fits, is_square
from ...kernel.terms import ONE, ZERO, Term, conjuncts, gap, identity, make, number, subterms, zeros
from ..algebra.identities import algebra_of
from ..algebra.ring import product_of
from ..proof import Effort, Proof, instantiated
from .products import Fact, follows_from_premises, scalar_premises
from .ranges import lower_bounds

_SUBJECTS = 36


def norm(term: Term) -> Term:
    return make("norm", term)


def transposed(term: Term) -> Term:
    return term.args[0] if term.op == "transpose" else make("transpose", term)


class Facts:
    """`splits` are comparisons under either answer to which more would be known."""

    def __init__(
        self, proof: Proof, goal: Term, extra: Sequence[Fact] = (), opens_norms: bool = True
    ) -> None:
        self._proof, self._algebra = proof, algebra_of(proof)
        self._key = proof.scope.normal.key
        self._found = {fact.formula: fact for fact in (*scalar_premises(proof), *extra)}
        self._subjects: dict[int, Term] = {}
        self._moduli: set[Term] = set()
        self.splits: list[Term] = []
        self._terms = list(subterms(make("and", goal, *self._found)))
        stated = [term.args[0] for term in self._terms if term.op == "norm" and opens_norms]
        stated += self._written_out(stated)
        for subject in stated:
            self._visit(subject)
        for term in self._terms:
            if term.op == "abs":
                self._modulus(term.args[0])
            elif term.op in ("min", "max"):
                self._textbook(f"{term.op}_bounds", x=term.args[0], y=term.args[1])
            elif term.op == "sqrt" and term.is_scalar:
                self._root(term)
            elif stated and term.op == "mul" and term.is_scalar and not term.args[0].is_scalar:
                self._visit(term)
        self._relate(stated)
        self._cauchy_schwarz()
        self._determinants()
        self._reduce_closed_words(goal)

    def all(self) -> list[Fact]:
        return list(self._found.values())

    def _add(self, formula: Term, justify: Callable[[], bool] = lambda: True) -> None:
        self._found.setdefault(formula, Fact(formula, justify))

    def _textbook(self, name: str, **values: Term | Axis) -> None:
        for formula in conjuncts(instantiated(textbook_fact(name), values)[2]):
            self._add(formula, partial(self._proof.textbook, name, formula, **values))

    def _link(self, left: Term, right: Term) -> None:
        """The norms of two terms that the known equations make equal."""
        equation = make("=", norm(left), norm(right))
        if self._key(left) != self._key(right):
            equate, step = self._algebra.equate, self._proof.step
            self._add(equation, lambda: equate(left, right) and step("congruence", equation))

    def _written_out(self, subjects: list[Term]) -> list[Term]:
        """The subjects with what a premise such as y = x - H*x says in place of y."""
        equations = [p.args for p in self._proof.premises() if p.op == "="]
        values = {
            x: y for x, y in equations if x.op == "var" and x not in y.free and not x.is_scalar
        }
        pairs = [(x, substitute(x, values, {})) for x in subjects if x.free & values.keys()]
        for old, new in pairs:
            self._link(old, new)
        return [new for _, new in pairs]

    def _are_equal(self, left: Term, right: Term) -> bool:
        return fits(left.shape, right.shape) and not any(
            cell for row in self._algebra.reduced_grid(left - right) for cell in row
        )

    def _modulus(self, x: Term) -> None:
        if x in self._moduli:
            return
        self._moduli.add(x)
        modulus = make("abs", x)
        for value in (x, -x):
            if follows_from_premises(self._proof, make(">=", value, ZERO)):
                return self._textbook("equal_squares", x=modulus, y=value)
        self._textbook("abs_squared", x=x)
        self._bounded_by(x, modulus)
        if modulus in self._terms:
            self.splits.append(make(">=", x, ZERO))

    def _root(self, root: Term) -> None:
        self._textbook("square_root", X=root.args[0])
        for x in (t.args[0] for t in subterms(root) if t.op == "pow"):
            if self._key(x * x) == self._key(root.args[0]):
                self._bounded_by(x, root)

    def _bounded_by(self, x: Term, modulus: Term) -> None:
        def justify(formula: Term) -> bool:
            squares = make("<=", x ** number(2), modulus ** number(2))
            return self._algebra.conclude(squares, ZERO) and self._proof.textbook(
                "ordered_by_squares", formula, x=x, y=modulus
            )

        for formula in (make("<=", -modulus, x), make("<=", x, modulus)):
            self._add(formula, partial(justify, formula))

    def _visit(self, x: Term) -> None:
        if self._key(x) in self._subjects or len(self._subjects) >= _SUBJECTS:
            return
        self._subjects[self._key(x)] = x
        if 1 in x.shape:
            self._textbook("vector_norm" if x.shape[1] == 1 else "row_norm", v=x)
        if x.is_scalar:
            self._bounded_by(x, norm(x))
            if make("abs", x) in self._terms:
                self._textbook("equal_squares", x=make("abs", x), y=norm(x))
        elif is_square(x.shape):
            self._by_order(x)
        if 1 not in x.shape and any(term.op == "trace" for term in self._terms):
            self._textbook("norm_and_trace", X=x)
            if self._proof.scope.signs.nonnegative(x):
                self._textbook("semidefinite_norm_and_trace", X=x)
        self._take_apart(x)

    def _take_apart(self, x: Term) -> None:
        op, args = x.op, x.args
        if op == "I":
            self._textbook("norm_identity", n=x.shape[0])
        elif op == "add":
            self._sum(make("add", *args[:-1]), args[-1])
        elif op in ("neg", "div"):
            self._scaled(-ONE if op == "neg" else ONE / args[1], args[0])
        elif op == "transpose":
            self._textbook("norm_transpose", X=args[0])
            self._visit(args[0])
        elif op == "mul":
            self._product(*args)
        elif op == "pow" and args[1].op == "num" and args[1].data in range(2, 9):
            self._product(product_of([args[0]] * int(args[1].data - 1)), args[0])
        elif op == "inv" and not x.is_scalar:
            self._inverse(x)

    def _sum(self, x: Term, y: Term) -> None:
        self._textbook("norm_sum", X=x, Y=y)
        self._visit(x)
        self._visit(y)

    def _scaled(self, c: Term, x: Term) -> None:
        self._textbook("norm_scaled", c=c, X=x)
        self._modulus(c)
        self._visit(x)

    def _product(self, x: Term, y: Term) -> None:
        if x.is_scalar or y.is_scalar:
            return self._scaled(x, y) if x.is_scalar else self._scaled(y, x)
        self._textbook("norm_outer" if x.shape[1] == 1 else "norm_product", X=x, Y=y)
        self._visit(x)
        self._visit(y)

    def _inverse(self, inverse: Term) -> None:
        x = inverse.args[0]
        for bound in lower_bounds(self._proof, x):
            if follows_from_premises(self._proof, make(">", bound, ZERO)):
                self._textbook("norm_inverse", X=x, c=bound)
        unit = identity(x.shape[0])
        if norm(x) in self._terms:
            self._link(x * inverse, unit)
            self._product(x, inverse)
            self._visit(unit)
        for base, change in perturbations(self._proof, x):
            start = base if base is unit else make("inv", base)
            relative = change if base is unit else start * change
            self._link(inverse, start - relative * inverse)
            self._visit(start - relative * inverse)

    def _by_order(self, x: Term) -> None:
        """From low*I <= x <= high*I, the norm is at most the greater of high and -low."""
        proof, unit = self._proof, identity(x.shape[0])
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
                        self._add(make("<=", norm(x), c))
                    break
            else:
                self.splits.append(balance)

    def _relate(self, stated: list[Term]) -> None:
        """Facts between subjects of which neither is written as a part of the other."""
        stated = list(dict.fromkeys(stated))
        for x in stated:
            inverses = [t for t in subterms(x) if t.op == "inv" and fits(t.shape, x.shape)]
            for p, q in permutations(inverses, 2):
                if self._key(x) == self._key(p - q):
                    self._link(x, p * (q.args[0] - p.args[0]) * q)
                    self._product(p * (q.args[0] - p.args[0]), q)
        for z, y in permutations(stated, 2):
            self._factor(z, y)
        for x, y in combinations(stated, 2):
            for a, b in product((x, -x), (y, -y)) if fits(x.shape, y.shape) else ():
                for z in stated:
                    if self._are_equal(z, a + b):
                        self._link(z, a + b)
                        for p, q in ((a, b), (a + b, -a), (a + b, -b)):
                            self._textbook("norm_sum", X=p, Y=q)
                        for side in (x, y):
                            self._scaled(-ONE, side)
        subjects = [x for x in self._subjects.values() if not x.is_scalar]
        for x in subjects:
            if self._key(-x) in self._subjects:
                self._scaled(-ONE, x)
        has_equations = any(p.op == "=" and not p.args[0].is_scalar for p in self._proof.premises())
        for x in (x for x in subjects if 1 not in x.shape):
            for side in (x, transposed(x)):
                self._gram(side, subjects, has_equations)

    def _factor(self, z: Term, y: Term) -> None:
        """z = M*y, however z is written."""
        grids = [self._algebra.ring.elements(term) for term in (z, y)]
        whole, part = (g[0][0] if len(g) == len(g[0]) == 1 else None for g in grids)
        if not whole or not part or z.shape[1] != y.shape[1] or z.is_scalar:
            return
        end = max(part, key=len)
        left = {w[: -len(end)]: c for w, c in whole.items() if end and w[-len(end) :] == end}
        if left and part[end].value is not None:
            left = {word: c / part[end] for word, c in left.items()}
            matrix = self._algebra.ring.term(left, (z.shape[0], y.shape[0]))
            if self._are_equal(z, matrix * y):
                self._link(z, matrix * y)
                self._product(matrix, y)

    def _gram(self, x: Term, subjects: list[Term], has_equations: bool) -> None:
        gram, unit = transposed(x) * x, identity(x.shape[1])
        for y in (*subjects, unit):
            if self._are_equal(gram, y):
                self._textbook("norm_gram", X=x)
                self._textbook("norm_transpose", X=x)
                self._link(gram, y)
                self._visit(y)
            for other in (y, transposed(y)) if has_equations and x.op != "var" else ():
                if self._key(other) != self._key(x) and self._are_equal(
                    gram, transposed(other) * other
                ):
                    for p, q in ((x, other), (other, x)):
                        self._add(make("<=", norm(p), norm(q)), partial(self._same_gram, p, q))
                        self._textbook("norm_transpose", X=p)

    def _same_gram(self, x: Term, y: Term) -> bool:
        order = make("<=", transposed(x) * x, transposed(y) * y)
        return self._algebra.conclude(order) and self._proof.textbook("norm_monotone", X=x, Y=y)

    def _cauchy_schwarz(self) -> None:
        ring, signs = self._algebra.ring, self._proof.scope.signs
        closed = [t for t in self._terms if t.op == "trace" or (t.op == "mul" and t.is_scalar)]
        closed += [t for t in subterms(make("and", *self._found)) if t.op == "trace"]
        squares = []
        for atom in dict.fromkeys(a for term in closed for a in ring.ratio(term).atoms()):
            kind, word = ring.atoms[atom][:2]
            if kind not in ("inner", "trace"):
                continue
            turns = [word[i:] + word[:i] for i in range(len(word) if kind == "trace" else 1)]
            for turn, half in product(turns, range(1, len(word) // 2 + 1)):
                if turn[:half] == ring.normal.transposed_word(turn[-half:]):
                    x = product_of(ring.word_factors(turn[-half:]))
                    weight = product_of(
                        ring.word_factors(turn[half:-half]) or [identity(x.shape[0])]
                    )
                    if signs.nonnegative(weight):
                        squares.append((x, weight))
                        self._add(
                            make(">=", ring.atom_term(atom), ZERO), partial(self._form, x, weight)
                        )
            if kind == "trace" and len(word) == 1:
                unit = identity(ring.atoms[word[0]].rows)
                squares.append((unit, unit))
        for (x, p), (y, q) in combinations(list(dict.fromkeys(squares))[:8], 2):
            if fits(x.shape, y.shape):
                if self._key(p) == self._key(q):
                    self._textbook("weighted_cauchy_schwarz", P=p, X=x, Y=y)
                elif self._are_equal(p * q, identity(p.shape[0])):
                    self._textbook("weighted_cauchy_schwarz", P=p, X=x, Y=q * y)

    def _form(self, x: Term, weight: Term) -> bool:
        form = make("trace", make("transpose", x) * weight * x)
        return self._proof.algebra(make(">=", form, ZERO), form)

    def _determinants(self) -> None:
        matrices = [term.args[0] for term in self._terms if term.op == "det"]
        for x in list(matrices):
            unit = identity(x.shape[0])
            for c in (
                ONE,
                *lower_bounds(self._proof, x),
                *(-b for b in lower_bounds(self._proof, -x)),
            ):
                if c is not ZERO and c * unit not in matrices:
                    matrices.append(c * unit)
                    self._textbook("det_scaled", c=c, X=unit)
                    self._textbook("det_identity", n=x.shape[0])
        for x, y in permutations(matrices, 2):
            if fits(x.shape, y.shape) and self._is_semidefinite(y - x) and self._is_semidefinite(x):
                self._textbook("det_superadditive", X=x, Y=y - x)

    def _is_semidefinite(self, x: Term) -> bool:
        order = make(">=", x, zeros(x.shape))
        for bound in () if self._proof.holds(order) else lower_bounds(self._proof, x):
            if follows_from_premises(self._proof, make(">=", bound, ZERO)):
                shift = bound * identity(x.shape[0])
                return self._proof.algebra(order, (x - shift) + shift)
        return self._proof.establish(order, Effort.QUICK)

    def _reduce_closed_words(self, goal: Term) -> None:
        """What the equations between matrices make of each inner product and trace."""
        ring = self._algebra.ring
        values = [ring.ratio(gap(formula)) for formula in (goal, *self._found)]
        for atom in dict.fromkeys(atom for value in values for atom in value.atoms()):
            if ring.atoms[atom].kind in ("inner", "trace"):
                term = ring.atom_term(atom)
                reduced = ring.grid_term(self._algebra.reduced_grid(term), term.shape)
                if self._key(reduced) != self._key(term):
                    equation = make("=", term, reduced)
                    self._add(equation, partial(self._algebra.equate, term, reduced, Effort.QUICK))


def perturbations(proof: Proof, matrix: Term) -> list[tuple[Term, Term]]:
    """Ways to write a sum as an invertible summand plus the rest."""
    parts = matrix.args if matrix.op == "add" else ()
    return [
        (part, make("add", *parts[:index], *parts[index + 1 :]))
        for index, part in enumerate(parts)
        if proof.holds(make("invertible", part))
    ]
