"""When the terms of a paper's random sequences become known.

Step `t` draws its noise, such as `g_t`. A sequence that an equation gives is known once its inputs
are: after `x_{t + 1} = x_t - g_t`, `x_t` is known one step before `g_t`. The paper's own
conditional means tell whether `E_t` comes before the draw of step `t`, as is usual, or after it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..formulas.indices import offset_form
from ..formulas.means import Mean, mean_of, means_in
from ..formulas.tree import Node, Symbol, parts
from .uses import Name, Use, inside, outside_means, use_of, uses

_TIMES = ("t", "k", "n", "s", "r", "l", "m", "T", "K", "N", "tau", "ell")
_LONGEST_DELAY = 8


class Rule(NamedTuple):
    output: Use
    inputs: tuple[Use, ...] | None  # None if they were not read


class Moment(NamedTuple):
    history: Symbol | None  # the filtration, if it is named
    letter: Symbol | None
    offset: int


def moment_of(mean: Mean) -> Moment | None:
    """Of `E_t[...]` and of `E[... | F_t]`."""
    if mean.below is not None and not mean.given:
        form = offset_form(mean.below)
        return Moment(None, *form) if form and (not form[0] or form[0].letter in _TIMES) else None
    use = use_of(mean.given[0]) if len(mean.given) == 1 and mean.below is None else None
    if use is None or not use.is_indexed or use.letter == Symbol("unknown"):
        return None
    is_history = use.symbol.letter == "F" or (
        use.symbol.letter in ("G", "H") and bool({"cal", "frak"} & set(use.symbol.marks))
    )
    return Moment(use.symbol, use.letter, use.offset) if is_history else None


class Clock:
    def __init__(
        self, rules: Sequence[Rule], formulas: Sequence[Node], is_random: Callable[[Name], bool]
    ) -> None:
        self._is_random = is_random
        self._rules = [r for r in rules if r.output.letter and is_random(r.output.name)]
        averaged = [pair for formula in formulas for pair in _averaged_terms(formula)]
        ruled = {rule.output.symbol for rule in self._rules}
        self.iterates = {
            rule.output.symbol
            for rule in self._rules
            if any(use.name == rule.output.name for use in rule.inputs or ())
        }
        for noise, point in averaged:
            if point and point.symbol not in ruled:  # it is there before the draw at it
                self._rules.append(Rule(point, (noise._replace(offset=noise.offset - 1),)))
                self.iterates.add(point.symbol)
        self._drawn = {noise.symbol for noise, _ in averaged} - self.iterates
        self._delays = {rule.output.symbol: -1 for rule in self._rules}
        self._delays |= dict.fromkeys(self._drawn, 0)
        self._settle()
        lags = [lag for f in formulas for mean in means_in(f) for lag in self._lag_in(mean)]
        lags = [lag for lag in lags if lag <= 1]  # a greater one is that of a term already known
        self.is_stated = len(set(lags)) == 1
        self._lag = max(lags, default=1)
        self._firsts: dict[Symbol, int] = {}
        for use in (use for formula in formulas for use in uses(formula)):
            if use.is_indexed and use.letter is None:
                self._firsts[use.symbol] = min(use.offset, self._firsts.get(use.symbol, 1))

    def lag(self, symbol: Symbol | None) -> int:
        """Its term `t` is known at time `t + lag`. With None, that of a step's noise."""
        return self._lag + (self._delays.get(symbol, 0) if symbol else 0)

    def start(self, symbol: Symbol) -> int | None:
        """The index of an iterate's starting point."""
        return self._firsts.get(symbol) if symbol in self.iterates else None

    def sources(self, symbol: Symbol) -> set[Name]:
        """The draws that its terms are made of."""
        found: set[Name] = set()
        seen, waiting = {(symbol, True)}, [(symbol, True)]
        while waiting:
            name = waiting.pop()
            rules = [rule for rule in self._rules if rule.output.name == name]
            if not rules or name[0] in self._drawn or any(r.inputs is None for r in rules):
                found.add(name)
                continue
            inputs = {use.name for rule in rules for use in rule.inputs or ()}
            waiting += filter(self._is_random, inputs - seen)
            seen |= inputs
        return found

    def _settle(self) -> None:
        is_changing = True
        while is_changing:
            is_changing = False
            for rule in self._rules:
                delay = min(self._delay(rule), _LONGEST_DELAY)
                if delay > self._delays[rule.output.symbol]:
                    self._delays[rule.output.symbol], is_changing = delay, True

    def _delay(self, rule: Rule) -> int:
        output = rule.output
        if rule.inputs is None:
            return max(-output.offset, -1)
        random = [use for use in rule.inputs if self._is_random(use.name)]
        timed = [use for use in random if use.letter == output.letter]
        times = [
            use.offset + self._delays.get(use.symbol, 0)
            for use in timed
            if use.symbol != output.symbol or use.offset < output.offset
        ]
        if any(use not in timed and (use.letter or not use.is_indexed) for use in random):
            times.append(max((use.offset for use in timed), default=output.offset))  # a fresh draw
        return max(times, default=output.offset - 1) - output.offset

    def _lag_in(self, mean: Mean) -> Iterator[int]:
        """The last draw in a conditional mean is not yet known."""
        moment = moment_of(mean)
        offsets = [
            use.offset
            for use in inside(mean)
            if moment and moment.letter and use.letter == moment.letter
            if use.symbol in self._drawn or use.symbol not in self._delays
            if self._is_random(use.name)
        ]
        if moment and offsets:
            yield moment.offset - max(offsets) + 1


def _averaged_terms(formula: Node) -> Iterator[tuple[Use, Use | None]]:
    """The `g_t` of `E[g_t]`, with the `x_t` if that equals a gradient at `x_t`."""
    for place, member in enumerate(formula.args):
        mean = mean_of(member)
        noise = use_of(mean.operands[0]) if mean and len(mean.operands) == 1 else None
        if noise is None or noise.letter is None:
            continue
        yield noise, None
        for other in formula.args[place + 1 : place + 2]:
            if any(part.data in ("nabla", "partial") for part in parts(other)):
                points = (use for use in outside_means(other) if use.letter == noise.letter)
                yield from ((noise, use) for use in points if use.symbol != noise.symbol)
