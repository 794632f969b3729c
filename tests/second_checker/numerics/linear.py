"""A recurrence whose step is `F*X + G` or `F*X*F' + G`."""

from ..errors import require
from ..language.binding import opened
from ..language.shapes import INTEGER, Sort
from ..language.terms import fresh, make, members, zeros
from ..logic.normal_forms import vanishes


class LinearRecurrence:
    """`factor` and `forcing` are `F` and `G` at `index`."""

    def __init__(self, recurrence, factor):
        require(recurrence.op == "recurrence" and len(recurrence.args) == 4, "no single recurrence")
        (self.first,), (step,) = members(recurrence)
        require(not step.free | self.first.free | factor.free, "the recurrence has variables")
        self.term, self.index = recurrence, fresh(INTEGER)
        state = fresh(Sort("real", recurrence.shape))
        self.factor = opened(factor, self.index)
        require(self.factor.shape == (recurrence.shape[0],) * 2, "`F` has the wrong shape")
        self.forcing = opened(step, self.index, zeros(recurrence.shape))
        linear = opened(step, self.index, state) - self.forcing
        is_square = state.shape == self.factor.shape
        self.is_congruence = is_square and vanishes(linear - self.factor * state * self.factor.T)
        if not self.is_congruence:
            require(vanishes(linear - self.factor * state), "the step is not linear with this `F`")

    def at(self, index):
        return make("recurrence", self.term.args[0], index, *self.term.args[2:], data=0)
