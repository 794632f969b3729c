"""A numerical step: its method, and the estimate on which its result rests."""

from __future__ import annotations

from decimal import ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from functools import reduce
from operator import mul

from ...kernel.errors import KernelError
from ...kernel.language.binding import apply, integer_range
from ...kernel.language.terms import (
    INFINITY,
    ONE,
    ZERO,
    Term,
    conjuncts,
    gap,
    make,
    number,
    subterms,
    variable,
)
from ...kernel.numerics.calculus import Calculus
from ...kernel.numerics.expansions import Expansion, Scale, Tail
from ...kernel.numerics.intervals import bounds
from ...kernel.rules.asymptotics import expanded
from ...kernel.rules.enclosure import evaluator_for, order_of, whole_number
from .forms import decimal, sign
from .narration import Narrator
from .page import listed
from .replay import Deduction
from .tidying import Tidier
from .typeset import Typesetter

_SHOWN_TERMS = 3  # of an expansion, before its order of error
_SHOWN_CUTS = 6
_SHOWN_DIGITS = 8


def write_method(out: Narrator, step: Deduction) -> None:
    """Sentences that come before the one that states the result."""
    if step.rule == "asymptotic":
        _asymptotic(out, step)
    elif step.rule == "adjoint":
        _adjoint(out, step)
    elif step.rule in ("pieces", "root"):
        _pieces(out, step)


def _letters(out: Narrator, step: Deduction, *wishes: str) -> list[str]:
    """Names that the claim does not use."""
    taken = step.scope.names.meanings
    options = ((wish, f"{wish}hat", f"{wish}tilde", f"{wish}bar", f"{wish}_aux") for wish in wishes)
    return [next((name for name in names if name not in taken), names[-1]) for names in options]


def _over_index(out: Narrator, step: Deduction, wish: str) -> tuple[Term, Typesetter]:
    (name,) = _letters(out, step, wish)
    setter = out.setter.binding(name, "integer")
    setter.tidied = Tidier(step.scope, (), False)
    return variable(name, "integer"), setter


def _asymptotic(out: Narrator, step: Deduction) -> None:
    names, record, page = step.scope.names, step.record, out.page
    n, setter = _over_index(out, step, "n")
    is_limit = "term" in record
    term = names.term(record["term"]) if is_limit else step.shows
    start = names.term(record["start"]) if is_limit else integer_range(term)[0]
    body = apply(term.args[0], n) if is_limit else apply(term.args[0], n).args[1]
    functions = [
        names.function(record[k], "integer") for k in ("F", "form", "bound") if k in record
    ]
    tail = rf"${setter.term(n)} \ge {setter.term(start)}$"
    recurrences = [part for part in subterms(body) if part.op == "recurrence" and n in part.free]
    if functions and recurrences:
        x = setter.term(make("recurrence", *recurrences[0].args[:3], n))
        letters = [setter.symbols[name] for name in _letters(out, step, "Y", "W", "K")]
        (y, w), k = (f"{letter}( {setter.term(n)} )" for letter in letters[:2]), letters[2]
        below = sign("<=", not recurrences[0].is_scalar)
        step_to = setter.term(make("recurrence", *recurrences[0].args[:3], n + ONE))
        linear = rf"\mathcal{{L}}_{{{setter.term(n)}}}"
        forcing = f"{setter.symbols[_letters(out, step, 'G')[0]]}( {setter.term(n)} )"
        page.say(f"We compare ${x}$ with an approximate solution ${y}$, within a margin ${w}$:")
        pairs = zip((y, w), functions[1:], strict=True)
        page.chains([[name, f"= {setter.term(apply(function, n))}"] for name, function in pairs])
        page.say(
            f"Write the recurrence as ${step_to} = {linear}( {x} ) + {forcing}$, with ${linear}$"
            f" linear; it keeps the order. For {tail}, expansions with bounded remainders give"
        )
        y1, w1 = (f"{letter}( {setter.term(n + ONE)} )" for letter in letters[:2])
        page.display(
            rf"\pm \bigl( {y1} - {linear}( {y} ) - {forcing} \bigr)",
            f"{below} {w1} - {linear}( {w} )",
        )
        scale = f"{k} " * is_limit
        first = rf"for some ${k} \ge 1$" if is_limit else "by interval arithmetic"
        page.say(f"So the following holds at the start, {first}, and passes to every later index:")
        page.display(f"-{scale}{w}", f"{below} {x} - {y}", f"{below} {scale}{w}")
    try:
        evaluator = evaluator_for(record, step.premises)
        first_index = whole_number(evaluator.number(start))
        calculus = expanded(
            step.scope, evaluator, order_of(record), functions, n, body, first_index, not is_limit
        )
        subjects = [body] if is_limit else list(map(gap, conjuncts(body)))
        expansions = list(map(calculus.scalar, subjects))
        links = [
            f"= {_expansion(e, n, setter)}" if is_limit else _least(e, n, setter)
            for e in expansions
        ]
    except KernelError:  # the enclosures that it cites may be out of scope here
        return
    page.say(
        f"Expanding for large ${setter.term(n)}$,"
        if is_limit
        else f"Expanding for {tail}, with explicit constants,"
    )
    page.chains([[setter.term(s), link] for s, link in zip(subjects, links, strict=True)])


def _scale(scale: Scale, n: Term, setter: Typesetter) -> str:
    bases = (n, make("log", n))
    factors = [x if e == 1 else x ** number(e) for x, e in zip(bases, scale, strict=True) if e]
    return setter.term(reduce(mul, factors or [ONE]))


def _least(expansion: Expansion, n: Term, setter: Typesetter) -> str:
    """A lower bound by a multiple of its leading term."""
    rough = expansion.roughly()
    low = Fraction(bounds(rough.terms[rough.lead])[0]) if rough.terms else Fraction(0)
    factor = Context(3, ROUND_FLOOR).divide(Decimal(low.numerator), Decimal(low.denominator))
    scale = _scale(rough.lead, n, setter)
    return rf"\ge {decimal(str(factor))}" + rf" \, {scale}" * (scale != "1")


def _expansion(expansion: Expansion, n: Term, setter: Typesetter) -> str:
    """Its leading terms, and the order of all the others."""
    summands = []
    for index, (powers, coefficient) in enumerate(expansion.terms.items()):
        scale = _scale(powers, n, setter)
        low, high = (Fraction(end) for end in bounds(coefficient))
        is_sharp = high - low <= abs(low) / 10**_SHOWN_DIGITS
        if powers == expansion.vague or index == _SHOWN_TERMS or not is_sharp:
            summands.append(f"+ O( {scale} )")
            break
        size = abs(low)
        is_simple = low == high and max(size.numerator, size.denominator) < 10**_SHOWN_DIGITS
        text = setter.term(number(size)) if is_simple else _rounded(size)
        product = text if scale == "1" else scale if text == "1" else rf"{text} \, {scale}"
        summands.append(f"{'-' if low < 0 else '+'} {product}")
    return " ".join(summands).removeprefix("+ ") or setter.term(ZERO)


def _rounded(size: Fraction) -> str:
    rounded = Decimal(size.numerator) / Decimal(size.denominator)
    return rf"( \approx {decimal(f'{rounded:.{_SHOWN_DIGITS - 2}g}')} )"


def _adjoint(out: Narrator, step: Deduction) -> None:
    record, page, names = step.record, out.page, step.scope.names
    t, setter = _over_index(out, step, "t")
    a, f, g = (setter.symbols[name] for name in _letters(out, step, "A", "F", "G"))
    index, recurrence = setter.term(t), names.term(record["recurrence"])
    factor = apply(names.function(record["F"], "integer"), t)
    later = f"{a}( {index} + 1 )"
    page.say(f"The recurrence for ${setter.term(recurrence)}$ is linear, with the factor")
    page.display(f"{f}( {index} )", f"= {setter.term(factor)}", end="")
    page.say(f"and a forcing ${g}( {index} )$. Run its adjoint down from the last index:")
    last = f"{a}( {setter.term(recurrence.args[3])} ) = {setter.term(names.term(record['A']))}"
    page.together([[last], [rf"{a}( {index} ) = {f}( {index} )^{{\top}} {later}"]])
    blocks = len(record.get("blocks", []))
    page.say(f"The value is then a sum over ${index}$ of ${g}( {index} )$ weighted by ${later}$.")
    if blocks:
        page.say(
            f"On each of {blocks} blocks of indices, polynomials approximate ${a}$. Say that, in"
            " a weighted norm, they miss its recurrence by at most $d$, the block's $m$ steps"
            r" magnify by at most $g \ge 1$, and the error on entry is $e$. Then the error in the"
            f" block is at most $g ( e + m d )$. Taylor models of degree {record['order']} bound"
            " $d$, $g$ and the sum."
        )


def _pieces(out: Narrator, step: Deduction) -> None:
    record, term = step.record, step.scope.names.term(step.record["term"])
    cuts = [f"${out.setter.text(cut)}$" for cut in record.get("cuts", [])]
    if cuts[_SHOWN_CUTS:]:
        out.page.say(f"Cut the range at {len(cuts)} points, from {cuts[0]} to {cuts[-1]}.")
    elif cuts:
        out.page.say(f"Cut the range at {listed(cuts)}.")
    if step.rule == "root":
        low, high = (out.setter.text(record[end]) for end in ("low", "high"))
        out.page.say("The function is strictly monotone on one piece, and changes sign between")
        out.page.display(low, rf"\quad \text{{and}} \quad {high}")
        out.page.say("On every other piece it has a strict sign.")
        return
    if "order" in record:
        out.page.say(
            f"On each bounded piece, a polynomial of degree {record['order']} with a bounded"
            " remainder encloses the body, or its few terms are taken one by one."
        )
    if INFINITY in term.args and cuts and term.args[0].op == "lambda":
        _tail(out, step, term)


def _tail(out: Narrator, step: Deduction, term: Term) -> None:
    t, setter = _over_index(out, step, "t")
    body, record = apply(term.args[0], t), step.record
    try:
        evaluator = evaluator_for(record, step.premises)
        start = evaluator.number(step.scope.names.term(record["cuts"][-1]))
        tail = Tail(evaluator.numbers, start, min(order_of(record), 2 * _SHOWN_TERMS))
        series = _expansion(Calculus(evaluator, t, tail.variable).scalar(body), t, setter)
    except KernelError:  # such as a series whose terms are taken in pairs
        return
    out.page.say("Past the last cut, the body has an expansion with an explicit remainder:")
    out.page.display(series)
