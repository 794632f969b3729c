"""Completes a claim that has means: what is random, when it is known, and what is independent.

The claim language knows a term `z(k)` at time `k`. So each sequence is renumbered by its lag, and
the paper's `g_t` under `E_t` becomes `g(t + 1)`. A claim without means holds in each outcome, and
needs none of this.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial

from ...kernel.language.names import is_word
from ..context.draws import FRESH, PAIR
from ..context.uses import Use, outside_means, use_of, uses, varying
from ..errors import Unread
from ..formulas.indices import offset_form
from ..formulas.means import means_in
from ..formulas.tree import Node, parts
from .conditioning import implied_history, is_earlier
from .means import DEFERRED, Independence, MeanTranslation
from .sums import index_of
from .variables import Variable


class Completion:
    """It marks the reading's random variables, and may add some. `texts` begin with the goal."""

    def __init__(self, reading: MeanTranslation, texts: Sequence[str]) -> None:
        self._reading, self._texts = reading, texts
        self._chance, self._clock = reading.chance, reading.chance.clock
        self._variables = list(reading.variables.by_key.values())
        self._uses = {
            variable.name: use
            for key, variable in reading.variables.by_key.items()
            if (use := reading.use_of_variable(key))
        }
        self._parts = {
            variable.name: node
            for key, variable in reading.variables.by_key.items()
            if (node := reading.node_of_variable(key, variable.name))
        }
        self._uses_the_clock = any(each.statement.data != PAIR for each in reading.independence)
        self._functions: list[Variable] = []  # that are random
        self._independence: list[str] = []
        self.doubts: list[str] = []
        self.hypotheses: list[str] = []  # that the notation implies; they need `rewritten` too
        if reading.has_means and reading.is_cautious:
            self._mark_the_sure()
            self.hypotheses = [*self._starts()]
        elif reading.has_means:
            self._mark_the_possible()
            self.hypotheses = [*self._starts(), *self._known()]
            self._independence = [self._independent(each) for each in reading.independence]
        self._shifts = self._lags()
        self._across = [v for v in self._random("sequence") if v.step and self._has_a_clock]
        if self._across:
            self._later = reading.variables.add("later", "later", "integer").name
            self.doubts.append(f"when each term of `{self._across[0].name}` is known")
            self.hypotheses += self._known_across()

    def rewritten(self, text: str) -> str:
        """Empty for a statement of independence that the claim cannot use."""
        if match := re.search(rf"{DEFERRED}(\d+)", text):
            text = self._independence[int(match[1])] if self._independence else ""
        for function in self._functions:
            for opening in (rf"{function.name}\(", rf"grad\({function.name},"):
                text = _with_calls(text, opening, partial(self._value_of, function))
        for name, lag in self._shifts.items():
            text = _with_calls(text, rf"{name}\(", partial(_shifted, lag))
        for variable in self._across:
            text = _with_calls(text, rf"{variable.name}\(", lambda c: f"{c[:-1]} + {self._later})")
        return text

    @property
    def _has_a_clock(self) -> bool:
        return bool(self._reading.histories) or self._uses_the_clock

    def _known_across(self) -> Iterator[str]:
        """An index that counts workers is no time, so `rewritten` moves it by an arbitrary lag."""
        for variable in self._across:
            form, use = offset_form(variable.step or Node("")), self._uses[variable.name]
            letter = self._reading.variables.by_key.get((form[0], "plain")) if form else None
            if form and letter and letter.sort == "integer" and not self._reading.observed:
                time = _plus(letter.name, form[1] + self._clock.lag(use.symbol))
                yield f"known({variable.name}({self._index}), {time}) for integer {self._index}"

    def _random(self, sort: str) -> list[Variable]:
        return [v for v in self._variables if v.is_random and v.sort == sort]

    def _is_random(self, node: Node) -> bool:
        return any(self._chance.may_be_random(use.name) for use in varying(node)) or any(
            not mean.is_plain for mean in means_in(node)
        )

    def _is_possible(self, use: Use) -> bool:
        return self._chance.may_be_random(use.name)

    def _mark_the_possible(self) -> None:
        for variable in list(self._variables):
            part, use = self._parts.get(variable.name), self._uses.get(variable.name)
            is_member = part is not None and variable.name not in self._reading.parts
            if is_member or (self._is_random(part) if part else use and self._is_possible(use)):
                self._functions += [variable] * (variable.sort in ("function", "map"))
                variable.is_random = variable.sort in ("real", "sequence")

    def _value_of(self, function: Variable, call: str) -> str:
        """The language has no random functions, so each value becomes a random variable."""
        variables = self._reading.variables
        free = {variable.name for variable in variables.by_key.values()}
        if not all(name in free or is_word(name) for name in re.findall(r"[A-Za-z]\w*", call)):
            raise Unread(f"the random function `{function.name}` at a point that varies")
        if call not in variables.by_key:
            rows = function.shape[1] if call.startswith("grad(") else function.shape[0]
            variables.add(call, f"{function.name}_value", "real", (rows, None)).is_random = True
        return variables.by_key[call].name

    def _mark_the_sure(self) -> None:
        """Where a convention is in doubt nothing is random, which fits every convention."""
        names = {use.name for use in self._uses.values()}
        for symbol, _ in sorted(names & self._chance.distributed):
            self.doubts.append(f"the distribution of `{symbol}`")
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
            # That the terms of a noise are independent often goes without saying.
            names = {use.name for use in random}
            terms = {use for use in uses(reading.goal) if use.is_indexed and use.name in names}
            has_several = len(terms) > 1 or any(map(index_of, parts(reading.goal)))
            return not (is_method or has_several or chance.speaks_of_independence)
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
        if reading.observed or not (reading.histories or self._uses_the_clock):
            return {}
        lags = {
            variable.name: self._lag(variable)
            for variable in self._random("sequence")
            if not variable.step
        }
        least = 0 if reading.histories else min(lags.values(), default=0)
        return {name: lag - least for name, lag in lags.items() if lag != least}

    def _lag(self, sequence: Variable) -> int:
        if use := self._uses.get(sequence.name):
            return self._clock.lag(use.symbol)
        times = self._times(self._parts[sequence.name])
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
            if (
                use is None
                or start is None
                or variable.step
                or use.name in self._chance.distributed
            ):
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
            part = self._parts.get(variable.name)
            times = self._times(part) if part and not means_in(part) else []
            letters = {use.letter for use, _ in times}
            letter = reading.variables.by_key.get((next(iter(letters), None), "plain"))
            if len(letters) == 1 and letter and letter.sort == "integer":
                yield f"known({variable.name}, {_plus(letter.name, max(t for _, t in times))})"

    def _current_iterates(self) -> Iterator[str]:
        """`x_t` is there before the draw of step `t`."""
        text = " ".join(self._texts)
        for variable in self._random("sequence"):
            use = self._uses.get(variable.name)
            if use and use.symbol in self._clock.iterates and not variable.step:
                terms = set(re.findall(rf"\b{variable.name}\([A-Za-z]\w*\)", text))
                is_before = self._clock.lag(use.symbol) < self._clock.lag(None)
                yield from terms if is_before and len(terms) == 1 else ()

    def _independent(self, independence: Independence) -> str:
        observed, (statement, texts) = self._reading.observed, independence
        noise = statement.args[0]
        if statement.data == PAIR:
            return f"independent({texts[0]}, {texts[1]})" if texts[0] != texts[1] else ""
        if observed is None:
            return self._of_the_history(use_of(noise), statement.data == FRESH)
        is_fresh = statement.data == FRESH and texts and is_earlier(observed, noise)
        return self._of_the_observed(texts[0]) if is_fresh else ""

    def _of_the_observed(self, noise: str) -> str:
        """A noise that is independent of the past and of some terms is so of them together."""
        pairs = [each.texts for each in self._reading.independence if len(each.texts) == 2]
        pairs = [pair for pair in pairs if all(term in self._texts[0] for term in pair)]
        # One later time serves one noise.
        others = [other for first, other in pairs if first == noise == pairs[0][0]]
        later = _plus(self._reading.now, bool(others))
        known = (f"known({other}, {later})" for other in others)
        return " and ".join([f"independent_of({noise}, {later})", *known])

    def _of_the_history(self, noise: Use | None, is_fresh: bool) -> str:
        """The clock may know only what is made of the noise, unless that is said to be fresh."""
        sequences = [(v, self._uses.get(v.name)) for v in self._random("sequence")]
        own = [v for v, use in sequences if use and noise and use.symbol == noise.symbol]
        if noise is None or len(own) != 1 or own[0].step:
            return ""
        sources = self._clock.sources(noise.symbol)
        is_alone = all(use and self._clock.sources(use.symbol) <= sources for _, use in sequences)
        if not is_fresh and (not is_alone or any(self._known())):
            return ""
        time = _plus(self._index, self._lags().get(own[0].name, 0) - 1)
        first = 0 if own[0].name in self._lags() else 1
        return f"independent_of({own[0].name}({self._index}), {time}) for {self._index} >= {first}"

    @cached_property
    def _index(self) -> str:
        return self._reading.variables.name("k")


def _plus(index: str, shift: int) -> str:
    match = re.fullmatch(r"(.+?)(?: ([+-]) (\d+))?", index)
    if match is None or re.fullmatch(r"-?\d+", index):
        return str(int(index) + shift)
    offset = shift + (int(match[2] + match[3]) if match[2] else 0)
    return f"{match[1]} {'+' if offset > 0 else '-'} {abs(offset)}" if offset else match[1]


def _shifted(lag: int, call: str) -> str:
    name, index = call[:-1].split("(", 1)
    return f"{name}({_plus(index, lag)})"


def _with_calls(line: str, opening: str, change: Callable[[str], str]) -> str:
    """Each call that begins so is changed, the innermost first."""
    for match in reversed(list(re.finditer(rf"\b{opening}", line))):
        depth, end = 1, line.index("(", match.start()) + 1
        while depth:
            depth += {"(": 1, ")": -1}.get(line[end], 0)
            end += 1
        line = line[: match.start()] + change(line[match.start() : end]) + line[end:]
    return line
