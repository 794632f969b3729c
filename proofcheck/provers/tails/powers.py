"""The absolute moments `m(k)` of one variable are log-convex in a whole exponent `k`.

Cauchy-Schwarz gives `m(k)^2 <= m(k - 1)*m(k + 1)`. For `r < s < t`, a product of powers of these is
`m(s)^(t - r) <= m(r)^(t - s)*m(t)^(s - r)` times moments that lie between, which are cancelled.
"""

from __future__ import annotations

from functools import partial
from itertools import combinations

from ...kernel.language.terms import COMPARISONS, FALSE, ONE, Term, make, number
from ..expectation.laws import lifted, means_in, signed, time_of
from ..expectation.outcomes import in_each_outcome, is_in_outcome
from ..identities.free_algebra import product_of, raised
from ..matching import Instance
from ..polynomials.plausible import is_plausible
from ..proof import Proof
from ..work import within, work_left
from .events import follows

_HIGHEST = 6


def prove_by_interpolation(proof: Proof, goal: Term) -> bool:
    if is_in_outcome.get() or not means_in(goal):
        return False
    families: dict[tuple[Term, Term | None], dict[int, Term]] = {}
    for mean in means_in(goal, *(p for p in proof.premises() if p.op in COMPARISONS)):
        if mean.is_scalar and (found := _as_power(proof, mean.args[0])):
            families.setdefault((found[0], time_of(mean)), {}).setdefault(found[1], mean)
    for (base, _), named in families.items():
        if len(named) > 2 and set(named.values()) & set(means_in(goal)):
            if is_plausible(proof, goal) and proof.define(goal):
                work = partial(_by_moments_of, proof, goal, base, named)
                if within(work_left() / 3, partial(proof.attempt, work)):
                    return True
    return False


def _as_power(proof: Proof, term: Term) -> tuple[Term, int] | None:
    """The term whose size it is a power of, and the exponent."""
    base, exponent = term.args if term.op == "pow" else (term, ONE)
    if exponent.op != "num" or exponent.data not in range(1, _HIGHEST + 1):
        return None
    if exponent.data % 2 and not proof.holds(signed(base, ">=")):
        return None
    return base.args[0] if base.op == "abs" else base, int(exponent.data)


def _by_moments_of(proof: Proof, goal: Term, base: Term, named: dict[int, Term]) -> bool:
    size = base if proof.holds(signed(base, ">=")) else make("abs", base)
    some, exponents = next(iter(named.values())), range(min(named), max(named) + 1)
    time = time_of(some)
    m = {k: named.get(k) or make(some.op, size ** number(k), *some.args[1:]) for k in exponents}
    if not all(proof.define(x) and lifted(proof, x.args[0], ">=", time) for x in m.values()):
        return False
    name, clock = ("conditional_", {"k": time}) if time else ("", {})
    for k in exponents[1:-1]:
        p, z, q = (m[k + offset].args[0] for offset in (-1, 0, 1))
        lemma = Instance(proof, name + "mean_cauchy_schwarz", P=p, Q=q, Z=z, **clock)
        if not (all(in_each_outcome(proof, h) for h in lemma.hypotheses) and lemma.show()):
            return False
    for r, s, t in combinations(sorted(named), 3):
        order = make("<=", raised(m[s], t - r), raised(m[r], t - s) * raised(m[t], s - r))
        if proof.cases(signed(m[s], ">"), order, partial(_interpolated, m, (r, s, t), order)):
            proof.note(order)
    for mean in named.values():
        proof.note(signed(mean, ">="))
    return follows(proof, goal)


def _interpolated(m: dict[int, Term], ends: tuple[int, int, int], order: Term, case: Proof) -> bool:
    r, s, t = ends
    if not case.holds(signed(m[s], ">")):
        return case.algebra(order, order.args[1] + -m[s] * raised(m[s], t - r - 1))
    for k, nearer in [
        *((k, k + 1) for k in range(s - 1, r, -1)),
        *((k, k - 1) for k in range(s + 1, t)),
    ]:
        if not _is_positive(case, m[k], m[nearer], m[2 * nearer - k]):
            return False
    weights = {k: min((k - r) * (t - s), (t - k) * (s - r)) for k in range(r + 1, t)}
    used = [k for k, weight in weights.items() for _ in range(weight)]
    small, large = [raised(m[k], 2) for k in used], [m[k - 1] * m[k + 1] for k in used]
    steps = (
        product_of([*small[:i], large[i] - small[i], *large[i + 1 :]]) for i in range(len(used))
    )
    common = [
        raised(m[k], 2 * w - (t - r) * (k == s))
        for k, w in weights.items()
        if 2 * w > (t - r) * (k == s)
    ]
    return case.algebra(order, make("add", *steps) / product_of([ONE, *common]))


def _is_positive(proof: Proof, moment: Term, nearer: Term, beyond: Term) -> bool:
    """Its product with `beyond` is at least the square of `nearer`, which is positive."""
    goal, absurd = signed(moment, ">"), signed(nearer, "<=")

    def solve(case: Proof) -> bool:
        if case.holds(goal):
            return True
        form = ((moment * beyond - raised(nearer, 2)) + -moment * beyond) / nearer
        if not case.algebra(absurd, form):
            return False
        return case.algebra(FALSE, ONE + -nearer / nearer)

    return proof.cases(goal, goal, solve)
