"""Completes a claim that has means: what is random, when it is known, and of what it is independent.

The claim language knows a term `z(k)` at time `k`. So each sequence is renumbered by its lag, and
the paper's `g_t` under `E_t` becomes `g(t + 1)`. A claim without means holds in each outcome, and
needs none of this.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from ..context.draws import FRESH, PAIR, TERMS
from ..context.uses import Use, outside_means, use_of, uses, varying
from ..errors import Unread
from ..formulas.means import means_in
from ..formulas.tree import Node
from .conditioning import implied_history, is_earlier
from .means import DEFERRED, MeanTranslation
from .variables import Variable


def with_chance(reading: MeanTranslation, lines: Sequence[str]) -> list[str]:
    """The last line is the goal. It may add variables, and marks those that are random."""
    lines = [line for line in lines if DEFERRED not in line]
    return _Completion(reading, lines).lines() if reading.has_means else lines


class _Completion:
    def __init__(self, reading: MeanTranslation, lines: list[str]) -> None:
        self._reading, self._lines = reading, lines
        self._chance, self._clock = reading.chance, reading.chance.clock
        self._variables = list(reading.variables.by_key.values())
        self._uses = {
            variable.name: use
            for key, variable in reading.variables.by_key.items()
            if variable.name not in reading.parts and (use := reading.use_of_variable(key))
        }

    def lines(self) -> list[str]:
        if self._reading.is_cautious:
            self._mark_the_sure()
            extra = [*self._starts()]
        else:
            self._mark_the_possible()
            extra = [*self._starts(), *self._known(), *self._independent()]
        *assumed, shown = self._lines
        lines = [*assumed, *(f"assume {text}" for text in dict.fromkeys(extra)), shown]
        for name, lag in self._lags().items():
            lines = [_shifted(line, name, lag) for line in lines]
        return lines

    def _random(self, sort: str) -> list[Variable]:
        return [v for v in self._variables if v.is_random and v.sort == sort]

    def _is_random(self, node: Node) -> bool:
        return any(self._chance.may_be_random(use.name) for use in varying(node)) or any(
            not mean.is_plain for mean in means_in(node)
        )

    def _mark_the_possible(self) -> None:
        for variable in list(self._variables):
            part, use = self._reading.parts.get(variable.name), self._uses.get(variable.name)
            if self._is_random(part) if part else use and self._chance.may_be_random(use.name):
                if variable.sort in ("function", "map"):
                    self._replace_calls(variable)
                variable.is_random = variable.sort in ("real", "sequence")

    def _replace_calls(self, function: Variable) -> None:
        """The language has no random functions, so each value becomes a random variable."""
        variables = self._reading.variables
        names = {variable.name for variable in self._variables} | {function.name, "grad"}

        def value(call: str) -> str:
            if not set(re.findall(r"[A-Za-z]\w*", call)) <= names:
                raise Unread(f"the random function `{function.name}` at a point that varies")
            if call not in variables.by_key:
                rows = function.shape[1] if call.startswith("grad(") else function.shape[0]
                variables.add(call, f"{function.name}_value", "real", (rows, None)).is_random = True
                names.add(variables.by_key[call].name)
            return variables.by_key[call].name

        for opening in (rf"{function.name}\(", rf"grad\({function.name},"):
            self._lines = [_with_calls(line, opening, value) for line in self._lines]

    def _mark_the_sure(self) -> None:
        """Where a convention is in doubt nothing is random, which fits every convention."""
        names = {use.name for use in self._uses.values()}
        for symbol, _ in sorted(names & self._chance.distributed):
            self._reading.doubts.append(f"the distribution of `{symbol}`")
        sure = [
            variable
            for variable in self._variables
            if variable.sort in ("real", "sequence") and variable.name in self._uses
            if self._uses[variable.name].name in self._chance.sure
        ]
        if self._has_one_reading([self._uses[v.name] for v in sure]):
            for variable in sure:
                variable.is_random = True

    def _has_one_reading(self, random: list[Use]) -> bool:
        reading, chance = self._reading, self._chance
        means = [means_in(formula) for formula in reading.formulas]
        if reading.observed or reading.independence:
            return False
        if not any(use.is_indexed for use in random):
            return not (reading.histories or chance.speaks_of_independence)
        if any(implied_history(formula, chance, False) for formula in reading.formulas):
            return False
        if not reading.histories:
            is_method = any(use.symbol in self._clock.iterates for use in random)
            return not (is_method or chance.speaks_of_independence)
        # One step of a method, with one noise, and with all that is assumed of it conditional.
        noises = {name for use in random for name in self._clock.sources(use.symbol)}
        return (
            self._clock.is_stated
            and len(noises) == 1
            and all(history.is_exact for history in reading.histories)
            and not any(mean.is_plain for each in means for mean in each)
        )

    def _lags(self) -> dict[str, int]:
        reading = self._reading
        if reading.observed:
            return {}
        lags = {variable.name: self._lag(variable) for variable in self._random("sequence")}
        least = 0 if reading.histories else min(lags.values(), default=0)
        return {name: lag - least for name, lag in lags.items() if lag != least}

    def _lag(self, sequence: Variable) -> int:
        if use := self._uses.get(sequence.name):
            return self._clock.lag(use.symbol)
        times = self._times(self._reading.parts[sequence.name])
        return max([self._clock.lag(None), *(time for _, time in times)])

    def _times(self, node: Node) -> list[tuple[Use, int]]:
        random = (use for use in uses(node) if self._chance.may_be_random(use.name))
        return [(use, use.offset + self._clock.lag(use.symbol)) for use in random]

    def _starts(self) -> Iterator[str]:
        """A starting point that the link takes out of its means is not random."""
        goal = self._reading.formulas[0]
        outside = set(outside_means(goal)) if any(m.is_plain for m in means_in(goal)) else set()
        for variable in self._random("sequence"):
            use = self._uses.get(variable.name)
            start = self._clock.start(use.symbol) if use else None
            if use is None or start is None or use.name in self._chance.distributed:
                continue
            if self._reading.is_cautious or Use(use.symbol, True, None, start) in outside:
                wish = f"{variable.name}_start"
                point = self._reading.variables.add(wish, wish, "real", variable.shape)
                yield f"{variable.name}({start}) = {point.name}"

    def _known(self) -> Iterator[str]:
        reading = self._reading
        yield from (f"known({text}, {reading.now})" for text in reading.seen)
        if reading.observed and not reading.observed.is_given:
            yield from (f"known({text}, {reading.now})" for text in self._current_iterates())
        for variable in self._random("real") if reading.histories else ():
            part = reading.parts.get(variable.name)
            times = self._times(part) if part and not means_in(part) else []
            letters = {use.letter for use, _ in times}
            letter = reading.variables.by_key.get((next(iter(letters), None), "plain"))
            if len(letters) == 1 and letter and letter.sort == "integer":
                yield f"known({variable.name}, {_plus(letter.name, max(t for _, t in times))})"

    def _current_iterates(self) -> Iterator[str]:
        """`x_t` is there before the draw of step `t`."""
        text = " ".join(self._lines)
        for variable in self._random("sequence"):
            use = self._uses.get(variable.name)
            if use and use.symbol in self._clock.iterates:
                terms = set(re.findall(rf"\b{variable.name}\([A-Za-z]\w*\)", text))
                is_before = self._clock.lag(use.symbol) < self._clock.lag(None)
                yield from terms if is_before and len(terms) == 1 else ()

    def _independent(self) -> Iterator[str]:
        reading = self._reading
        pairs = [each.texts for each in reading.independence if each.statement.data == PAIR]
        yield from (f"independent({first}, {second})" for first, second in pairs if first != second)
        for statement, texts in reading.independence:
            noise = statement.args[0]
            if statement.data == FRESH and reading.observed:
                if texts and is_earlier(reading.observed, noise):
                    others = [second for first, second in pairs if first == texts[0]]
                    yield from self._jointly(texts[0], others)
            elif statement.data in (TERMS, FRESH) and not reading.observed:
                yield from self._of_the_history(use_of(noise), statement.data == FRESH)

    def _jointly(self, noise: str, others: list[str]) -> Iterator[str]:
        """A noise that is independent of the past and of some terms is so of them together."""
        later = _plus(self._reading.now, bool(others))
        yield f"independent_of({noise}, {later})"
        if all(each.texts[0] == noise for each in self._reading.independence if each.texts):
            yield from (f"known({other}, {later})" for other in others)

    def _of_the_history(self, noise: Use | None, is_fresh: bool) -> Iterator[str]:
        """The clock may know only what is made of the noise, unless that is said to be fresh."""
        sequences = [(v, self._uses.get(v.name)) for v in self._random("sequence")]
        own = [v for v, use in sequences if use and noise and use.symbol == noise.symbol]
        if noise is None or len(own) != 1:
            return
        sources = self._clock.sources(noise.symbol)
        is_alone = all(use and self._clock.sources(use.symbol) <= sources for _, use in sequences)
        if (is_fresh or is_alone) and not any(True for _ in self._known()):
            index = self._reading.variables.name("k")
            time = _plus(index, self._shift(own[0]) - 1)
            yield f"independent_of({own[0].name}({index}), {time}) for {index} >= 1"

    def _shift(self, sequence: Variable) -> int:
        return self._lags().get(sequence.name, 0)


def _plus(index: str, shift: int) -> str:
    match = re.fullmatch(r"(.+?)(?: ([+-]) (\d+))?", index)
    if match is None or re.fullmatch(r"-?\d+", index):
        return str(int(index) + shift)
    offset = shift + (int(match[2] + match[3]) if match[2] else 0)
    return f"{match[1]} {'+' if offset > 0 else '-'} {abs(offset)}" if offset else match[1]


def _shifted(line: str, name: str, lag: int) -> str:
    return _with_calls(
        line, rf"{name}\(", lambda call: f"{name}({_plus(call[len(name) + 1 : -1], lag)})"
    )


def _with_calls(line: str, opening: str, change: Callable[[str], str]) -> str:
    """Each call that begins so is changed, the innermost first."""
    for match in reversed(list(re.finditer(rf"\b{opening}", line))):
        depth, end = 1, line.index("(", match.start()) + 1
        while depth:
            depth += {"(": 1, ")": -1}.get(line[end], 0)
            end += 1
        line = line[: match.start()] + change(line[match.start() : end]) + line[end:]
    return line
