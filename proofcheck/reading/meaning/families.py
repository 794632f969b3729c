"""Functions, and families of them such as `f_i` and `F(x; \\xi)`.

For a proof each member is a function of its own. For a refutation, a family that is summed or
averaged is taken to be all one function: that meets whatever its mean is meant to be.
"""

from __future__ import annotations

from typing import NamedTuple

from ..context.knowledge import Abbreviation
from ..context.usage import head
from ..errors import Unread
from ..formulas.indices import is_drawn_index, is_index
from ..formulas.means import mean_of, means_in
from ..formulas.tree import Node, Symbol, bare, number, parts, symbols
from .choices import Misfit
from .reading import Reading
from .sums import index_of
from .values import Axis, Value, alike
from .variables import Variable

_NOISES = ("xi", "zeta", "omega", "varsigma", *"zZijBSD")
_FUNCTION_LETTERS = (*"fghFP", "phi", "varphi", "psi", "Phi", "Psi", "ell")


class Member(NamedTuple):
    symbol: Symbol
    name: Node  # with its indices
    noise: Node | None = None

    @property
    def is_alone(self) -> bool:
        return self.name.op == "symbol" and self.noise is None

    @property
    def node(self) -> Node:
        return Node("product", (self.name, self.noise)) if self.noise else self.name


def member_of(name: Node, arguments: tuple[Node, ...]) -> Member | None:
    """The function that is taken at the first of the arguments."""
    symbol, others = head(name), arguments[1:]
    if symbol is None or len(others) > 1 or any(a.op in ("given", "relation") for a in arguments):
        return None
    if others and not ((noise := head(others[0])) and noise.letter in _NOISES):
        return None
    if name.op == "sub" and not (is_index(name.args[1]) or _is_a_draw(name.args[1])):
        return None
    return Member(symbol, name, *others)


def _is_a_draw(script: Node) -> bool:
    noise = head(script)
    return is_drawn_index(script) or bool(noise and noise.letter in _NOISES)


def is_usual_function(reading: Reading, symbol: Symbol) -> bool:
    declared = reading.known.declarations.get(symbol)
    if declared:
        return declared.kind in ("function", "map")
    return symbol.letter in _FUNCTION_LETTERS and not symbol.is_bold


def varies(reading: Reading, member: Member) -> bool:
    """Whether it changes with a bound variable, so that no one function stands for it."""
    if _is_taken_alike(reading, member):
        return False
    return any(reading.depends_on(member.node, bound) for bound in reading.bound)


def _is_taken_alike(reading: Reading, member: Member) -> bool:
    known, symbol = reading.known, member.symbol
    if member.is_alone or not reading.is_cautious or any(f.defines == symbol for f in known.facts):
        return False
    if member.name.op == "sub" and not symbols(member.name.args[1]):
        if symbol not in known.usage.counted:
            return False
    is_averaged = bool(means_in(reading.goal)) or any(map(index_of, parts(reading.goal)))
    options = [(True, 0)] if is_averaged else [(False, 0), (True, 0.01)]
    is_alike = reading.choices.choose(("alike", symbol), options)
    if not is_alike and any(reading.depends_on(member.node, bound) for bound in reading.bound):
        raise Misfit(f"`{symbol}` varies")
    return is_alike


def function_of(reading: Reading, member: Member, point: Value | None) -> Variable:
    if varies(reading, member):
        raise Unread(f"what holds for every `{member.symbol}`")
    symbol, known = member.symbol, reading.known
    if _is_taken_alike(reading, member):
        reading.alike.add(symbol)
        means = (s for (s, _), a in known.abbreviations.items() if averaged(a) == symbol)
        symbol = next(means, symbol)
        member = Member(symbol, Node("symbol", data=symbol))
    abbreviation = known.abbreviations.get((symbol, "call"))
    if abbreviation and member.is_alone and not averaged(abbreviation):
        reading.doubt(f"the definition of `{symbol}`")
    key = (symbol, "function") if member.is_alone else (member.node, "function")
    if key not in reading.variables.by_key:
        _declare(reading, key, member)
    function = reading.variables.by_key[key]
    if point is not None and not point.is_zero:
        alike(point, Value("", (function.shape[1], None)))
    return function


def _declare(reading: Reading, key: tuple[Symbol | Node, str], member: Member) -> None:
    symbol, choices = member.symbol, reading.choices
    declared = reading.known.declarations.get(symbol)
    is_map = declared.kind == "map" if declared else symbol.is_bold
    doubt = 3 if declared else 2 if symbol.letter in ("f", "ell") else 0.2
    sort = choices.choose(("values", symbol), [("function", 0), ("map", doubt * (-1) ** is_map)])
    if declared and declared.sizes and declared.kind in ("function", "map"):
        size = reading.size(declared.sizes[0])
    else:
        tie = -0.005 if reading.is_cautious else 0.005
        is_wide = choices.choose(("argument", symbol), [(True, 0), (False, tie)])
        size = Axis() if is_wide else None
    wish = "_".join(str(part.data) for part in parts(member.node) if not part.args)
    reading.variables.add(key, wish, sort, (Axis() if sort == "map" else None, size))


def averaged(abbreviation: Abbreviation) -> Symbol | None:
    """The family whose mean it is, as in `f(x) = \\frac1n \\sum_i f_i(x)`."""
    term = averaged_term(abbreviation.body)
    if term is None or term.op != "product" or len(term.args) != 2:
        return None
    name, fence = term.args
    member = member_of(name, fence.args) if fence.op == "fence" and fence.args else None
    point = tuple(Node("symbol", data=parameter) for parameter in abbreviation.parameters)
    return member.symbol if member and not member.is_alone and fence.args[:1] == point else None


def averaged_term(body: Node) -> Node | None:
    if (mean := mean_of(body)) and mean.word == "E" and not mean.given:
        return bare(mean.operands[0])
    if body.op != "product" or len(body.args) != 2 or not index_of(body.args[1]):
        return None
    weight, (operator, term) = body.args[0], body.args[1].args
    share = weight.args[0] if weight.data == "frac" else weight
    if share.op != "div" or share.args[0] != number(1) or share.args[1].op != "symbol":
        return None
    is_whole = operator.op != "sup" or (
        operator.args[1] == share.args[1] and operator.args[0].args[1].args[1:] == (number(1),)
    )
    return bare(term) if is_whole else None
