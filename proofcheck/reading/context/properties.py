"""Turns the words round one symbol into its shape, its properties, or a doubt."""

from __future__ import annotations

from collections.abc import Sequence

from ..formulas.indices import at_indices, index_node
from ..formulas.parser import TRANSPOSE
from ..formulas.signs import ORDERS
from ..formulas.statements import Chain, Piece
from ..formulas.tree import Node, Symbol, number, symbols
from ..tex.tokens import Place
from . import classes
from .asserting import Asserter
from .bearing import LEAST_VALUE
from .cues import Force
from .descriptions import Description, described, is_a_bound, of_gradient
from .knowledge import Declaration, Fact
from .memberships import signature
from .names import Name, index_letters, name_of, node_of, operator_of, relation

_NEED_A_CONSTANT = ("smooth", "strongly_convex", "lipschitz", "lower_bound")
_OPTIMA = ("minimizer", "minimum")


class Describer(Asserter):
    def signature(self, chain: Chain) -> None:
        """Of `f : S \\to R`."""
        subject, domain, values = (member.tree for member in chain.members)
        if not (subject and domain and values and (name := name_of(subject))):
            return
        block = self.block
        if domain.op == "symbol" and (domain.data.letter != "R" or not domain.data.marks):
            declared = block.known.declarations.get(domain.data)
            block.declare(domain.data, Declaration("domain", declared.sizes if declared else ()))
        block.declare(name.symbol, signature(domain, values, block.known))

    def description(self, pieces: Sequence[Piece], index: int, chain: Chain, force: Force) -> None:
        subject = chain.members[0].tree
        if (
            subject is None
            or force is Force.MENTIONED
            or list(pieces[index + 1 : index + 2]) == ["-"]
        ):
            return
        if chain.signs and chain.signs[0].text in ("\\to", "\\mapsto"):
            return
        attributes, predicate = described(pieces, index)
        if operator_of(subject) == ("nabla", None):
            subject, attributes, predicate = subject.args[1], Description(), of_gradient(predicate)
        name = name_of(subject)
        signs = [sign.text for sign in chain.signs]
        if (
            name
            and force is Force.INTRODUCED
            and self._is_renewed(name, signs, predicate, "let" in pieces[:index])
        ):
            self.block.introduce(name)
        is_attributed = force.is_given or self.block.kind == "theorem"
        for description, own_force in (
            (attributes, Force.ATTACHED if is_attributed else force),
            (predicate, force),
        ):
            self._kind(name, description.kind, own_force)
            for word, constants in description.properties:
                self._property(word, (subject, *constants), chain.place, own_force)
        is_telling = force.is_given or (force is Force.STATED and self.block.kind != "theorem")
        unread = " ".join(
            filter(None, (attributes.unread * (force.is_given and bool(name)), predicate.unread))
        )
        is_valued = signs[:1] in (["="], [":="]) or any(
            name and fact.defines == name.symbol and name in fact.names
            for fact in self.block.known.facts
        )
        if unread and not is_valued and (name or force.is_given):
            if is_telling or force is Force.REASON:
                self.block.doubt(
                    [name.symbol] if name else symbols(subject), chain.place, f'"{unread}"'
                )
                self.passing += self.block.known.doubts[-1:] * (not is_telling)
        elif is_telling and not signs and is_a_bound(pieces, index):
            if not any(symbol.letter in ("O", "Omega") for symbol in symbols(subject)):
                self.block.doubt(symbols(subject), chain.place, "what is bounded")

    def chance(self, pieces: Sequence[Piece], index: int, force: Force) -> None:
        """Means, covariances and independence that the words give."""
        if force is not Force.MENTIONED and self.block.kind != "definition":
            chance = self.block.known.usage.chance
            for formula, place in chance.stated_at(pieces, index, force.is_given):
                self.block.add(Fact(formula, place, "assumption", tuple(index_letters(formula))))

    def _is_renewed(
        self, name: Name, signs: list[str], predicate: Description, is_let: bool
    ) -> bool:
        declared = self.block.known.declarations.get(name.symbol)
        is_a_point = not (declared and declared.kind in ("function", "map", "domain", "set"))
        is_typed = signs[:1] == ["\\in"] or (not signs and predicate.kind in ("vector", "matrix"))
        is_defined = any(
            f.defines == name.symbol and name in f.names for f in self.block.known.facts
        )
        is_typed |= is_defined and is_let and bool(signs) and signs[0] in ORDERS
        return is_a_point and is_typed and not name.is_indexed and not name.symbol.marks

    def _kind(self, name: Name | None, kind: str | None, force: Force) -> None:
        known = self.block.known
        if name is None or kind is None:
            return
        earlier = known.declarations.get(name.symbol)
        is_scalar = name.symbol in known.usage.scalars or (earlier and earlier.kind == "scalar")
        if kind == "vector" and is_scalar and not name.symbol.is_bold:
            return
        finer = {"function": "map", "set": "domain", "scalar": "integer"}.get(kind)
        if earlier is None or (force is Force.INTRODUCED and earlier.kind != finer):
            self._declare(name, Declaration(kind), force)

    def _property(self, word: str, args: tuple[Node, ...], place: Place, force: Force) -> None:
        subject, known = args[0], self.block.known
        declared = known.declarations.get(subject.data) if subject.op == "symbol" else None
        if (declared and declared.kind in ("set", "domain")) or (
            word in _OPTIMA and not name_of(subject)
        ):
            return
        if word in _OPTIMA and len(args) == 1 and (objective := self._objective()):
            args = (subject, objective)
        function = known.declarations.get(args[-1].data) if args[-1].op == "symbol" else None
        if word == "minimizer" and function and function.region:  # its gradient need not vanish
            self._formula(relation(subject, "\\in", node_of(function.region)), place, force)
            self.block.doubt(symbols(subject)[:1], place, f"the least point of `{function.region}`")
        elif word in (*_NEED_A_CONSTANT, *_OPTIMA) and len(args) != 2:
            is_known = any(f.formula[::2] == ("property", word) for f in known.facts)
            if not is_known:
                self.block.doubt(symbols(subject)[:1], place, f'"{word.replace("_", " ")}"')
        elif word in ("minimum", "lower_bound"):
            self._least_value(*(args if word == "minimum" else args[::-1]), place=place, word=word)
        elif word in ("orthonormal", "injective"):
            transposed = Node("sup", (subject, TRANSPOSE))
            gram = Node("product", (transposed, subject))
            if word == "injective":
                self._formula(Node("property", (gram,), "invertible"), place, force)
            else:
                self._formula(relation(gram, "=", node_of(Symbol("I"))), place, force)
        elif word in ("decreasing", "increasing"):
            if len(indices := index_letters(subject)) == 1:
                following = at_indices(subject, {indices[0]: index_node(indices[0], 1)})
                sign = "\\leq" if word == "decreasing" else "\\geq"
                self._formula(relation(following, sign, subject), place, force)
            else:
                self.block.doubt(symbols(subject)[:1], place, f'"{word}"')
        elif word == "orthogonal" and symbols(subject) and symbols(subject)[0].letter.islower():
            self.block.doubt(symbols(subject)[:1], place, '"orthogonal"')  # to another vector
        elif word == "probability":
            self._formula(relation(number(0), "\\leq", subject), place, force)
            self._formula(relation(subject, "\\leq", number(1)), place, force)
        elif word == "stochastic":
            ones = node_of(Symbol("one", True))
            for matrix in (subject, Node("sup", (subject, TRANSPOSE))):
                self._formula(relation(Node("product", (matrix, ones)), "=", ones), place, force)
            self.block.doubt(symbols(subject)[:1], place, "that no entry is negative")
        elif word == "monotone":
            if declared and declared.kind == "map" and self._is_assumed(force):
                formula, points = classes.monotone(*args)
                self.block.add(Fact(formula, place, "assumption", universal=points))
            else:
                self.block.doubt(symbols(subject)[:1], place, '"monotone"')
        elif word == "unit":
            length = Node("fence", (subject,), "\\lVert")
            self._formula(relation(length, "=", number(1)), place, force)
        else:
            self._formula(Node("property", args, word), place, force)
            has_a_constant = word in ("smooth", "strongly_convex") and args[1].op == "symbol"
            if has_a_constant and self._is_assumed(force):
                self._formula(relation(args[1], "\\geq", number(0)), place, force)
            if word == "minimizer":
                self._attain(args[1])

    def _attain(self, function: Node) -> None:
        """The least value may have been named before the minimiser."""
        for doubt in [each for each in self.block.known.doubts if each.what == LEAST_VALUE]:
            for symbol in doubt.symbols:
                bound = classes.lower_bound(node_of(symbol), function)[0]
                if any(fact.formula == bound for fact in self.block.known.facts):
                    self.block.settle(doubt.__eq__)
                    self._least_value(node_of(symbol), function, place=doubt.place, word="minimum")

    def _least_value(self, *args: Node, place: Place, word: str) -> None:
        value, function = args
        formula, point = classes.lower_bound(value, function)
        self.block.add(Fact(formula, place, "assumption", universal=(point,)))
        if word != "minimum":
            return
        properties = (fact.formula for fact in reversed(self.block.known.facts))
        best = next(
            (p for p in properties if p.data == "minimizer" and p.args[1] == function), None
        )
        if best and value.op == "symbol":
            attained = relation(value, "=", classes.applied(function, best.args[0]))
            self.block.add(Fact(attained, place, "definition", defines=value.data))
        else:
            self.block.doubt(symbols(value)[:1], place, LEAST_VALUE)

    def _objective(self) -> Node | None:
        if self.paper.objective or self.paper.has_other_problem:
            return self.paper.objective
        declared = self.block.known.declarations.items()
        functions = [symbol for symbol, declaration in declared if declaration.kind == "function"]
        return node_of(functions[0]) if len(functions) == 1 else None
