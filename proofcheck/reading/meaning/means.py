"""Means, probabilities, variances and covariances as claim text."""

from __future__ import annotations

import re
from typing import NamedTuple

from ...printing import PRODUCT, SIGN
from ..context.draws import INDEPENDENCE, PAIR
from ..context.knowledge import Knowledge
from ..context.uses import Use
from ..errors import Unread
from ..formulas.indices import index_node
from ..formulas.means import Mean, mean_of
from ..formulas.tree import Node, Symbol
from .choices import Choices, Misfit
from .conditioning import (
    History,
    Observed,
    conditioning,
    given_history,
    implied_history,
    is_about_next_step,
)
from .powers import with_superscript
from .translation import Translation
from .values import SCALAR, Value, called, negative, raised, scalar, times, total, transposed

DEFERRED = "\1"  # stands for a statement of independence, until the clock is set
_CONNECTIVES = {"\\cap": "and", "\\wedge": "and", "\\cup": "or", "\\vee": "or"}


class Independence(NamedTuple):
    statement: Node
    texts: tuple[str, ...]  # of its terms; none if it ranges over an index


class MeanTranslation(Translation):
    """Its first formula is the goal. `randomness.Completion` finishes what it writes."""

    def __init__(self, known: Knowledge, goal: Node, choices: Choices, is_cautious: bool) -> None:
        super().__init__(known, goal, choices, is_cautious)
        self.chance = known.usage.chance
        self.formulas: list[Node] = []
        self.independence: list[Independence] = []
        self.has_means = False
        self.histories: list[History] = []
        self.observed: Observed | None = None
        self.seen: list[str] = []  # the texts of what was observed
        self.now = ""
        self._implied: History | None = None
        self._depth = 0

    def formula(self, node: Node) -> str:
        if node.op == "property" and node.data in INDEPENDENCE:
            texts = () if self.bound else tuple(self.value(arg).text for arg in node.args)
            if node.data == PAIR and not texts:
                raise Unread("independence at every index")
            self.independence.append(Independence(node, texts))
            return f"{DEFERRED}{len(self.independence) - 1}"
        if self._depth == 0:
            self.formulas.append(node)
            node = self._with_implied_history(node)
        self._depth += 1
        try:
            return super().formula(node)
        finally:
            self._depth -= 1

    def _with_implied_history(self, node: Node) -> Node:
        is_goal = len(self.formulas) == 1
        time = implied_history(node, self.chance, is_goal)
        self._implied = time if is_goal else self._implied
        # The goal's `E` is the same operator in what is said of the same step.
        if not time and self._implied and is_about_next_step(node, self._implied, self.chance):
            time = self._implied
        return given_history(node, time) if time else node

    def _value(self, node: Node) -> Value:
        mean = mean_of(node)
        if mean is None:
            return super()._value(node)
        if mean.above is not None:
            whole = node._replace(args=(node.args[0].args[0], node.args[1]))
            return with_superscript(self, self.value(whole), mean.above, node)
        kinds = ("scalar",) if mean.word == "Pr" else ()
        return self._mean(mean) or self.opaque(node, f"this use of `{mean.word}`", kinds)

    def _mean(self, mean: Mean) -> Value | None:
        is_on_event = bool(mean.given) and all(map(_is_event, mean.given))
        time = self._time(mean._replace(given=()) if is_on_event else mean)
        operands = self._operands(mean)
        if time is None or not operands or any(map(self._has_sampled_index, operands)):
            return None
        self.has_means = True
        event = self._event(Node("fence", mean.given, ",")) if is_on_event else ""

        def average(value: Value) -> Value:
            if not event:
                return called("E", value.text + time, shape=value.shape)
            chance = called("Pr", event + time)
            self.require(f"{chance.text} > 0")
            weighted = called("E", times(called("if", event, "1", "0"), value).text + time)
            return Value(f"{weighted.text}/{chance.at(SIGN + 1)}", value.shape, PRODUCT)

        if mean.word == "Pr" and not event:
            return called("Pr", operands[0].text.removeprefix("if(").removesuffix(", 1, 0)") + time)
        if mean.word in ("E", "Pr"):
            return average(operands[0])
        first, last = operands[0], operands[-1]
        if mean.word == "Var" and not first.is_scalar:
            self.doubts.append("what the variance of a vector or a matrix is")
            return None
        if first.shape[1] or last.shape[1]:
            raise Misfit("a covariance takes scalars or vectors")
        return total([average(_outer(first, last)), negative(_outer(*map(average, (first, last))))])

    def _operands(self, mean: Mean) -> list[Value]:
        if mean.word == "Pr":
            if not (mean.operands and all(map(_is_event, mean.operands))):
                return []
            return [called("if", self._event(Node("fence", mean.operands, ",")), "1", "0")]
        is_too_many = len(mean.operands) > (2 if mean.word == "Cov" else 1)
        return [] if is_too_many else [self.value(operand) for operand in mean.operands]

    def _event(self, node: Node) -> str:
        if node.op == "relation":
            return self.formula(node)
        texts = [self._event(arg) for arg in node.args]
        word = _CONNECTIVES.get(node.data, "and")
        return texts[0] if len(texts) == 1 else f" {word} ".join(f"({text})" for text in texts)

    def _has_sampled_index(self, operand: Value) -> bool:
        """The claim language has no random integers."""
        return any(
            variable.sort in ("integer", "dim")
            and isinstance(key, tuple)
            and (key[0], False) in self.chance.possible
            and re.search(rf"\b{variable.name}\b", operand.text)
            for key, variable in self.variables.by_key.items()
        )

    def _time(self, mean: Mean) -> str | None:
        """What follows the operand, such as ` | t`."""
        if mean.is_plain:
            return ""
        given = conditioning(mean, self.chance)
        if isinstance(given, History):
            owners = {history.owner for history in (*self.histories, given)} - {None}
            if self.observed or len(owners) > 1:
                return None
            self.histories.append(given)
            index = index_node(given.letter, given.offset)
            self.count_with(index)
            return f" | {scalar(self.value(index), 'a time').text}"
        if given is None or self.histories or self._varies(given):
            return None
        if self.observed is None:
            self.observed, self.seen = given, [self.value(term).text for term in given.terms]
            self.now = self.variables.add("now", "now", "integer", SCALAR).name
        return f" | {self.now}" if given.key == self.observed.key else None

    def _varies(self, given: Observed) -> bool:
        return any(self.depends_on(term, bound) for term in given.terms for bound in self.bound)

    def use_of_variable(self, key: object) -> Use | None:
        """The paper's symbol behind a variable that is not opaque."""
        first = key[0] if isinstance(key, tuple) and key else None
        if isinstance(first, Symbol) and isinstance(key, tuple):
            is_estimate = key[2:] not in ((), ("",)) and self.chance.has_estimates(first)
            return Use(
                first.marked("given") if is_estimate else first,
                key[1] not in ("plain", "size", "function", "set"),
            )
        return None

    def node_of_variable(self, key: object, name: str) -> Node | None:
        """What an opaque variable stands for, or a member of a family of functions."""
        first = key[0] if isinstance(key, tuple) and key else None
        if name in self.parts:
            return self.parts[name].node
        return first if isinstance(first, Node) else None


def _is_event(node: Node) -> bool:
    if node.op == "fence" or (node.op == "binary" and node.data in _CONNECTIVES):
        return bool(node.args) and all(map(_is_event, node.args))
    orders = ("=", "\\neq", "<", ">", "\\leq", "\\geq")
    return node.op == "relation" and all(sign in orders for sign in node.data)


def _outer(left: Value, right: Value) -> Value:
    if left.is_scalar and left.text == right.text:
        return raised(left, Value("2"))
    return times(left, transposed(right))
