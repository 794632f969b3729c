"""What a mean is conditioned on, as a time of the claim's one clock.

The history of a method, as in `E_t`, is the time `t` itself. Any other knowledge, such as some
observations, is an arbitrary integer `now`, at which nothing is known but what the claim says. A
claim has one kind of conditioning, since two need not be comparable; a mean of another is opaque.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from ..context.chance import Chance
from ..context.clock import moment_of
from ..context.uses import Use, inside, outside_means, use_of, uses
from ..formulas.indices import index_node
from ..formulas.means import Mean, mean_of, means_in
from ..formulas.tree import Node, Symbol, parts, rebuilt


class History(NamedTuple):
    letter: Symbol | None
    offset: int
    owner: Symbol | None = None  # the filtration or the noise that names it
    is_exact: bool = True  # the paper itself conditions on the whole history


class Observed(NamedTuple):
    key: Hashable
    terms: tuple[Node, ...]  # that are known
    is_given: bool = True  # else the mean is over one variable, as in `E_xi`


def conditioning(mean: Mean, chance: Chance) -> History | Observed | None:
    if moment := moment_of(mean):
        return History(moment.letter, moment.offset, moment.history)
    if mean.below is not None:
        return None if mean.given else _over(mean, mean.below, chance)
    terms = tuple(term for item in mean.given for term in _listed(item))
    found = [use for term in terms if (use := use_of(term))]
    if not terms or len(found) < len(terms):
        return None
    is_run = any(_is_dots(part) for item in mean.given for part in parts(item))
    timed = [use for use in found if use.letter]
    if timed and _is_the_history(mean, timed, is_run, chance):
        offset = max(use.offset + chance.clock.lag(use.symbol) for use in timed)
        return History(timed[0].letter, offset, None, is_exact=False)
    return Observed((frozenset(found), is_run), terms)


def _is_dots(node: Node) -> bool:
    return node.op == "other" and node.data == "\\ldots"


def _listed(item: Node) -> list[Node]:
    """A comma may be missing beside the dots."""
    has_dots = item.op == "product" and any(map(_is_dots, item.args))
    return [term for term in (item.args if has_dots else (item,)) if not _is_dots(term)]


def _is_the_history(mean: Mean, given: list[Use], is_run: bool, chance: Chance) -> bool:
    """Whether all of the past that stands in the mean is made of the given terms."""
    clock, letter = chance.clock, given[0].letter
    symbols = {use.symbol for use in given}
    if any(use.letter != letter for use in given):
        return False
    time = max(use.offset + clock.lag(use.symbol) for use in given)
    past = [
        use
        for use in inside(mean)
        if use.is_indexed and chance.may_be_random(use.name)
        if use.letter != letter or use.offset + clock.lag(use.symbol) <= time
        if use.letter is None or use.letter.letter not in ("i", "j", "unknown")
    ]
    if symbols <= clock.iterates:
        return all(u in given or (is_run and u.symbol in symbols) for u in past)
    drawn = {(symbol, True) for symbol in symbols}
    drives = any(clock.sources(iterate) == drawn for iterate in clock.iterates)
    return is_run and drives and all(clock.sources(use.symbol) <= drawn for use in past)


def _over(mean: Mean, below: Node, chance: Chance) -> History | Observed | None:
    drawn = below.args[0] if below.op == "relation" else below
    noise = use_of(drawn)
    if noise is None or noise.letter is None:
        return Observed(drawn, (), is_given=False)
    clock = chance.clock
    time = noise.offset + clock.lag(noise.symbol)
    for use in inside(mean):
        if use.letter == noise.letter and use.offset + clock.lag(use.symbol) > time:
            return None
    return History(noise.letter, time - 1, noise.symbol, is_exact=False)


def implied_history(formula: Node, chance: Chance, is_goal: bool) -> History | None:
    """Of a plain mean that is compared with something random, as in `E[g_t] = grad f(x_t)`."""
    clock = chance.clock
    outside = [u for u in outside_means(formula) if u.letter and chance.may_be_random(u.name)]
    means = [mean for mean in means_in(formula) if mean.is_plain]
    if not means or _has_ranges(formula) or len({use.letter for use in outside}) != 1:
        return None
    time = History(outside[0].letter, max(u.offset + clock.lag(u.symbol) for u in outside))
    has_future = [
        _latest(mean, time, chance) > time.offset or (not is_goal and _has_draw(mean, time, chance))
        for mean in means
    ]
    return time._replace(is_exact=False) if all(has_future) else None


def _latest(mean: Mean, time: History, chance: Chance) -> int:
    random = (u for u in inside(mean) if u.letter == time.letter and chance.may_be_random(u.name))
    return max((u.offset + chance.clock.lag(u.symbol) for u in random), default=time.offset)


def _has_draw(mean: Mean, time: History, chance: Chance) -> bool:
    """As the `f_i` of a sampled `i` is."""
    return any(u.letter != time.letter and chance.may_be_random(u.name) for u in inside(mean))


def is_about_next_step(formula: Node, time: History, chance: Chance) -> bool:
    means = (mean for mean in means_in(formula) if mean.is_plain)
    return not _has_ranges(formula) and all(
        _latest(mean, time, chance) == time.offset + 1 for mean in means
    )


def _has_ranges(formula: Node) -> bool:
    return any(part.op == "word" and part.data in ("sum", "prod") for part in parts(formula))


def given_history(formula: Node, time: History) -> Node:
    """With its plain means taken at that time."""

    def changed(part: Node) -> Node:
        mean = mean_of(part)
        if mean is None or not mean.is_plain or mean.above:
            return part
        operator = Node("sub", (part.args[0], index_node(time.letter, time.offset)))
        return part._replace(args=(operator, part.args[1]))

    return rebuilt(formula, changed)


def is_earlier(seen: Observed, noise: Node) -> bool:
    """Whether all that was observed comes before that term."""
    own = use_of(noise)
    found = [use for term in seen.terms for use in uses(term)]
    timed = [use for use in found if use.letter]
    if own is None or not timed or not all(use.is_indexed for use in found):
        return False
    return all(use.letter == own.letter and use.offset < own.offset for use in timed)
