"""Functions, and families of them such as `f_i` and `F(x; \\xi)`.

For a proof each member is a function of its own. For a refutation, a family whose mean may
matter is taken to be all one function: that meets whatever its mean is meant to be.
"""

from __future__ import annotations

from typing import NamedTuple

from ..context.knowledge import Fact
from ..context.names import call_of
from ..context.usage import head
from ..errors import Unread
from ..formulas.indices import is_drawn_index, is_index
from ..formulas.means import mean_of, means_in
from ..formulas.tree import Node, Symbol, bare, number, parts, symbols
from .choices import Misfit
from .reading import Reading
from .scripts import unscripted
from .sums import index_of
from .values import Axis, Value, alike
from .variables import Variable

_ONE = number(1)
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
    if member.is_alone or not reading.is_cautious:
        return False
    if any(fact.defines == symbol and not term_of_total(fact) for fact in known.facts):
        return False
    if member.name.op == "sub" and not symbols(member.name.args[1]):
        if symbol not in known.usage.counted:
            return False
    options = [(False, 0), (True, 0.01)] if is_about_values(reading.goal) else [(True, 0)]
    is_alike = reading.choices.choose(("alike", symbol), options)
    if not is_alike and any(reading.depends_on(member.node, bound) for bound in reading.bound):
        raise Misfit(f"`{symbol}` varies")
    return is_alike


def is_about_values(link: Node) -> bool:
    """An equation with no sum and no mean owes nothing to how a family makes up its mean."""
    return link.data == ("=",) and not means_in(link) and not any(map(index_of, parts(link)))


def function_of(reading: Reading, member: Member, point: Value | None) -> Variable:
    if varies(reading, member):
        raise Unread(f"what holds for every `{member.symbol}`")
    symbol, known = member.symbol, reading.known
    if _is_taken_alike(reading, member):
        reading.alike.add(symbol)
        means = (fact.defines for fact in known.facts if fact.defines and averaged(fact) == symbol)
        symbol = next(means, symbol)
        member = Member(symbol, Node("symbol", data=symbol))
    if member.is_alone and (symbol, "call") in known.abbreviations:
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


def term_of_total(fact: Fact) -> Node | None:
    """The `f_i(x)` of a definition such as `f(x) = \\frac1n \\sum_i f_i(x)`."""
    call = call_of(fact.formula.args[0]) if fact.defines else None
    if call is None or len(call[1]) != 1:
        return None
    body = fact.formula.args[1]
    if body.op == "product" and len(body.args) == 2 and body.args[0].data == "frac":
        body = body.args[1]
    mean = mean_of(body)
    if not (index_of(body, ("sum",)) or (mean and mean.word == "E" and not mean.given)):
        return None
    term = bare(body.args[1])
    name, arguments = call_of(term) or (term, ())
    member = member_of(name, arguments) if arguments[:1] == call[1] else None
    return term if member and not member.is_alone else None


def averaged(fact: Fact) -> Symbol | None:
    """The family whose mean it defines."""
    term = term_of_total(fact)
    if term is None:
        return None
    body = fact.formula.args[1]
    if body.op == "product":
        share, (_, below, above) = body.args[0].args[0], unscripted(body.args[1].args[0])
        is_whole = above is None or (above == share.args[1] and below and below.args[1:] == (_ONE,))
        is_a_mean = is_whole and share.args[0] == _ONE and share.args[1].op == "symbol"
    else:
        is_a_mean = bool(mean_of(body))
    return head(term.args[0]) if is_a_mean else None
