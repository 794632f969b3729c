"""A sum over unit vectors, written with `entries` and `diag`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from ...kernel.errors import Undecided
from ...kernel.language.binding import apply, bind, fresh, size_of
from ...kernel.language.terms import ONE, Term, gap, identity, make, subterms, zeros
from ...sampling.rewriting import replaced
from ..entries.laws import pushed
from ..proof import Proof
from ..sums.applying import applied, conclusion
from .equations import SUMS_OF_UNITS, are_equal, unfolded
from .products import Product, times, total, transposed


class _Part(NamedTuple):
    left: Term
    middle: Term  # a sum, or an operator that is defined as one
    right: Term


def gathered(proof: Proof | None, summand: Term, k: Term, low: Term, high: Term) -> Term:
    """A short form of the sum. Given a proof, it shows the two equal."""
    whole = make("sum", bind([k], summand), low, high)
    groups: dict[tuple[Term, ...], list[Term]] = {}
    for product in _expanded(summand, k):
        word, product.word = product.word, []
        groups.setdefault(tuple(word), []).append(product.term())
    parts, names = list[_Part](), dict[Term, Term]()
    for letters, weights in groups.items():
        outside = Product(_without_inner_vectors(total(weights, (1, 1))))
        inside = Product()
        inside.powers = {x: outside.powers.pop(x) for x in list(outside.powers) if k in x.free}
        varying = [i for i, letter in enumerate(letters) if k in letter.free]
        start, end = (varying[0], varying[-1] + 1) if varying else (len(letters),) * 2
        if not varying and letters and letters[-1].shape[1] != 1:
            start = 0  # the lemma's factors are matrices, so a scalar sum cannot follow this word
        middle = _as_entries(inside.term(), letters[start:end], k, low, high)
        if middle is None:
            middle = make("sum", bind([k], times(inside.term(), *letters[start:end])), low, high)
        elif name := _as_product(inside, k, vector := next(_vectors(middle))):
            names[vector] = name
        before, after = letters[:start], letters[end:]
        left = times(outside.term(), *before, identity(middle.shape[0]))
        right = times(identity(middle.shape[1]), *after)
        parts.append(_Part(left, middle, right))
    plain = total([times(*part) for part in parts], whole.shape)
    short = replaced(plain, names)
    if proof and short is not whole:
        if not (_adds_up(proof, whole, parts, plain) and _is_renamed(proof, whole, plain, names)):
            raise Undecided("a sum was not gathered")
    return short


def _adds_up(proof: Proof, whole: Term, parts: list[_Part], plain: Term) -> bool:
    """The parts are taken out of the sum one by one, until a sum of zeros is left."""
    k, links = fresh("integer"), list[Term]()
    rest, low, high = whole.args
    for left, middle, right in parts:
        one = _as_sum(proof, middle)
        if one is None:
            return False
        less = bind([k], apply(rest, k) - left * apply(one.args[0], k) * right)
        values = {
            "A": left,
            "X": one.args[0],
            "B": right,
            "Y": less,
            "Z": rest,
            "m": low,
            "n": high,
        }
        if not applied(proof, "sum_less_a_product", Proof.algebra, **values):
            return False
        links += [gap(conclusion("sum_less_a_product", **values)), left * (one - middle) * right]
        rest = less
    return applied(proof, "sum_of_zeros", are_equal, X=rest, m=low, n=high) and proof.algebra(
        make("=", whole, plain), make("add", make("sum", rest, low, high), *links)
    )


def _as_sum(proof: Proof, term: Term) -> Term | None:
    if term.op != "transpose":
        return term if term.op == "sum" else unfolded(proof, term)
    column = unfolded(proof, term.args[0])
    values = dict(zip("Xmn", column.args, strict=True)) if column else {}
    if not (column and applied(proof, "sum_of_rows", **values)):
        return None
    turned, row = conclusion("sum_of_rows", **values).args
    links = make("transpose", term.args[0] - column) + (turned - row)
    return row if proof.algebra(make("=", term, row), links) else None


def _is_renamed(proof: Proof, whole: Term, plain: Term, names: dict[Term, Term]) -> bool:
    short = replaced(plain, names)
    return short is plain or (
        all(proof.establish(make("=", *pair)) for pair in names.items())
        and proof.step("congruence", make("=", plain, short))
        and proof.algebra(make("=", whole, short), (whole - plain) + (plain - short))
    )


def _vectors(term: Term) -> Iterator[Term]:
    return (part for part in reversed(list(subterms(term))) if part.op == "entries")


def _expanded(term: Term, k: Term) -> Iterator[Product]:
    """Sums of matrices are multiplied out, if they have the index."""
    if term is zeros(term.shape):
        return
    product = Product(term)
    for i, letter in enumerate(product.word):
        inner = letter.args[0] if letter.op == "transpose" else letter
        if inner.op == "add" and k in inner.free:
            word, product.word = product.word, []
            for arg in inner.args if inner is letter else map(transposed, inner.args):
                yield from _expanded(times(product.term(), *word[:i], arg, *word[i + 1 :]), k)
            return
    yield product


def _without_inner_vectors(weight: Term) -> Term:
    entries = [part for part in subterms(weight) if part.op == "entry"]
    built = [e for e in entries if e.args[0].op in SUMS_OF_UNITS]
    return replaced(weight, {entry: pushed(entry) for entry in built})


def _as_entries(
    weight: Term, letters: tuple[Term, ...], k: Term, low: Term, high: Term
) -> Term | None:
    unit = letters and (letters[0] if letters[0].op == "unit" else transposed(letters[0]))
    if not (unit and unit.op == "unit" and unit.args[0] is k):
        return None
    if low is not ONE or high is not size_of(unit.shape[0]):
        return None
    vector, row = make("entries", bind([k], weight), unit.args[1]), transposed(unit)
    forms: dict[tuple[Term, ...], Term] = {
        (unit,): vector, (row,): transposed(vector), (unit, row): make("diag", vector)
    }  # fmt: skip
    return forms.get(letters)


def _as_product(weight: Product, k: Term, vector: Term) -> Term | None:
    """x .* y, if the weight is x[k]*y[k]."""
    factors = []
    for x, count in weight.powers.items():
        is_entry = x.op == "entry" and x.args[1] is k and x.args[0].shape == vector.shape
        if not is_entry or k in x.args[0].free or count not in (0, 1, 2):
            return None
        factors += [x.args[0]] * count
    return reduce(lambda x, y: make(".*", x, y), factors) if factors else None
