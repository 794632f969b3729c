"""Finite probability spaces for the oracle, written from the definitions."""

from fractions import Fraction
from functools import reduce
from itertools import product

from soundness import oracle_numbers as on
from soundness.oracle_numbers import CannotTell

SPACE = "@space"  # its key among the sizes of a point


class Space:
    """`weights` maps an outcome, a tuple, to its probability. Entry i is known from `times[i]`."""

    def __init__(self, weights, times):
        self.weights, self.times = weights, times

    def past(self, outcome, time):
        pairs = zip(outcome, self.times, strict=True)
        return tuple(x for x, known in pairs if known is not None and known <= time)

    def mean(self, values, among):
        total = sum(self.weights[o] for o in among)
        return reduce(on.plus, (on.scaled(self.weights[o] / total, values[o]) for o in among))

    def are_independent(self, xs, ys):
        def chance(event):
            return sum(p for o, p in self.weights.items() if event(o))

        return all(
            chance(lambda o, x=x, y=y: (xs[o], ys[o]) == (x, y))
            == chance(lambda o, x=x: xs[o] == x) * chance(lambda o, y=y: ys[o] == y)
            for x, y in product(set(xs.values()), set(ys.values()))
        )


def exact(matrix):
    if not all(isinstance(x, Fraction) for row in matrix for x in row):
        raise CannotTell("a random value that is not exact")
    return tuple(map(tuple, matrix))


def random_space(rng):
    """Two draws, independent half of the time, that become known early, late or never."""
    first, second = ([rng.choice((1, 1, 2, 9)) for _ in range(count)] for count in (2, 3))
    tilt = rng.choice((0, 5))
    odds = {(a, b): first[a] * second[b] + tilt * (a == b) for a in range(2) for b in range(3)}
    weights = {outcome: Fraction(x, sum(odds.values())) for outcome, x in odds.items()}
    return Space(weights, [rng.choice((-2, 0, 1)), rng.choice((1, 2, 3, None))])


def random_variable(rng, space, draw):
    """A function of either draw, or of both."""
    part = rng.choice((slice(1), slice(1, 2), slice(2)))
    table = {outcome[part]: draw() for outcome in space.weights}
    return lambda outcome: table[outcome[part]]


def random_process(space, draw):
    pasts = dict.fromkeys(space.past(o, time) for o in space.weights for time in range(-3, 4))
    table = {(past, phase): draw() for past in pasts for phase in range(3)}
    return lambda outcome: lambda k: table[space.past(outcome, k), k % 3]
