"""Which of a paper's symbols are random.

A constant is a special random variable. So a proof takes for random whatever may be, and a
refutation only what surely is. Both spread from the inputs of an equation to what it gives.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from ..formulas.indices import INDEX_LETTERS
from ..formulas.means import Mean, means_in
from ..formulas.statements import Chain, Piece
from ..formulas.tree import Node, Symbol, parts
from ..tex.tokens import Place
from .clock import Clock, Rule
from .draws import INDEPENDENCE, LAW, OF_A_RUN, UNRELATED, moments_of, remark_on, said_by
from .uses import Name, Use, inside, use_of, uses, varying

_RATES = ("alpha", "beta", "gamma", "eta", "lambda", "rho", "tau", "kappa", "sigma", "L", "c", "p")
_PARAMETERS = (*_RATES, "mu", "nu", "delta", "epsilon", "theta", "pi", "I", "one", "e", "a", "b")
_FUNCTIONS = (*"fFhrRVL", "phi", "Phi", "psi", "Psi", "ell")
_VARIABLES = (*"XYZ", "xi", "zeta")
_MAYBE_VARIABLES = (*"UVWxyzuvwg", "omega")
_ESTIMATES = ("hat", "tilde", "bar")
_UNIFORM = re.compile(r"^(?!.*\b(non|not|without|permut\w+|shuffl\w+|epochs?)\b).*\buniformly\b")
_GIVING = ("=", ":=", "\\leftarrow")


class Chance:
    def __init__(self, sentences: Iterable[Sequence[Piece]] = ()) -> None:
        self.possible: set[Name] = set()
        self.sure: set[Name] = set()
        self.distributed: set[Name] = set()  # more is said of their laws than is read
        self.uniform: set[Symbol] = set()  # each is drawn afresh, with equal chances
        self.speaks_of_independence = False
        self._rules: list[Rule] = []
        self._formulas: list[Node] = []
        self._modelled: list[Name] = []  # once for each `~`
        self._independence: list[tuple[Node, Place]] = []
        for pieces in sentences:
            self._read(pieces)
        means = [mean for formula in self._formulas for mean in means_in(formula)]
        self._names = {use.name for formula in self._formulas for use in uses(formula)}
        self._defined = self._given_by_formulas()
        self._iterates = {r.output.name for r in self._rules if r.output.offset > 0}
        numbered = (u for f in self._formulas for u in uses(f) if u.is_indexed and not u.letter)
        self._first_index = min([1, *(use.offset for use in numbered)])
        self._spread()
        for mean in means:
            self._infer(mean)
        self._spread()
        self.clock = Clock(self._rules, self._formulas, self.may_be_random)

    def may_be_random(self, name: Name) -> bool:
        symbol, is_indexed = name
        if name in self.possible:
            return True
        if "star" in symbol.marks or name in self._defined or symbol.letter in ("I", "one"):
            return False
        if is_indexed:
            return symbol.letter not in _RATES or symbol.is_bold
        # As `x_\tau` and `\bar x` are, if `x_t` is.
        family = symbol._replace(marks=()), True
        return bool(symbol.marks) and (family in self.possible or symbol.marks[0] in _ESTIMATES)

    def has_estimates(self, symbol: Symbol) -> bool:
        """Whether the paper writes it with a bar in its index, as in `x_{n | n}`."""
        return (symbol.marked("given"), True) in self._names

    def stated_at(
        self, pieces: Sequence[Piece], index: int, is_given: bool
    ) -> Iterator[tuple[Node, Place]]:
        """The hypotheses about chance in that formula and in the words round it.

        Independence counts also where it is given as a reason, since no formula could show it.
        """
        chain = pieces[index]
        if not isinstance(chain, Chain):
            return
        remark = remark_on(pieces, index)
        said = [p for p in (said_by(remark) if remark else ()) if is_given or p.op == "property"]
        left, right = (member.tree for member in (*chain.members, *chain.members)[:2])
        if chain.signs and left and right:
            said += moments_of(left, chain.signs[0].text, right)
            yield from self._model_of(left) if chain.signs[0].text == "\\sim" else ()
        yield from ((formula, chain.place) for formula in said)

    def _model_of(self, subject: Node) -> list[tuple[Node, Place]]:
        """The independence that is stated anywhere of a noise, if the paper gives it one law."""
        use = use_of(subject)
        if use is None or not use.letter or self._modelled.count(use.name) != 1:
            return []
        return [(p, place) for p, place in self._independence if p.args[0] == subject]

    def _read(self, pieces: Sequence[Piece]) -> None:
        words = " ".join(piece for piece in pieces if isinstance(piece, str))
        self.speaks_of_independence |= bool(UNRELATED.search(words))
        is_supposed = not {"if", "when", "suppose", "unless"}.isdisjoint(words.split())
        for index, piece in enumerate(pieces):
            if not isinstance(piece, Chain):
                continue
            self._read_chain(piece)
            if _UNIFORM.search(words) and (
                drawn := piece.members[0].tree and use_of(piece.members[0].tree)
            ):
                self.uniform.add(drawn.symbol)
            if (remark := remark_on(pieces, index)) is None:
                continue
            names = [next(uses(subject)).name for subject in (remark.subject, *remark.others)]
            if remark.is_of_chance:
                self._take_as_random(names)
            if OF_A_RUN.search(remark.words) and "initial" not in remark.words:
                self.possible.update(name for name in names if not name[1])
            if LAW.search(remark.words):
                self.distributed.update(names)
            said = [p for p in said_by(remark) if p.data in INDEPENDENCE and not is_supposed]
            self._independence += [(each, piece.place) for each in said]

    def _read_chain(self, chain: Chain) -> None:
        trees = [member.tree for member in chain.members]
        signs = tuple(sign.text for sign in chain.signs)
        self._formulas.append(Node("relation", tuple(filter(None, trees)), signs))
        first = use_of(trees[0]) if trees[0] else None
        self.speaks_of_independence |= "\\perp" in signs
        if first and signs[:1] == ("\\sim",):
            self._take_as_random([first.name])
            self.distributed.add(first.name)
            self._modelled.append(first.name)
        elif first and signs[:1] and signs[0] in _GIVING:
            if trees[1] is None:
                self.possible.update([first.name] if first.is_indexed else [])
            self._rules.append(Rule(first, tuple(varying(trees[1])) if trees[1] else None))
            later = (mean for tree in trees[2:] if tree for mean in means_in(tree))
            if set(signs) <= set(_GIVING) and not all(mean.is_plain for mean in later):
                self.possible.add(first.name)
        elif first and signs[:1] == ("\\in",) and trees[1] and _is_a_choice(trees[1]):
            self._rules.append(Rule(first, tuple(varying(trees[1]))))

    def _take_as_random(self, names: Iterable[Name]) -> None:
        for name in names:
            self.possible.add(name)
            self.sure.update([] if _is_usually_fixed(name[0]) else [name])

    def _given_by_formulas(self) -> set[Name]:
        """The sequences that are given outright, and so are random only if their inputs are."""
        rules = [rule for rule in self._rules if rule.output.letter]
        return {r.output.name for r in rules} - {
            rule.output.name
            for rule in rules
            if not rule.inputs or any(use.name == rule.output.name for use in rule.inputs)
        }

    def _infer(self, mean: Mean) -> None:
        """Something in a mean is random, and so is what it is conditioned on or taken over."""
        named = [*mean.given, *([mean.below] if mean.below else [])]
        self.possible.update(use.name for node in named for use in _drawn(node))
        found = [use for use in inside(mean) if "star" not in use.symbol.marks]
        free = [use for use in found if not _is_usually_fixed(use.symbol)]
        has_terms = any(use.is_indexed for use in free)
        is_wide = not has_terms and mean.below is None and not any(u.is_called for u in found)
        chosen = [
            use
            for use in free
            if use.is_indexed
            or use.is_called
            or use.symbol.letter in _VARIABLES
            or (is_wide and use.symbol.letter in _MAYBE_VARIABLES)
        ]
        if not chosen and not any(self.may_be_random(use.name) for use in found):
            chosen = [u for u in found if u in free or u.is_called]
            chosen = chosen or [use for use in found if use.is_indexed] or found
        self.possible.update(use.name for use in chosen)
        if len({use.name for use in free}) == 1:
            self.sure.add(free[0].name)

    def _is_a_start(self, use: Use) -> bool:
        """A starting point is not random, unless the paper says how it is drawn."""
        is_first = use.is_indexed and use.letter is None and use.offset <= self._first_index
        return is_first and use.name not in self.distributed and use.name in self._iterates

    def _spread(self) -> None:
        count = -1
        while count < len(self.possible) + len(self.sure):
            count = len(self.possible) + len(self.sure)
            for output, inputs in self._rules:
                if not output.is_indexed:
                    inputs = tuple(use for use in inputs or () if not self._is_a_start(use))
                if any(self.may_be_random(use.name) for use in inputs or ()):
                    is_own = all(use.name == output.name for use in inputs or ())
                    self.possible.update([] if is_own else [output.name])
                if output.is_indexed or not _is_usually_fixed(output.symbol):
                    if any(use.name in self.sure for use in inputs or ()):
                        self.sure.add(output.name)


def _is_usually_fixed(symbol: Symbol) -> bool:
    if symbol.marks and symbol.marks[0] in _ESTIMATES:
        return False
    is_scalar = symbol.letter in (*_PARAMETERS, *INDEX_LETTERS, "d") and not symbol.is_bold
    return is_scalar or symbol.letter in (*_FUNCTIONS, "I", "one")


def _is_a_choice(node: Node) -> bool:
    return any(part.data in ("argmin", "argmax", "partial") for part in parts(node))


def _drawn(node: Node) -> Iterator[Use]:
    """What stands after a bar or below an `E`, but for times and the levels of an event."""
    if node.op == "relation":
        node = node.args[0]
    for use in uses(node):
        is_time = use.symbol.letter in INDEX_LETTERS and use.symbol.letter not in ("i", "j")
        if use.is_indexed or not (is_time or use.symbol.letter in _FUNCTIONS):
            yield use
