"""Equations that follow from the known ones, but not by multiplying and adding them.

They rest on the matrices being finite and real, or on a square root being unique.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement

from ...kernel.language.shapes import extent, fits, is_square
from ...kernel.language.terms import ZERO, Term, identity, is_integer, make, number, zeros
from ..proof import Effort
from .engine import Algebra
from .free_algebra import Element, minus, plus, product_of, proportion, scaled
from .functions import add_textbook
from .rational_functions import NOUGHT, UNIT
from .vanishing_squares import prove_zero_by_square
from .zeros import Multiple

_PAIRED_CALLS = 30
_NILPOTENCY = 6
_LOGARITHMS = 6


def add_consequences(algebra: Algebra) -> None:
    _reverse_one_sided_inverses(algebra)
    _cancel_squares(algebra)
    _relate_calls(algebra)
    _relate_roots(algebra)
    _relate_powers(algebra)
    _describe_nilpotents(algebra)


def widen_traces(algebra: Algebra, term: Term) -> bool:
    """Add the trace of each multiple of a rule that has a word in common with what is left of
    the term. Rewriting alone never moves from a rule's lesser words to its leading one."""
    ring, found = algebra.ring, False
    rest = [cell for row in algebra.reduced_grid(term) for cell in row]
    known = [rule.element for rule in algebra.scalars.rules.values()]
    atoms = dict.fromkeys(a for cell in rest + known for c in cell.values() for a in c.atoms())
    cycles = [ring.atoms[atom].source for atom in atoms if ring.atoms[atom].kind == "trace"]
    turns = [word[i:] + word[:i] for word in cycles[:_PAIRED_CALLS] for i in range(len(word))]
    for rule in list(algebra.words.rules.values())[:_PAIRED_CALLS]:
        rights = [
            turn[len(w) :] for w in rule.element for turn in turns if w and turn[: len(w)] == w
        ]
        for right in [()] * (rule.shape[0] == rule.shape[1]) + rights:
            if algebra.is_new(("trace", rule, right)):
                zero = algebra.zero_of(Multiple(UNIT, (), rule, right), rule.shape[0])
                algebra.words.add(algebra.scalars.trace_of(zero))
                found = True
    return found


def _reverse_one_sided_inverses(algebra: Algebra) -> None:
    """X*Y = I gives Y*X = I for square matrices. Looks for rules that read (x + c*I)*Y = I."""
    ring = algebra.ring
    algebra.advance()
    for lead, rule in list(algebra.words.rules.items()):
        size, atom = rule.shape[0], ring.atoms[lead[0]]
        if len(lead) < 2 or not size == rule.shape[1] == atom.columns:
            continue
        right = {word[1:]: c for word, c in rule.element.items() if word[:1] == lead[:1]}
        rest = {word: c for word, c in rule.element.items() if word[:1] != lead[:1]}
        shift = rest.get(lead[1:], NOUGHT)
        constant = minus(scaled(shift, right), rest)
        if constant.keys() == {()} and algebra.units.is_unit(constant[()]):
            left = plus({lead[:1]: UNIT}, {(): shift})
            right = scaled(constant[()] ** -1, right)
            if algebra.reduced(minus(ring.times(right, left), {(): UNIT})):
                x, y = (ring.term(factor, rule.shape) for factor in (left, right))
                equation = make("=", y * x, identity(size))
                if algebra.equate(x * y, identity(size), Effort.QUICK):
                    if algebra.proof.textbook("right_inverse", equation, X=x, Y=y):
                        algebra.add_equation(equation)


def _cancel_squares(algebra: Algebra) -> None:
    """A part W of a word that vanishes is itself zero if W'*W vanishes."""
    for lead, rule in list(algebra.words.rules.items()):
        if len(rule.element) == 1 and len(lead) > 1:
            matrix = product_of(algebra.ring.word_factors(lead[len(lead) // 2 :]))
            if algebra.is_new(("square", matrix)) and prove_zero_by_square(algebra, matrix):
                algebra.add_equation(make("=", matrix, zeros(matrix.shape)))
                algebra.advance()
                _cancel_squares(algebra)
                return


def _relate_calls(algebra: Algebra) -> None:
    """Equate the values of one function at arguments that are equal by algebra."""
    described = ("inv", "det", "div", "trace", "if")
    calls = [
        call
        for call in algebra.calls
        if call.op not in described and call.args[0].op != "lambda"
        if call.op != "pow" or call.args[1].op != "num" or call.args[1].data.denominator != 1
    ]
    for left, right in combinations(calls[:_PAIRED_CALLS], 2):
        pairs = list(zip(left.args, right.args, strict=False))
        if left.op != right.op or not all(fits(a.shape, b.shape) for a, b in pairs):
            continue
        if left.op == "apply" and left.args[0] is not right.args[0]:
            continue
        if all(a is b or algebra.proof.establish(make("=", a, b), Effort.QUICK) for a, b in pairs):
            equation = make("=", left, right)
            if algebra.is_new(equation) and algebra.proof.step("congruence", equation):
                algebra.add_equation(equation)


def _relate_roots(algebra: Algebra) -> None:
    roots = [call for call in algebra.calls if call.op == "sqrt" and not call.is_scalar]
    for root in roots[:_PAIRED_CALLS]:
        for guess in _root_guesses(algebra, root, roots):
            if algebra.is_new(("root", root, guess)) and any(algebra.reduced_grid(root - guess)[0]):
                if prove_root(algebra, root, guess):
                    algebra.add_equation(make("=", root, guess))
    for first, second in combinations_with_replacement(roots[:_PAIRED_CALLS], 2):
        (x,), (y,) = first.args, second.args
        for link in _letters(algebra, (x.shape[1], y.shape[0])):
            if not algebra.vanishes(first * link - link * second):
                if algebra.vanishes(x * link - link * y):
                    add_textbook(algebra, "square_root_commutes", X=x, Y=y, M=link)


def relate_logarithms(algebra: Algebra) -> None:
    """Logarithms add up where one argument is the product of two others."""
    arguments = [call.args[0] for call in algebra.calls if call.op == "log"][:_LOGARITHMS]
    for x, y in combinations_with_replacement(arguments, 2):
        for z in arguments:
            if algebra.vanishes(z - x * y):
                add_textbook(algebra, "log_of_known_product", x=x, y=y, z=z)


def _relate_powers(algebra: Algebra) -> None:
    """Powers of matrices whose exponents are not numbers."""
    proof = algebra.proof
    powers = [
        call
        for call in algebra.calls[:_PAIRED_CALLS]
        if call.op == "pow" and not call.is_scalar and call.args[1].op != "num"
        if is_integer(call.args[1])
        and proof.establish(make(">=", call.args[1], ZERO), Effort.QUICK)
    ]
    for first, second in combinations_with_replacement(powers, 2):
        (x, j), (y, k) = first.args, second.args
        if x is y and any(p.args[0] is x and algebra.vanishes(p.args[1] - j - k) for p in powers):
            add_textbook(algebra, "power_sum", X=x, j=j, k=k)
        for left, right in dict.fromkeys([(x, y), (y, x)]) if j is k else ():
            for link in _letters(algebra, (left.shape[1], right.shape[0])):
                if algebra.vanishes(left * link - link * right):
                    add_textbook(algebra, "power_commutes", X=left, Y=right, M=link, k=k)


def _describe_nilpotents(algebra: Algebra) -> None:
    """Where some word vanishes, the X of a trace(X) or a det(I + X) may be nilpotent."""
    vanishing = [lead for lead, rule in algebra.words.rules.items() if len(rule.element) == 1]
    for call in list(algebra.calls) if vanishing else ():
        if call.op in ("trace", "det") and algebra.is_new(("nilpotent", call, len(vanishing))):
            x = call.args[0] - identity(call.args[0].shape[0]) if call.op == "det" else call.args[0]
            k = number(min(max(map(len, vanishing)), _NILPOTENCY))
            if algebra.vanishes(x**k):
                add_textbook(algebra, "nilpotent_spectrum", X=x, k=k)


def _letters(algebra: Algebra, shape: tuple[object, object]) -> Iterator[Term]:
    """The matrix variables and square roots that have the given shape, or their transposes."""
    variables = algebra.proof.scope.names.meanings.values()
    matrices = [term for term in variables if isinstance(term, Term) and term.op == "var"]
    for matrix in matrices + [call for call in algebra.calls if call.op == "sqrt"]:
        for letter in (matrix, make("transpose", matrix)):
            if letter.shape == shape and not letter.is_scalar:
                yield letter


def _root_guesses(algebra: Algebra, root: Term, roots: list[Term]) -> Iterator[Term]:
    """Products of the other roots, and the half of a word that is a square."""
    ring, size = algebra.ring, extent(root.shape[0])
    others = [r for r in roots if r is not root and r.depth <= root.depth]
    others = [r for r in others if extent(r.shape[0]) == size]
    inverses = [make("inv", r) for r in others if algebra.proof.holds(make("invertible", r))]
    cells = [cell for row in ring.elements(root.args[0]) for cell in row]
    if len(cells) != 1 or not cells[0]:
        return
    square: Element = algebra.reduced_grid(root.args[0])[0][0]
    word = min(cells[0], key=len)
    half = ring.term({word[: len(word) // 2]: UNIT}, root.shape) if word else identity(size[0])
    products = [a * b for a, b in combinations(others, 2)]
    for guess in [*others, *inverses, *products, half]:
        if fits(guess.shape, root.shape) and is_square(guess.shape):
            from_guess = algebra.reduced_grid(guess * guess)[0][0]
            scale = proportion(square, from_guess)
            if scale is not None:
                yield guess if scale == UNIT else make("sqrt", ring.ratio_term(scale)) * guess


def prove_root(algebra: Algebra, root: Term, value: Term) -> bool:
    """sqrt(X) = R, since R is positive semidefinite and its square is X."""
    proof = algebra.proof
    if not (proof.define(value) and algebra.equate(value * value, root.args[0])):
        return False
    return proof.textbook("square_root_unique", X=root.args[0], R=value)


def prove_by_roots(algebra: Algebra, goal: Term) -> bool:
    """An equation with a square root, or a norm, alone on one side."""
    for left, right in (goal.args, goal.args[::-1]):
        if left.op == "sqrt" and prove_root(algebra, left, right):
            return algebra.proof.holds(goal)
    if not goal.args[0].is_scalar or not {arg.op for arg in goal.args} & {"norm", "abs"}:
        return False
    squares = make("=", *(arg * arg for arg in goal.args))
    x, y = goal.args
    return algebra.conclude(squares) and algebra.proof.textbook("equal_squares", x=x, y=y)
