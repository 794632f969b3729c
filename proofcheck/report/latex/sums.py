"""A weighted sum of inequalities, as a sentence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...kernel.language.terms import FALSE, ONE, Term, gap, make, number, subterms
from ...kernel.scope import Scope
from .collecting import has_vectors, scalar_forms, simplest
from .forms import sign
from .narration import Ground, Narrator, capitalised
from .page import is_short, listed
from .routine import CONDITIONING, LINEARITY, MEANS, TAKING_OUT, TOWER
from .typeset import Typesetter
from .weights import ORDERS, Sum, length, weighted_sum
from .widths import LINE, width

_SIGNS = "the signs of the factors"
_SQUARES = "Since squares are nonnegative,"
_LONGEST_TO_FACTOR = 80  # symbols
_WIDEST_WEIGHT = 12.0  # ems, within a sentence
_LONGEST_ALGEBRA = 20 * LINE  # ems of weights and products, in an inequality between scalars


class SumWriter:
    """Each sentence stops before its result."""

    def __init__(self, out: Narrator, scope: Scope, signs: Typesetter) -> None:
        """`signs` sets a term so that its sign stays in sight."""
        self._out, self._scope, self._signs = out, scope, signs

    def weight(self, weight: Term) -> str:
        setter, scope = self._out.setter, self._scope
        if weight is ONE or scope.normal.vanishes(weight - ONE):
            return "1"
        forms = (form for w in (setter.tidied(weight), weight) for form in scalar_forms(scope, w))
        signed = [-form if is_negative else form for is_negative, form in forms]
        return min(map(setter.term, [*signed, weight]), key=width)

    def is_too_long(self, total: Sum) -> bool:
        """A long polynomial certificate. One with vectors is the heart of a proof, and stays."""
        terms = [*(weight for weight, _ in total.parts), *filter(None, [total.rest])]
        if not all(part.is_scalar for term in terms for part in _polynomial_parts(term)):
            return False
        return sum(width(self._signs.term(term)) for term in terms) > _LONGEST_ALGEBRA

    def mention(self, grounds: Sequence[Ground]) -> None:
        facts = self._out.cited([fact for fact in grounds if isinstance(fact, Term)])
        laws = self._out.cited([law for law in grounds if isinstance(law, str)])
        sources = listed([*facts, "the other hypotheses" if facts else "the hypotheses"])
        self._out.page.say(
            f"A long sum of squares and products of {sources} is in the certificate."
            f" {capitalised('by ' + listed(laws) + ', it' if laws else 'it')} gives"
        )

    def write_form(self, fact: Term, form: Term, grounds: Sequence[Ground]) -> None:
        """A sign, stated of its form alone, of which the fact's own term is the expansion."""
        out = self._out
        out.page.say(_by_signs(form, out.cited(grounds), fact.op))
        formula = f"{self._signs.term(form)} {sign(fact.op, False)} 0"
        out.page.display(formula, label=out.label(fact, always=True))
        out.stated(fact)

    def rest(self, rest: Term | None, grounds: Sequence[Ground], result: Term) -> list[str]:
        """How the sum cites its part that is nonnegative by its form, displayed first if long."""
        if rest is None or not rest.free:
            return []
        is_strict = result is FALSE or result.op in ("<", ">", "!=", "invertible")
        order = ">" if is_strict and self._scope.signs.compares(">", rest) else ">="
        formula = f"{self._signs.term(self._gathered(rest))} {sign(order, not rest.is_scalar)} 0"
        if is_short(formula):
            return [f"${formula}$"]
        orders = [fact for fact in grounds if isinstance(fact, Term) and fact.op in ORDERS]
        signs = self._out.cited(weighted_sum(self._scope, rest, orders).used)
        page = self._out.page
        page.say(_by_signs(rest, signs, order))
        page.display(formula, label=(label := page.new_label()))
        return [rf"\eqref{{{label}}}"]

    def _gathered(self, rest: Term) -> Term:
        """`b*x` for `(b - 1)*x + x`, if its sign is as plain."""
        if rest.op != "add" or not rest.is_scalar or length(rest) > _LONGEST_TO_FACTOR:
            return rest
        if has_vectors(rest):
            return rest
        is_negative, short = simplest(self._scope, rest)
        is_shorter = not is_negative and short.op != "add" and 3 * length(short) < 2 * length(rest)
        return short if is_shorter and self._scope.signs.compares(">=", short) else rest

    def squared(self, total: Sum, result: Term) -> Term | None:
        """The one inequality of the sum, if the result is that between the squares of its sides."""
        if len(total.parts) != 1 or result.op not in ORDERS or not result.args[0].is_scalar:
            return None
        fact, scope = total.parts[0].fact, self._scope
        if fact.op not in ORDERS or not fact.args[0].is_scalar:
            return None
        small, large = fact.args if fact.op[0] == "<" else fact.args[::-1]
        if not scope.signs.compares(">=", small):
            return None
        differences = (b - a - gap(result) for a in _squares(small) for b in _squares(large))
        return fact if any(map(scope.normal.vanishes, differences)) else None

    def write(self, total: Sum, grounds: Sequence[Ground], result: Term) -> None:
        """As in: adding (1) and (2) with the weights w and 1, and using the recursion, we get."""
        out, page = self._out, self._out.page
        facts = [fact for _, fact in total.parts]
        others = [ground for ground in grounds if ground not in facts]
        rest = self.rest(total.rest, others, result)
        names = [out.citation(fact) for fact in facts]
        weights = [self.weight(weight) for weight, _ in total.parts]
        divisor = self.weight(total.divisor)
        if len(names) == 1 and not rest:
            weights, divisor = [self.weight(total.parts[0].weight / total.divisor)], "1"
        if any(width(weight) > _WIDEST_WEIGHT for weight in weights):
            page.say(f"Give {listed(names)} the weight{'s' * (len(names) > 1)}")
            page.together([[weight] for weight in weights])
            them = "them" if names[1:] else "it"
            clauses = [
                f"adding {listed([them, *rest])}" if rest or names[1:] else "multiplying by it"
            ]
        else:
            clauses = _adding(names, weights, rest)
        means, others = taking_means(others, result)
        clauses += means
        if cited := out.cited(others):
            clauses.append(f"using {listed(cited)}")
        if divisor != "1":
            clauses.append(self._scaling(total.divisor, divisor))
        sentence = ", ".join([*clauses[:-1], "and " * bool(clauses[1:]) + clauses[-1]])
        page.say(f"{capitalised(sentence)}, we get")

    def _scaling(self, divisor: Term, text: str) -> str:
        inverse = self.weight(ONE / divisor)
        verb, text = min(("dividing", text), ("multiplying", inverse), key=lambda p: width(p[1]))
        return f"{verb} by ${text}$" if is_short(text) else "rescaling"


def _squares(side: Term) -> list[Term]:
    is_length = side.op == "norm" and side.args[0].shape[1] == 1
    inner = [make("transpose", side.args[0]) * side.args[0]] if is_length else []
    return [side ** number(2), *inner]


def _by_signs(form: Term, cited: Sequence[str], order: str) -> str:
    if not cited and order in ("<=", ">=") and _is_of_squares(form):
        return _SQUARES
    return f"By {listed([*cited, _SIGNS])},"


def _is_of_squares(term: Term) -> bool:
    """Whether each summand is a square, with a weight that has no difference in it."""
    args = term.args
    if term.op == "add":
        return all(map(_is_of_squares, args))
    if term.op == "pow":
        return args[1] is number(2)
    if term.op == "mul" and not args[1].is_scalar:
        row = args[0].args[1] if args[0].op == "mul" and args[0].args[0].is_scalar else args[0]
        return term.is_scalar and row is make("transpose", args[1])
    if term.op not in ("mul", "div"):
        return False
    pairs = [args, args[::-1]] if term.op == "mul" else [args]
    return any(_is_of_squares(square) and not _has_difference(weight) for square, weight in pairs)


def _has_difference(term: Term) -> bool:
    return any(part.op == "neg" or (part.op == "num" and part.data < 0) for part in subterms(term))


def taking_means(grounds: Sequence[Ground], result: Term) -> tuple[list[str], list[Ground]]:
    """The clauses that say how the means are taken, if they are, and the other grounds."""
    if MEANS not in grounds:
        return [], list(grounds)
    pasts = [g for g in grounds if isinstance(g, str) and g.startswith(CONDITIONING)]
    is_conditional = {"E", "given"} & {part.op for part in subterms(result)} == {"given"}
    if not (pasts and (TOWER in grounds or is_conditional)):
        return [MEANS], [ground for ground in grounds if ground not in (MEANS, LINEARITY)]
    given = listed([past.removeprefix(CONDITIONING) for past in pasts])
    others = [ground for ground in grounds if ground not in (MEANS, LINEARITY, TOWER, *pasts)]
    how = f"given {given}" if is_conditional else f"(first given {given}, by {TOWER})"
    if is_conditional and TOWER in grounds:
        others.append(TOWER)
    clauses = [f"{MEANS} {how}", *[TAKING_OUT] * (TAKING_OUT in others)]
    return clauses, [ground for ground in others if ground != TAKING_OUT]


def _adding(names: list[str], weights: list[str], rest: list[str]) -> list[str]:
    if len(names) == 1 and not rest:
        is_scaled = weights != ["1"]
        return [
            f"multiplying {names[0]} by ${weights[0]}$" if is_scaled else f"rearranging {names[0]}"
        ]
    scaled = [(name, w) for name, w in zip(names, weights, strict=True) if w != "1"]
    plain = [name for name, w in zip(names, weights, strict=True) if w == "1"] + rest
    if not scaled or (len(scaled) == 1 and not scaled[0][0].startswith("$")):
        return [f"adding {listed([*plain, *(f'${w}$ times {name}' for name, w in scaled)])}"]
    factors = listed([f"${weight}$" for weight in [*weights, *["1"] * len(rest)]])
    return [f"adding {listed([*names, *rest])} with the weights {factors}"]


def _polynomial_parts(term: Term) -> Iterator[Term]:
    """The factors of its summands. A norm, say, is one scalar."""
    if term.op in ("add", "neg", "mul", "div", "pow"):
        for arg in term.args:
            yield from _polynomial_parts(arg)
    else:
        yield term
