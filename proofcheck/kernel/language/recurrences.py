"""Translates a `let` with a step into a term: alone, or with the others that it is coupled to.

Which are coupled shows only while a step is being read. When it leads back to a recurrence that is
already open, that one starts again with the larger group.
"""

from __future__ import annotations

from itertools import islice, product
from typing import TYPE_CHECKING

from .. import limits
from ..errors import InputError
from .binding import bind, fresh, shifted
from .inference import Draft, any_zeros, built, lifted, unify
from .shapes import SCALAR
from .syntax import Node
from .terms import ZERO, Term, make, number, variable, zeros

if TYPE_CHECKING:
    from .names import Let, Locals, Names

_SHAPES_TRIED = 64


class _Open:
    """Recurrences whose steps are being read, and their values at the index and the next."""

    def __init__(self, name: str, let: Let, start: Term, fixed: tuple[Draft, ...]) -> None:
        self.members, self.fixed, self.start = {name: let}, fixed, start
        self.restart()

    def restart(self) -> None:
        self.time = fresh("integer")
        self.current: dict[str, Draft] = {}
        self.following: dict[str, Draft] = {}

    def parameters(self, let: Let) -> Locals:
        return dict(zip(let.parameters, (*self.fixed, self.time), strict=True))


class _Coupled(Exception):
    def __init__(self, group: _Open) -> None:
        self.group = group


class Recurrences:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._open: list[_Open] = []
        self._previous: set[str] = set()  # the variables that stand for previous values

    def is_read_in(self, term: Term) -> bool:
        """Whether the term has the previous value of a recurrence whose step is being read."""
        return any(x.data[0] in self._previous for x in term.free)

    def inside(self, use: Node, arguments: tuple[Draft, ...]) -> Draft | None:
        """The value of a call made from its own step; None for any other call."""
        name = use.data
        group = next((group for group in self._open if name in group.members), None)
        if group is None:
            return None
        *fixed, index = arguments
        if tuple(fixed) == group.fixed:
            if index is group.start:
                return self._first(group, name)
            if index is group.time and name in group.current:
                return group.current[name]
            if index is shifted(group.time, 1):
                if name not in group.following:
                    message = f"this is circular: the next `{name}` is known only below its step"
                    raise InputError(message, use.position)
                return group.following[name]
        if group is self._open[-1]:
            message = f"the step of `{name}` may use only its previous value; for more, stack the"
            raise InputError(f"{message} values in a vector, or add a recurrence", use.position)
        for later in self._open[self._open.index(group) + 1 :]:
            group.members |= later.members
        raise _Coupled(group)

    def term(self, use: Node, let: Let, start: Term, arguments: tuple[Draft, ...]) -> Draft:
        group = _Open(use.data, let, start, arguments[:-1])
        self._open.append(group)
        try:
            while True:
                try:
                    translate = self._alone if len(group.members) == 1 else self._together
                    return translate(group, use, arguments[-1])
                except _Coupled as found:
                    if found.group is not group:
                        raise
        finally:
            self._open.pop()

    def _first(self, group: _Open, name: str) -> Draft:
        let = group.members[name]
        fixed: Locals = dict(zip(let.parameters, group.fixed, strict=False))
        return self._names.expression(let.body, fixed)

    def _next(self, group: _Open, name: str) -> Draft:
        let = group.members[name]
        if let.step is None:
            raise InputError("a recurrence needs both its first value and its step")
        return self._names.expression(let.step, group.parameters(let))

    def _alone(self, group: _Open, use: Node, index: Draft) -> Draft:
        name, start = use.data, group.start

        def starting_from(first: Draft) -> Draft:
            group.restart()
            time, seed = group.time, fresh("real").data[0]
            self._previous.add(seed)
            previous = group.current[name] = lifted(
                first.shape, [first], lambda like: variable(seed, "real", like.shape), use.position
            )
            following = self._next(group, name)
            unify(first.shape, following.shape)

            def build(before: Term, after: Term, initial: Term, at: Term) -> Term:
                function = bind([time, before], after)
                wished = group.members[name].parameters[-1], name
                self._names.bound_names.setdefault(function, wished)
                return make("recurrence", function, start, initial, at)

            return lifted(first.shape, [previous, following, first, index], build, use.position)

        first = self._first(group, name)
        try:
            return starting_from(first)
        except InputError:
            if first is not ZERO:
                raise
            return starting_from(any_zeros(use.position))

    def _together(self, group: _Open, use: Node, index: Draft) -> Term:
        order = sorted(group.members, key=lambda name: group.members[name].rank)
        if len(order) > limits.COUPLED:
            raise InputError(f"more than {limits.COUPLED} recurrences use each other")
        for name, let in group.members.items():
            if let.start is not group.start or len(let.parameters) != len(group.fixed) + 1:
                message = f"`{name}` and `{use.data}` use each other, so they need the same start"
                raise InputError(f"{message} and parameters")
        group.restart()
        firsts = [built(self._first(group, name)) for name in order]
        # A first value 0 may have the shape of any other.
        blanks = [zeros(shape) for shape in dict.fromkeys([SCALAR, *(f.shape for f in firsts)])]
        errors = []
        for tried in islice(
            product(*(blanks if f is ZERO else [f] for f in firsts)), _SHAPES_TRIED
        ):
            try:
                terms = self._system(group, dict(zip(order, tried, strict=True)), built(index))
            except InputError as error:
                errors.append(error)
                continue
            for name, term in terms.items():  # so that each can be printed by its name
                self._names.expansions[name, (*group.fixed, index)] = term
            return terms[use.data]
        raise errors[-1]

    def _system(self, group: _Open, firsts: dict[str, Term], index: Term) -> dict[str, Term]:
        group.restart()
        previous = [fresh("real", first.shape) for first in firsts.values()]
        self._previous.update(x.data[0] for x in previous)
        group.current = dict(zip(firsts, previous, strict=True))
        steps = []
        for name in firsts:
            following = group.following[name] = built(self._next(group, name))
            steps.append(bind([group.time, *previous], following))
            wished = group.members[name].parameters[-1], *firsts
            self._names.bound_names.setdefault(steps[-1], wished)
        return {
            name: make("coupled", *steps, *firsts.values(), group.start, number(which), index)
            for which, name in enumerate(firsts, 1)
        }
