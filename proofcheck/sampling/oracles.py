"""Rules that determine a stochastic gradient, so that it follows the iterates as they move."""

from __future__ import annotations

from collections.abc import Sequence

from ..kernel.language.binding import apply, forall, fresh
from ..kernel.language.terms import Term, conjuncts, is_function, make, subterms, variable, zeros


def is_over_integers(rule: Term) -> bool:
    return rule.op == "forall" and bool(rule.args[0].args[0].data[1] == "integer")


class Oracles:
    """`E(g(k + 1) | k) = m` for a moving m, as the rule that g is m plus centred noise.

    A mean that is a subgradient is taken to be the gradient. If it `steers`, a mean that is only
    compared with a gradient is taken to be a multiple of it.
    """

    def __init__(self, hypotheses: Sequence[Term], steers: bool) -> None:
        self.hypotheses: list[Term] = []
        self.variables: list[Term] = []  # the noises, and the multiples
        self._k, self._driven = fresh("integer"), set[Term]()
        rules = [h for h in hypotheses if h.is_random and is_over_integers(h)]
        for hypothesis in hypotheses:
            if hypothesis not in rules:
                self.hypotheses.append(hypothesis)
                continue
            guard, body = apply(hypothesis.args[0], self._k).args
            for part in conjuncts(body):
                self.hypotheses += [forall(self._k, guard, p) for p in self._determined(part)]
        for rule in rules if steers else ():
            guard, body = apply(rule.args[0], self._k).args
            for part in conjuncts(body):
                self.hypotheses += [forall(self._k, guard, p) for p in self._steered(part)]

    def _determined(self, part: Term) -> list[Term]:
        if part.op == "subgradient" and _is_oracle(part.args[0]) and is_function(part.args[1]):
            mean, f, point = part.args
            classes = make("convex", f), make("differentiable", f)
            self.hypotheses += [c for c in classes if c not in self.hypotheses]
            return self._noisy(mean, make("grad", f, point))
        for mean, value in (part.args, part.args[::-1]) if part.op == "=" else ():
            if _is_oracle(mean) and (value.is_random or any(map(is_function, value.free))):
                if value is not make("apply", mean.args[0].args[0], mean.args[1]):
                    return self._noisy(mean, value)
        return [part]

    def _steered(self, part: Term) -> list[Term]:
        terms = list(subterms(part)) if part.op in ("<=", ">=") else []
        for mean in (t for t in terms if _is_oracle(t) and t.args[0].args[0] not in self._driven):
            for slope in (t for t in terms if t.op == "grad" and t.shape == mean.shape):
                self.variables.append(multiple := fresh("real"))
                return self._noisy(mean, multiple * slope)
        return []

    def _noisy(self, mean: Term, value: Term) -> list[Term]:
        (g, index), time = mean.args[0].args, mean.args[1]
        self._driven.add(g)
        self.variables.append(variable(f"~noise{len(self.variables)}", "process", g.shape))
        noise = make("apply", self.variables[-1], index)
        centred = make("=", make("given", noise, time), zeros(g.shape))
        return [make("=", mean.args[0], value + noise), centred]


def _is_oracle(mean: Term) -> bool:
    return mean.op == "given" and mean.args[0].op == "apply" and mean.args[0].args[0].is_random
