"""Small trees of outcomes, and the random variables and sequences that live on them.

A tree branches once at each of a few times. An outcome is the branch taken at each level. A random
value has one parameter for each class of outcomes that it tells apart, so that being known in time,
and being independent, hold by construction.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice, product
from typing import Literal, NamedTuple, TypeAlias

from ..kernel.language.binding import bind, fresh
from ..kernel.language.terms import ONE, ZERO, Term, all_parts, make, number
from .rewriting import split_index

Outcome: TypeAlias = "tuple[int, ...]"
Cells: TypeAlias = "dict[Outcome, Term]"  # a value in each outcome
Source: TypeAlias = "tuple[tuple[int, ...], ...]"  # it sees the sum of each group of levels
_HALF, _RARE = Fraction(1, 2), Fraction(1, 100)
_SOURCES: tuple[Source, ...] = (((0,),), ((1,),), ((2,),), ((0, 1),), ((0,), (1,)), ())


class Form(NamedTuple):
    widths: tuple[int, ...]  # how many branches each level has
    odds: Fraction | None = None  # of the first branch; None leaves it to the search
    start: int = 1  # the time of the first level
    repeats: bool = False  # whether noise goes on for ever, with one law
    # Which sequences keep their last value. A walk is one that a rule compares with its past.
    stays: Literal["all", "none", "walks"] = "walks"

    @property
    def outcomes(self) -> list[Outcome]:
        return list(product(*map(range, self.widths)))

    @property
    def end(self) -> int:
        """The first time with no branching."""
        return self.start + len(self.widths)


CERTAIN = Form(())
_FORMS = (
    CERTAIN,
    Form((2,), _HALF),
    Form((2,), _HALF, stays="none"),
    Form((2, 2), _HALF, repeats=True),
    Form((2, 2), _HALF),
    Form((2,), _HALF, stays="all"),
    Form((2,)),
    Form((2,), _RARE),
    Form((2,), _HALF, start=0),
    Form((2, 2), _HALF, start=0),
    Form((3,)),
    Form((2, 2), repeats=True),
    Form((2, 2)),
    Form((2, 2), stays="none"),
    Form((2, 2, 2), _HALF, repeats=True),
    Form((2, 2, 2), _HALF),
)


class Tree:
    """`is_drawn` says that the levels are the first terms of one repeating draw."""

    def __init__(
        self,
        form: Form,
        hypotheses: Sequence[Term],
        sources: Mapping[Term, Source],
        drivers: Collection[Term],
    ) -> None:
        self.form, self._sources = form, sources
        self.parameters: list[Term] = []
        self.conditions: list[Term] = []
        self._fresh = {x for h in _independences(hypotheses) for x in h.free} | {*drivers}
        self._walks = _walks(hypotheses)
        self.is_drawn = bool(form.widths) and (form.repeats or _needs_draws(hypotheses, drivers))
        if self.is_drawn:
            self.chances = [self._chances(2)] * len(form.widths)
        else:
            self.chances = [self._chances(width) for width in form.widths]
        self._cells: dict[tuple[Term, int | None], Cells] = {}

    def _chances(self, width: int) -> list[Term]:
        if self.form.odds:
            return [number(self.form.odds), number(1 - self.form.odds)]
        if width == 1:
            return [ONE]
        self.parameters.append(p := fresh("real"))
        self.conditions += [make(">", p, ZERO), make("<", p, ONE)]
        return [p, *((ONE - p) * rest for rest in self._chances(width - 1))]

    def probability(self, outcome: Outcome) -> Term:
        total = ONE
        for chances, branch in zip(self.chances, outcome, strict=True):
            total = total * chances[branch]
        return total

    def repeats(self, x: Term) -> bool:
        return self.form.repeats and x.data[1] == "process" and x not in self._walks

    def is_fresh(self, x: Term) -> bool:
        """Whether each term of the sequence sees only its own level."""
        return x in self._fresh or self.repeats(x)

    def known_from(self, cells: Cells) -> int:
        """The first time at which the value is known."""
        levels = range(len(self.form.widths) + 1)
        sizes = (
            len({(o[:n], v) for o, v in cells.items()}) - len({o[:n] for o in cells})
            for n in levels
        )
        return self.form.start - 1 + list(sizes).index(0)

    def cells(self, x: Term, time: int | None = None) -> Cells:
        """Of a random variable, or of a sequence at a time from just before the tree to its end."""
        if (x, time) not in self._cells:
            values: dict[Outcome, Term] = {}
            first = self.form.start
            if time is not None and time > first and self.repeats(x):
                values = {outcome[:1]: v for outcome, v in self.cells(x, first).items()}
            cells = self._cells[x, time] = {}
            for outcome in self.form.outcomes:
                seen = _seen(self._source(x, time), outcome, self.form)
                if seen not in values:
                    values[seen] = fresh("real", x.shape)
                    self.parameters.append(values[seen])
                cells[outcome] = values[seen]
        return self._cells[x, time]

    def _source(self, x: Term, time: int | None) -> Source:
        every = tuple((level,) for level in range(len(self.form.widths)))
        if time is None:
            return self._sources.get(x, every)
        past = every[: time - self.form.start + 1] if time < self.form.end else ()
        return past[-1:] if self.is_fresh(x) else past

    def sequence(self, x: Term, value: Callable[[int], Term]) -> Term:
        """From its value at each time. Unless it stays or repeats, it ends in a constant."""
        k, form = fresh("integer"), self.form
        body = value(form.start - 1)
        is_kept = form.stays == "all" or (form.stays == "walks" and x in self._walks)
        stays = (is_kept and x not in self._fresh) or self.repeats(x) or not form.widths
        for time in range(form.start, form.end + (not stays)):
            body = make("if", make(">=", k, number(time)), value(time), body)
        return bind([k], body)


def trees_for(
    hypotheses: Sequence[Term], variables: Sequence[Term], drivers: Collection[Term]
) -> Iterator[Tree]:
    """The plainest first. `drivers` are the random sequences that a pinned one reads."""
    walks = _walks(hypotheses)
    has_noise = any(x.data[1] == "process" and x not in walks for x in variables)
    for form in _FORMS:
        is_binary = form.start == 1 and set(form.widths) <= {2}
        is_idle = (form.repeats and not has_noise) or (form.stays == "none" and not walks)
        is_idle |= form.stays == "all" and not has_noise
        if is_idle or (_needs_draws(hypotheses, drivers) and not is_binary):
            continue
        for sources in islice(_independent_sources(form, hypotheses), 2):
            yield Tree(form, hypotheses, sources, drivers)


def _seen(source: Source, outcome: Outcome, form: Form) -> Outcome:
    return tuple(sum(outcome[i] for i in group) % form.widths[group[0]] for group in source)


def _independences(hypotheses: Sequence[Term]) -> list[Term]:
    parts = (part for hypothesis in hypotheses for part in all_parts(hypothesis))
    return [part for part in parts if part.op in ("independent", "independent_of")]


def _needs_draws(hypotheses: Sequence[Term], drivers: Collection[Term]) -> bool:
    """Only of a repeating draw does the kernel see that it is independent at every time, and that
    a recurrence which reads it is known in time."""
    rules = [hypothesis for hypothesis in hypotheses if hypothesis.op == "forall"]
    return bool(drivers) or any(part.op == "independent_of" for part in _independences(rules))


def _walks(hypotheses: Sequence[Term]) -> set[Term]:
    return {x for rule in hypotheses if rule.op == "forall" for x in _stepped(rule)}


def _stepped(rule: Term) -> list[Term]:
    """The random sequences that it reads at two distances from its index."""
    k = rule.args[0].args[0]
    reads = (part.args for part in all_parts(rule) if part.op == "apply")
    counts = Counter(x for x, index in reads if x.is_random and split_index(index)[0] is k)
    return [x for x, count in counts.items() if count > 1]


def _independent_sources(form: Form, hypotheses: Sequence[Term]) -> Iterator[dict[Term, Source]]:
    """What each random variable may see, for the assumed independences to hold. The sum of two
    fair coins is independent of each, though not of both. Those that see most go first."""
    pairs = [
        [sorted((x for x in side.free if x.data[1] == "random"), key=str) for side in h.args]
        for h in hypotheses
        if h.op == "independent"
    ]
    variables = list(dict.fromkeys(x for pair in pairs for side in pair for x in side))[:4]
    options = [
        source
        for source in _SOURCES
        if all(max(g) < len(form.widths) and (len(g) == 1 or form.odds == _HALF) for g in source)
    ]

    def are_apart(sources: Mapping[Term, Source], pair: list[list[Term]]) -> bool:
        sides = [tuple(group for x in side for group in sources.get(x, ())) for side in pair]
        joint = {tuple(_seen(side, outcome, form) for side in sides) for outcome in form.outcomes}
        return len(joint) == len({a for a, _ in joint}) * len({b for _, b in joint})

    choices = product(options, repeat=len(variables))
    for choice in sorted(choices, key=lambda choice: choice.count(())):
        sources = dict(zip(variables, choice, strict=True))
        if all(are_apart(sources, pair) for pair in pairs):
            yield sources
