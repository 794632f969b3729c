"""Moves that undo an exp or a log, or put a tangent line in its place."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from math import lcm

from ...kernel.language.terms import ONE, ZERO, Term, gap, make, number, subterms
from ..identities.free_algebra import sum_of
from ..proof import Proof
from .exp_polynomials import collected, order, product, ring_of, tidied, varying_calls
from .laws import by_laws, canonical
from .sign_goal import Attempt, Goal
from .tangents import tangents_at

_HIGHEST_POWER = 30


def is_exp(atom: Term) -> bool:
    return atom.op == "exp" and bool(atom.free)


def is_log(atom: Term) -> bool:
    return atom.op == "log" and bool(atom.free)


def take_logs(goal: Goal) -> Iterator[Attempt]:
    """P*exp(u) >= Q*exp(v) compares log(P) + u with log(Q) + v."""
    groups = list(collected(goal.proof, goal.term, is_exp).items())
    if len(groups) != 2:
        return
    for (first, p), (second, q) in (groups, groups[::-1]):
        q = tidied(goal.proof, -q)
        if goal.values(p).sign > 0 and goal.values(q).positive.any():
            yield partial(_by_logs, goal, (p, first), (q, second))
        elif goal.values(p).sign > 0 and goal.values(q).sign < 0:
            yield partial(_by_signs, goal, (p, first), (q, second))
            return
    if all(goal.values(p).is_mixed for _, p in groups):
        yield partial(goal.cases, order(groups[0][1], True))


def _by_signs(goal: Goal, large: tuple[Term, Term], small: tuple[Term, Term]) -> bool:
    form = large[0] * large[1] + -small[0] * small[1]
    return goal.shows(large[0]) and goal.shows(-small[0], False) and goal.equals(form)


def _by_logs(goal: Goal, large: tuple[Term, Term], small: tuple[Term, Term]) -> bool:
    proof, x, y = goal.proof, small[0] * small[1], large[0] * large[1]
    if not goal.allows(small[0]) or not goal.shows(small[0], True):
        is_positive = order(small[0], True)

        def solve(case: Proof) -> bool:
            inner = goal.within(case)
            return (_by_logs if case.holds(is_positive) else _by_signs)(inner, large, small)

        return not proof.holds(is_positive) and proof.cases(is_positive, goal.formula, solve)
    return (
        goal.shows(large[0], True)
        and goal.shows(make("log", y) - make("log", x))
        and proof.textbook("less_by_logs" if goal.is_strict else "at_most_by_logs", x=x, y=y)
        and goal.equals(y - x)
    )


def as_one_log(proof: Proof, logs: dict[Term, Term]) -> tuple[Term, Term, Term] | None:
    """(c, x, y) such that the logs with these coefficients add up to c*(log(y) - log(x))."""
    if not logs or any(atom.op != "log" for atom in logs):
        return None
    ring, first = ring_of(proof), next(iter(logs.values()))
    ratios = [(ring.ratio(c) / ring.ratio(first)).value or Fraction(0) for c in logs.values()]
    scale = lcm(*(ratio.denominator for ratio in ratios))
    powers = [(atom.args[0], int(r * scale)) for atom, r in zip(logs, ratios, strict=True)]
    if not all(0 < abs(count) <= _HIGHEST_POWER for _, count in powers):
        return None
    x, y = (product([(f, s * count) for f, count in powers if s * count > 0]) for s in (-1, 1))
    return tidied(proof, first / number(scale)), x, y


def split_logs(proof: Proof, term: Term) -> tuple[Term, Term, Term, Term] | None:
    """(c, x, y, r) such that the term is c*(log(y) - log(x)) + r."""
    logs = collected(proof, term, is_log)
    rest = logs.pop(ONE, ZERO)
    found = as_one_log(proof, logs)
    return found and (*found, rest)


def exponentiate(goal: Goal) -> Iterator[Attempt]:
    """log(y) + r >= log(x) compares y*exp(r) with x, if that leaves something simpler."""
    found = split_logs(goal.proof, goal.term)
    if found is None or not (sign := goal.values(found[0]).sign):
        return
    scale, x, y, rest = found if sign > 0 else (-found[0], found[2], found[1], found[3])
    shift = tidied(goal.proof, rest / scale)
    if shift.free and not any(map(is_exp, subterms(x * y))):
        return
    y = y if shift is ZERO else y * make("exp", shift)
    name = "log_increasing" if goal.is_strict else "log_monotone"
    yield (
        lambda: (
            goal.shows(scale, True)
            and goal.shows(y - x)
            and goal.proof.textbook(name, x=x, y=y)
            and goal.equals(scale * (make("log", y) - make("log", x)))
        )
    )


def _lines(goal: Goal) -> Iterator[tuple[Term, str, Term, Term]]:
    """An atom, and a tangent line that may remove it."""
    for atom in filter(is_log, varying_calls(goal.term)):
        for point in _balancing_points(goal, atom):
            yield atom, "log", atom.args[0], point
    for atom in varying_calls(goal.term)[::-1]:
        if atom.op in ("exp", "log"):
            u, neutral = atom.args[0], ZERO if atom.op == "exp" else ONE
            others = [
                c.args[0] for c in varying_calls(goal.term) if c.op == atom.op and c is not atom
            ]
            for other in [*others[:2], neutral]:
                yield atom, atom.op, u, other
                yield atom, atom.op, other, u
    for first, second in _pairs(list(collected(goal.proof, goal.term, is_exp))):
        u, v = (canonical(goal.proof, make("log", part)) for part in (first, second))
        if first.op != "exp" or second.op != "exp":
            yield first, "exp", u, v
            yield first, "exp", v, u


def _balancing_points(goal: Goal, atom: Term) -> list[Term]:
    """In d*u - c*log(u), the tangent at c/d uses up d*u, and the one at 2*c/d half of it."""
    proof, u = goal.proof, atom.args[0]
    groups = collected(proof, goal.term, lambda part: part is atom or part is u)
    if u not in groups or atom not in groups:
        return []
    point = -groups[atom] / groups[u]
    if goal.values(point).sign <= 0:
        return []
    return [tidied(proof, number(factor) * point) for factor in (1, 2)]


def _pairs(terms: list[Term]) -> list[tuple[Term, Term]]:
    return [(a, b) for a in terms[:3] for b in terms[:3] if a is not b and a is not ONE]


def replace_by_tangent(goal: Goal) -> Iterator[Attempt]:
    """Subtract the multiple of a tangent-line inequality that cancels one atom."""
    proof = goal.proof
    if goal.made.count("tangent") >= 3:
        return
    for atom, op, x, a in _lines(goal):
        is_kind = is_exp if op == "exp" else is_log
        wanted = collected(proof, goal.term, is_kind).get(atom)
        lines = tangents_at(proof, make(op, x), make(op, a)) if wanted else []
        offered = lines and collected(proof, gap(lines[0].formula), is_kind).get(atom)
        if not (wanted and offered):
            continue
        lemma = lines[0]
        weight = tidied(proof, wanted / offered)
        rest = tidied(proof, goal.term - weight * gap(lemma.formula))
        if goal.allows(weight) and goal.allows(rest):
            yield lambda weight=weight, rest=rest, lemma=lemma: (  # type: ignore[misc]
                proof.define(weight)
                and goal.after("tangent").shows(rest)
                and goal.shows(weight, False)
                and lemma.justify()
                and goal.equals(rest + weight * gap(lemma.formula))
            )


def weighted_means(goal: Goal) -> Iterator[Attempt]:
    """S + T >= N by the weighted AM-GM inequality, which is also the convexity of exp."""
    proof = goal.proof
    groups = collected(proof, goal.term, lambda atom: is_exp(atom) or atom.op == "pow")
    if len(groups) != 3:
        return
    parts = [(goal.values(c).sign, c, power) for power, c in groups.items()]
    parts.sort(key=lambda part: part[0])
    if [part[0] for part in parts] != [-1, 1, 1]:
        return
    sizes = [tidied(proof, number(sign) * c) for sign, c, _ in parts]
    whole, *summands = (size * part[2] for size, part in zip(sizes, parts, strict=True))
    first, second = (
        collected(proof, canonical(proof, make("log", summand / whole)), is_log)
        for summand in summands
    )
    guesses = [sizes[1] / (sizes[1] + sizes[2])]
    for atom in (atom for atom in first if atom in second):
        if ring_of(proof).ratio(second[atom] - first[atom]):
            guesses.append(second[atom] / (second[atom] - first[atom]))
    for weight in dict.fromkeys(tidied(proof, guess) for guess in guesses):
        weights = [weight, tidied(proof, ONE - weight)]
        shares = [s / (w * whole) for s, w in zip(summands, weights, strict=True)]
        mean = sum_of([w * make("log", x) for w, x in zip(weights, shares, strict=True)], (1, 1))
        if not varying_calls(weight) and all(map(goal.allows, [*weights, mean])):
            yield partial(_by_means, goal, sizes, whole, weights, shares, mean)


def _by_means(
    goal: Goal, sizes: list[Term], whole: Term, weights: list[Term], shares: list[Term], mean: Term
) -> bool:
    proof, slacks = goal.proof, []
    for size in [*sizes, *weights]:
        if not (proof.define(size) and goal.shows(size, True)):
            return goal.shows(size, False) and goal.cases(make("=", size, ZERO))
    if not goal.shows(mean):
        return False
    for weight, share in zip(weights, shares, strict=True):
        slack = make("log", ONE) + (share - ONE) / ONE - make("log", share)
        if not proof.textbook("log_tangent", x=share, a=ONE):
            return False
        slacks.append(weight * slack)
    return by_laws(proof, goal.formula, whole * make("add", mean, *slacks))
