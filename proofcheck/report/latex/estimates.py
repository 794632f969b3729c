"""A numerical step: its method, and the estimate on which its result rests."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from functools import reduce
from operator import mul

from ...kernel.errors import KernelError
from ...kernel.language.binding import apply, fresh, integer_range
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
from ...kernel.numerics.calculus import Calculus, minus, mirrored, plus, times
from ...kernel.numerics.expansions import Expansion, Scale, Tail
from ...kernel.numerics.intervals import bounds
from ...kernel.rules.enclosure import evaluator_for, order_of
from ...kernel.rules.recurrences import Linear, linear_form
from .abbreviations import AuthorsTerms
from .forms import decimal, sign
from .narration import Narrator
from .page import is_short, listed
from .replay import Deduction
from .tidying import Tidier
from .typeset import Typesetter

_SHOWN_TERMS = 3  # of an expansion, before its order of error
_SHOWN_CUTS = 6
_SHOWN_DIGITS = 8
_NOUNS = {
    "sum": "sum",
    "prod": "product",
    "sup": "supremum",
    "inf": "infimum",
    "integral": "integral",
}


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
    own = AuthorsTerms((), setter.lets) if setter.lets else ()
    setter.tidied = Tidier(step.scope, own, False)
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
    try:
        evaluator = evaluator_for(record, step.premises)
        index = Tail(evaluator.numbers, evaluator.number(start), order_of(record)).variable
        plain, known = Calculus(evaluator, n, index), {}
        if functions and recurrences:
            _tracking(out, step, setter, n, recurrences[0], functions, plain, tail)
            # K only changes the constant of an O.
            slack = index.varying(evaluator.numbers.hull(Fraction(-1), Fraction(1)))
            known = {x: _within_margin(plain, functions, x.args[3], slack) for x in recurrences}
        subjects = [body] if is_limit else list(map(gap, conjuncts(body)))
        expansions = list(map(Calculus(evaluator, n, index, known).scalar, subjects))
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
    chains = [[setter.term(s), link] for s, link in zip(subjects, links, strict=True)]
    if len(chains) == 1 and is_short(line := " ".join(chains[0])):
        page.say(f"we get ${line}$.")
    else:
        page.chains(chains)


def _tracking(
    out: Narrator,
    step: Deduction,
    setter: Typesetter,
    n: Term,
    recurrence: Term,
    functions: Sequence[Term],
    calculus: Calculus[Expansion],
    tail: str,
) -> None:
    """Why the recurrence stays within the margin of the approximate solution."""
    page, is_limit, is_matrix = out.page, "term" in step.record, not recurrence.is_scalar
    linear = linear_form(step.scope, recurrence, functions[0], n)
    factor = calculus.matrix(linear.factor)

    def surplus(function: Term) -> list[list[Expansion]]:
        now, later = (calculus.matrix(apply(function, index)) for index in (n, n + ONE))
        moved = times(factor, now)
        return minus(later, times(moved, mirrored(factor)) if linear.is_congruence else moved)

    defect = minus(surplus(functions[1]), calculus.matrix(linear.forcing))
    gain = surplus(functions[2])
    x, at, then = (
        setter.term(make("recurrence", *recurrence.args[:3], n)),
        *map(setter.term, (n, n + ONE)),
    )
    *letters, k = (setter.symbols[name] for name in _letters(out, step, "Y", "W", "D", "S", "K"))
    y, w, d, s = (f"{letter}( {at} )" for letter in letters)
    page.say(f"We compare ${x}$ with an approximate solution ${y}$, within a margin ${w}$:")
    pairs = zip((y, w), functions[1:], strict=True)
    page.chains([[name, f"= {setter.term(apply(function, n))}"] for name, function in pairs])
    f, g = _parts(out, step, setter, recurrence, linear)
    transposed = rf" {f}^{{\top}}" * linear.is_congruence
    page.say(f"The defect ${d} = {letters[0]}( {then} ) - {f} {y}{transposed} - {g}$")
    page.say(f"and the gain ${s} = {letters[1]}( {then} ) - {f} {w}{transposed}$")
    page.say(f"have{', entry by entry,' * is_matrix} the leading terms")
    leads = ([[_lead(e, n, setter) for e in row] for row in matrix] for matrix in (defect, gain))
    texts = (setter.matrix(rows) if is_matrix else rows[0][0] for rows in leads)
    page.together([[name, rf"\approx {text}"] for name, text in zip((d, s), texts, strict=True)])
    below, above = sign("<=", is_matrix), sign(">", is_matrix)
    how = " (each pivot is positive)" * is_matrix
    page.say(rf"With bounds on the remainders, ${s} \pm {d} {above} 0$ for {tail}{how}.")
    scale = f"{k} " * is_limit
    first = (
        rf"for some ${k} \ge 1$, as ${letters[1]} {above} 0$ there"
        if is_limit
        else "by interval arithmetic"
    )
    page.say(
        f"So the following passes from each such ${at}$ to the next. It holds at the start {first}:"
    )
    page.display(f"-{scale}{w}", f"{below} {x} - {y}", f"{below} {scale}{w}")


def _parts(
    out: Narrator, step: Deduction, setter: Typesetter, recurrence: Term, linear: Linear
) -> tuple[str, str]:
    """The factor and the forcing of a linear recurrence: the author's names, or else new ones,
    which a sentence introduces."""
    t, scope = linear.t, step.scope
    following = apply(recurrence.args[0], t, fresh("real", recurrence.shape))
    named = (p for p in subterms(following) if p.free <= {t} and p.shape == linear.factor.shape)
    alike = (p for p in named if setter.has_name(p) and scope.normal.vanishes(p - linear.factor))
    factor = next(alike, linear.factor)
    definitions: list[list[str]] = []

    def name_of(term: Term, wish: str) -> str:
        if is_short(text := setter.term(term)) and setter.has_name(term):
            return text
        name = f"{setter.symbols[_letters(out, step, wish)[0]]}( {setter.term(t)} )"
        if out.page.letters.get(name) != text:
            out.page.letters[name] = text
            definitions.append([name, f"= {text}"])
        return name

    f, forcing = name_of(factor, "F"), linear.forcing
    is_outer = forcing.op == "mul" and forcing.args[1] is make("transpose", forcing.args[0])
    g = name_of(forcing.args[0], "b") if is_outer else name_of(forcing, "G")
    if definitions:
        out.page.say("In the recurrence, write")
        out.page.together(definitions)
    return f, rf"{g} {g}^{{\top}}" if is_outer else g


def _within_margin(
    calculus: Calculus[Expansion], functions: Sequence[Term], index: Term, slack: Expansion
) -> list[list[Expansion]]:
    """Between -W and W, an entry is at most the root of the product of two diagonal ones."""
    centre, reach = (calculus.matrix(apply(function, index)) for function in functions[1:])
    roots = [row[i].power(Fraction(1, 2)) for i, row in enumerate(reach)]
    return plus(centre, [[slack * a * b for b in roots] for a in roots])


def _lead(expansion: Expansion, n: Term, setter: Typesetter) -> str:
    return _expansion(expansion, n, setter, is_whole=False)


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


def _expansion(expansion: Expansion, n: Term, setter: Typesetter, is_whole: bool = True) -> str:
    """Its leading terms and the order of all the others, or else its first term alone."""
    summands = []
    for index, (powers, coefficient) in enumerate(expansion.terms.items()):
        if index and not is_whole:
            break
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
    (a,) = (setter.symbols[name] for name in _letters(out, step, "A"))
    index, recurrence = setter.term(t), names.term(record["recurrence"])
    linear = linear_form(step.scope, recurrence, names.function(record["F"], "integer"), t)
    f, g = _parts(out, step, setter, recurrence, linear)
    start, end = (f"{a}( {setter.term(recurrence.args[place])} )" for place in (1, 3))
    now, later = f"{a}( {index} )", f"{a}( {index} + 1 )"
    page.say("Run the adjoint of the recurrence down from the last index:")
    last = f"{end} = {setter.term(names.term(record['A']))}"
    page.together([[last], [rf"{now} = {f}^{{\top}} {later}"]])

    def seen(term: str, through: str) -> str:
        return rf"{through}^{{\top}} {term}" + f" {through}" * linear.is_congruence

    first = setter.term(make("recurrence", *recurrence.args[:3], recurrence.args[1]))
    page.say("By telescoping,")
    total = rf"= {seen(first, start)} + \sum_{{{index}}} {seen(g, later)}"
    page.display(seen(setter.term(recurrence), end), total)
    blocks = len(record.get("blocks", []))
    if blocks and not page.is_first("blocks"):
        page.say(f"As before, Taylor models bound the sum, on {blocks} blocks of indices.")
    elif blocks:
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
    whose = f"the range of the {_NOUNS[term.op]}" if term.op in _NOUNS else "the range"
    if cuts[_SHOWN_CUTS:]:
        out.page.say(f"Cut {whose} at {len(cuts)} points, from {cuts[0]} to {cuts[-1]}.")
    elif cuts:
        out.page.say(f"Cut {whose} at {listed(cuts)}.")
    if step.rule == "root":
        low, high = (out.setter.text(record[end]) for end in ("low", "high"))
        out.page.say("The function is strictly monotone on one piece, and changes sign between")
        out.page.display(low, rf"\quad \text{{and}} \quad {high}")
        out.page.say("On every other piece it has a strict sign.")
        return
    if "order" in record and out.page.is_first("pieces"):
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
    remark = ", with an explicit constant" * ("O(" in series)
    if is_short(series):
        out.page.say(f"Past the last cut, the body is ${series}${remark}.")
    else:
        out.page.say(f"Past the last cut, the body is{remark}{',' * bool(remark)}")
        out.page.display(series)
