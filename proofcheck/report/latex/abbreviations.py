"""The author's `let`s, found again at the arguments at which a proof has multiplied them out."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from ...kernel.errors import KernelError
from ...kernel.language.binding import fresh
from ...kernel.language.names import Let, Names
from ...kernel.language.terms import Term, all_parts
from ...printing import Printer

_SMALLEST = 5  # distinct subterms; a smaller pattern would match by accident
Abbreviation = tuple[str, tuple[Term, ...]]


class _Pattern(NamedTuple):
    name: str
    parameters: list[Term]
    body: Term


class Lets:
    """Those whose parameters may be scalars. The last that matches is the outermost."""

    def __init__(self, names: Names) -> None:
        self._patterns = list(_patterns(names))[::-1]
        self._found: dict[Term, Abbreviation | None] = {}

    def find(self, term: Term) -> Abbreviation | None:
        if self._patterns and term not in self._found:
            self._found[term] = next(self._readings(term), None)
        return self._found.get(term)

    def _readings(self, term: Term) -> Iterator[Abbreviation]:
        for name, parameters, body in self._patterns:
            values: dict[Term, Term] = {}
            if _matches(body, term, parameters, values, {}):
                yield name, tuple(values[parameter] for parameter in parameters)


class AuthorsTerms:
    """The terms that are printed as they stand."""

    def __init__(self, typed: Collection[Term], lets: Lets) -> None:
        self._typed, self._lets = typed, lets

    def __contains__(self, term: object) -> bool:
        return term in self._typed or (isinstance(term, Term) and bool(self._lets.find(term)))


class LetPrinter(Printer):
    def __init__(self, names: Names, spellings: Mapping[Term, str], lets: Lets | None) -> None:
        self._lets = lets
        super().__init__(names, plain=True, spellings=spellings)

    def abbreviation(self, term: Term) -> Abbreviation | None:
        return super().abbreviation(term) or (self._lets.find(term) if self._lets else None)


def _patterns(names: Names) -> Iterator[_Pattern]:
    for name, let in names.meanings.items():
        if isinstance(let, Let) and let.parameters and let.step is None:
            parameters = [fresh("integer") for _ in let.parameters]
            spare = (f"p{n}" for n in range(len(names.meanings) + len(parameters)))
            unused = (letter for letter in spare if letter not in names.meanings)
            arguments = dict(zip(unused, parameters, strict=False))
            inner = Names(names)
            inner.meanings.update(arguments)
            with suppress(KernelError):  # a parameter is a vector or a matrix
                body = inner.term(f"{name}({', '.join(arguments)})")
                if body.free >= set(parameters) and len(list(all_parts(body))) >= _SMALLEST:
                    yield _Pattern(name, parameters, body)


def _matches(
    pattern: Term,
    term: Term,
    parameters: Sequence[Term],
    values: dict[Term, Term],
    bound: Mapping[Term, Term],
) -> bool:
    """`bound` pairs the variables of the binders that were entered on both sides."""
    if pattern.shape != term.shape:
        return False
    if pattern in parameters:
        return term.free.isdisjoint(bound.values()) and values.setdefault(pattern, term) is term
    if pattern.op == "var":
        return bound.get(pattern, pattern) is term
    if (pattern.op, pattern.data, len(pattern.args)) != (term.op, term.data, len(term.args)):
        return False
    if pattern.op == "lambda":
        bound = {**bound, **dict(zip(pattern.args[:-1], term.args[:-1], strict=True))}
    pairs = zip(pattern.args, term.args, strict=True)
    return all(_matches(part, other, parameters, values, bound) for part, other in pairs)
