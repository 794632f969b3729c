"""Turns one chain, or the words round one symbol, into declarations, facts and doubts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ..formulas.parser import DOTS, TRANSPOSE
from ..formulas.signs import DEFINING, ORDERS
from ..formulas.statements import Chain, Member, Piece
from ..formulas.tree import Atom, Node, Symbol, number, parts, symbols
from ..tex.tokens import Place
from . import classes, equations
from .bearing import NORMAL_LAW, is_made_of_terms
from .cues import Force
from .descriptions import Description, described, of_gradient
from .draws import moments_of
from .equations import Setting
from .generality import generalized, unquantified_points
from .knowledge import Abbreviation, Declaration, Fact, Link
from .memberships import membership, signature
from .names import Name, call_of, index_letters, name_of, names, node_of, operator_of, relation
from .scope import Block, Supposition

_Role = Literal["definition", "assumption", "link", "remark"]
_NEED_A_CONSTANT = ("smooth", "strongly_convex", "lipschitz", "lower_bound")
_PLAIN = ("", "nabla", "E", "sqrt", "exp", "log", "trace")
_OPTIMA = ("minimizer", "minimum")


@dataclass
class Paper:
    """What is remembered whatever the scope."""

    running: set[str]  # the letters that count steps
    symbols: Sequence[Symbol]
    displayed: set[Name] = field(default_factory=set)
    captions: set[Name] = field(default_factory=set)  # that braces have defined
    labels: set[str] = field(default_factory=set)  # that have been passed
    objective: Node | None = None  # of the last unconstrained problem
    has_other_problem: bool = False


@dataclass
class Recorder:
    """For one clause."""

    paper: Paper
    block: Block
    ranges: list[Supposition]  # that this sentence has opened
    speaks_of_a_method: bool = False
    speaks_of_a_condition: bool = False
    is_existential: bool = False
    chosen: set[Name] = field(default_factory=set)

    def setting(self, force: Force) -> Setting:
        block, displayed = self.block, self.paper.displayed
        return Setting(
            force, block.kind, block.known, displayed, self.speaks_of_a_method, self.chosen
        )

    def link(self, link: Link, force: Force, is_displayed: bool) -> Fact | None:
        """Marks the link as a definition or as unread, if it is one."""
        left, right = link.left.tree, link.right.tree
        sign = "\\in" if _is_a_range(link) else link.sign
        if force.is_given or sign in DEFINING:
            link.definition = _what_it_states(force)
        if sign == "=:" or (sign == "=" and self._defines_its_right(link, force, is_displayed)):
            left, right, sign = right, left, ":="
        left = self._without_problem(left, right, sign)
        if left is None or right is None:
            link.fault = link.left.fault or link.right.fault
            self._unread(link, left, force)
        elif sign == "=" and self._names_moments(left, right, force):
            link.definition = "it names a mean and a covariance"
        elif sign in ("=", *DEFINING) and self._optimum(left, right, link, force):
            link.definition = f"it defines `{symbols(left)[0]}`"
        elif sign in DEFINING or (
            sign == "=" and equations.defines(left, right, self.setting(force))
        ):
            return self._definition(left, right, link, force)
        elif sign == "=" or sign in ORDERS:
            return self._comparison(link, force, is_displayed)
        else:
            link.fault = f"the sign `{sign}`"
            self._other_relation(link, sign, left, right, force)
        return None

    def _names_moments(self, left: Node, right: Node, force: Force) -> bool:
        """As `p(x | y) = N(x | m, S)` does, where nothing has given m and S a value."""
        values = [equation.args[1] for equation in moments_of(left, "=", right)]
        is_stated = force is Force.STATED and self.block.kind == "paper"
        known = self.block.known
        return bool(values) and is_stated and all(equations.has_no_value(v, known) for v in values)

    def constraint(self, link: Link) -> None:
        """It holds only of the points that the text may go on to take as feasible."""
        link.definition = "it states a constraint of a problem"
        if link.left.tree and link.right.tree and link.sign in ("=", *ORDERS):
            self.block.make_tacit([Fact(link.formula, link.place, "assumption")])
        elif name := name_of(link.left.tree) if link.left.tree else None:
            self.block.doubt([name.symbol], link.place, "the constraint", name)

    def caption(self, chain: Chain) -> None:
        """A brace's caption names what is in it, unless that name is in use."""
        left, right = chain.members
        name = name_of(left.tree) if left.tree else None
        if name is None or name.symbol.letter in ("I", "one"):
            return
        if name in self.paper.captions or equations.is_new(name, self.setting(Force.INTRODUCED)):
            self.paper.captions.add(name)
            link = Link(chain.place, left, ":=", right, self.block.known, -1)
            self.link(link, Force.INTRODUCED, is_displayed=False)

    def problem(self, tree: Node) -> None:
        """Takes note of a displayed `min_x f(x)`."""
        self.paper.objective = classes.minimized(tree, ("min",))
        self.paper.has_other_problem = self.paper.objective is None

    def _without_problem(self, left: Node | None, right: Node | None, sign: str) -> Node | None:
        """`min_x f(x) := ...` defines f."""
        if left and sign in (":=", "=") and operator_of(left)[0] == "min":
            is_valued = right is None or operator_of(right)[0] != "min"
            if is_valued and (sign == ":=" or self.block.kind == "paper"):
                if equations.defined_name(left.args[1]) and symbols(left.args[1])[-1] in (
                    symbols(right) if right else ()
                ):
                    self.problem(left)
                    return left.args[1]
        return left

    def _defines_its_right(self, link: Link, force: Force, is_displayed: bool) -> bool:
        left, right = link.left.tree, link.right.tree
        name = name_of(right) if right else None
        if name is None or not is_displayed or self.block.kind == "theorem" or not left:
            return False
        if force is Force.MENTIONED or equations.defined_name(left) or name.symbol.letter == "I":
            return False
        return name.symbol not in symbols(left) and equations.is_new(name, self.setting(force))

    def _unread(self, link: Link, left: Node | None, force: Force) -> None:
        is_equation = link.sign in ("=", *DEFINING)
        name = equations.defined_name(left) if left and is_equation else None
        if (
            name
            and left
            and (link.definition or equations.defines(left, None, self.setting(force)))
        ):
            link.definition = f"it defines `{name.symbol}`"
            self.block.drop(lambda f: f.defines == name.symbol and f.formula.args[0] == left)
            self.block.doubt([name.symbol], link.place, link.fault)
        elif link.definition:
            self.block.doubt(self.symbols_in(link.left, link.right), link.place, link.fault)

    def symbols_in(self, *members: Member) -> set[Symbol]:
        """Of a member that was not parsed, all that have one of its letters."""
        letters = {atom.text.lstrip("\\") for m in members if not m.tree for atom in _all(m.atoms)}
        parsed = symbols(*(member.tree for member in members if member.tree))
        return {*parsed, *(s for s in self.paper.symbols if s.letter in letters)}

    def _optimum(self, left: Node, right: Node, link: Link, force: Force) -> bool:
        """`x^* = argmin f` and `f^* = min f`."""
        if left.op != "symbol" or force is Force.MENTIONED:
            return False
        if not (link.definition or equations.defines(left, right, self.setting(force))):
            return False
        for word, operators in (("minimizer", ("argmin",)), ("minimum", ("min", "inf"))):
            if function := classes.minimized(right, operators):
                self._property(word, (left, function), link.place, Force.ASSUMED)
                return True
        return False

    def _definition(self, left: Node, right: Node, link: Link, force: Force) -> Fact | None:
        block, name = self.block, equations.defined_name(left)
        if name is None:
            return self._assume(relation(left, "=", right), link.place, force)
        link.definition = f"it defines `{name.symbol}`"
        if right.op == "given":
            block.doubt([name.symbol], link.place, "a name for a conditional law", name)
            return None
        if not equations.defines(left, right, self.setting(Force.INTRODUCED)):
            block.drop(lambda fact: name in fact.names)
            block.doubt([name.symbol], link.place, f"the assignment to `{name.symbol}`")
            return None
        block.settle(lambda d: d.symbols == {name.symbol} and d.what.startswith('"'))
        if is_made_of_terms(left, right):
            block.declare(name.symbol, Declaration("function"))
        elif parameters := equations.parameters_of(left):
            how, letters = parameters
            block.abbreviate((name.symbol, how), Abbreviation(letters, right, link.place))
            return None
        fact = Fact(relation(left, "=", right), link.place, "definition", defines=name.symbol)
        call = call_of(left)
        indices = [s for s in index_letters(left) if s.letter in self.paper.running]
        points = symbols(*call[1]) if call else []
        ranges = [r for r in self._ranges() if set(r.variables) & set(symbols(left))]
        fact = generalized(fact, indices, ranges, block.known, points)
        rivals = block.rivals_of(fact)
        block.add(fact)
        if block.kind == "algorithm" and any(r not in block.outer.facts for r in rivals):
            block.drop(lambda each: each is fact)
            block.doubt([name.symbol], link.place, f"which value `{name.symbol}` is given")
        return fact

    def _comparison(self, link: Link, force: Force, is_displayed: bool) -> Fact | None:
        if force is Force.MENTIONED:
            return None
        if force.is_given:
            return self._assume(link.formula, link.place, force)
        is_standing = self.may_assume(link, force)
        fact = self._claim(link.formula, link.place, "link" if is_displayed else "remark", link)
        fact.is_standing = is_standing
        if self.block.kind == "theorem" and force is not Force.REASON:
            self.block.conclusions.append(fact)
        return fact

    def may_assume(self, link: Link, force: Force) -> bool:
        """Whether the running text states it outright of something new, or as a condition."""
        if self.block.kind != "paper" or force not in (Force.STATED, Force.CLAIMED):
            return False
        own = set(names(link.formula))
        if any(name.symbol.letter in ("O", "o", "Omega", "Theta") for name in own):
            return False
        has_operators = any(operator_of(part)[0] not in _PLAIN for part in parts(link.formula))
        if has_operators or any(part.data in ("\\{", "\\ldots") for part in parts(link.formula)):
            return False
        spoken_of = {name for fact in self.block.known.facts for name in fact.names}
        new = own - spoken_of - self.paper.displayed
        has_new = any(name.symbol not in index_letters(link.formula) for name in new)
        return has_new and (force is Force.STATED or self.speaks_of_a_condition)

    def _claim(self, formula: Node, place: Place, role: _Role, link: Link | None) -> Fact:
        fact, block = Fact(formula, place, role, link=link, grounds=self.block.known), self.block
        if not (block.is_inductive or self.is_existential):
            ranges = [each for each in block.suppositions if not each.is_case]
            fact = generalized(fact, self._running_in(formula), ranges, block.known)
        block.add(fact)
        return fact

    def _assume(self, formula: Node, place: Place, force: Force) -> Fact:
        block, fact = self.block, Fact(formula, place, "assumption")
        if force not in (Force.QUANTIFIED, Force.EXISTING):
            is_about_one = force is Force.CONDITION and block.kind != "theorem"
            is_about_one |= block.kind == "proof" and force is Force.ASSUMED
            indices = [] if is_about_one else self._running_in(formula)
            is_standing = block.kind == "assumption"
            points = unquantified_points(formula, block.known) if is_standing else []
            ranges = [] if block.is_inductive else self._ranges()
            fact = generalized(fact, indices, ranges, block.known, points)
        properties = classes.class_of(formula, fact.universal)
        for each in properties:
            last = Fact(each, place, "assumption", tuple(index_letters(each)))
            block.add(last)
        if properties:
            return last
        block.add(fact)
        return fact

    def _ranges(self) -> list[Supposition]:
        is_one_statement = self.block.kind in ("assumption", "algorithm")
        ranges = self.block.suppositions if is_one_statement else self.ranges
        return [each for each in ranges if not each.is_case]

    def _running_in(self, formula: Node) -> list[Symbol]:
        return [symbol for symbol in index_letters(formula) if symbol.letter in self.paper.running]

    def _other_relation(self, link: Link, sign: str, left: Node, right: Node, force: Force) -> None:
        if sign in (":", "\\to", "\\mapsto") or force is Force.MENTIONED:
            return
        block, name = self.block, name_of(left)
        is_subset = sign in ("\\subseteq", "\\subset")
        understood = membership(left, right, block.known) if sign == "\\in" or is_subset else None
        declaration = understood.declaration if understood else None
        if name and declaration:
            is_a_domain = block.known.declarations.get(name.symbol, declaration).kind == "domain"
            kind = declaration.kind if not is_subset else "domain" if is_a_domain else "set"
            if not (is_subset and kind == "set" and self._is_a_sequence(name)):
                self._declare(name, declaration._replace(kind=kind), force)
            link.definition = link.definition or f"it declares `{name.symbol}`"
        if understood and not is_subset:
            for formula in understood.formulas:
                self._formula(formula, link.place, force)
        if sign == "\\sim" and name and self._is_a_model(left, force):
            link.definition = f"it gives the law of `{name.symbol}`"
        if sign == "\\sim" and name and moments_of(left, sign, right):
            block.doubt([name.symbol], link.place, NORMAL_LAW)
        elif force is Force.QUANTIFIED and sign == "\\in" and self._is_proper(right, understood):
            block.add(Fact(link.formula, link.place, "assumption"))
        elif understood is None and (force.is_given or sign == "\\sim"):
            about = symbols(left) if sign in ("\\in", "\\sim") else symbols(left, right)
            about = [name.symbol] if name and sign in ("\\in", "\\sim") else about
            block.doubt(about, link.place, f"the relation `{sign}`")

    def _is_a_model(self, subject: Node, force: Force) -> bool:
        """The law of a symbol that an equation has given is a claim."""
        is_stated = force is Force.STATED and self.block.kind not in ("theorem", "proof")
        return is_stated and equations.has_no_value(subject, self.block.known)

    def _is_a_sequence(self, name: Name) -> bool:
        return name.is_indexed and name.symbol.letter.islower()

    def _is_proper(self, space: Node, understood: object) -> bool:
        """Whether to lie in it is a condition that no formula has stated."""
        is_assumed = self.block.kind == "assumption"
        declared = self.block.known.declarations.get(space.data) if space.op == "symbol" else None
        return understood is None or (is_assumed and bool(declared and declared.kind == "domain"))

    def _formula(self, formula: Node, place: Place, force: Force) -> None:
        if force.is_given or (force is Force.STATED and self.block.kind == "paper"):
            self._assume(formula, place, force)
        elif self.block.kind != "theorem":
            self._claim(formula, place, "remark", None)

    def _declare(self, name: Name, declaration: Declaration, force: Force) -> None:
        earlier = self.block.known.declarations.get(name.symbol)
        is_a_function = earlier and earlier.kind in ("function", "map")
        if not is_a_function or (force is Force.INTRODUCED and not name.is_indexed):
            self.block.declare(name.symbol, declaration)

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
        if name and force is Force.INTRODUCED and self._is_renewed(name, signs, predicate):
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
        if unread and is_telling and not is_valued and (name or force.is_given):
            about = [name.symbol] if name else symbols(subject)
            self.block.doubt(about, chain.place, f'"{unread}"')

    def chance(self, pieces: Sequence[Piece], index: int, force: Force) -> None:
        """Means, covariances and independence that the words give."""
        if force is not Force.MENTIONED and self.block.kind != "definition":
            chance = self.block.known.usage.chance
            for formula, place in chance.stated_at(pieces, index, force.is_given):
                self.block.add(Fact(formula, place, "assumption", tuple(index_letters(formula))))

    def _is_renewed(self, name: Name, signs: list[str], predicate: Description) -> bool:
        declared = self.block.known.declarations.get(name.symbol)
        is_a_point = not (declared and declared.kind in ("function", "map", "domain", "set"))
        is_typed = signs[:1] == ["\\in"] or (not signs and predicate.kind in ("vector", "matrix"))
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
        if word in (*_NEED_A_CONSTANT, *_OPTIMA) and len(args) != 2:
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
        elif word == "unit":
            length = Node("fence", (subject,), "\\lVert")
            self._formula(relation(length, "=", number(1)), place, force)
        else:
            self._formula(Node("property", args, word), place, force)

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
            self.block.doubt(
                symbols(value)[:1], place, f"that `{symbols(value)[0]}` is the least value"
            )

    def _objective(self) -> Node | None:
        if self.paper.objective or self.paper.has_other_problem:
            return self.paper.objective
        declared = self.block.known.declarations.items()
        functions = [symbol for symbol, declaration in declared if declaration.kind == "function"]
        return node_of(functions[0]) if len(functions) == 1 else None


def _what_it_states(force: Force) -> str:
    if force in (Force.QUANTIFIED, Force.EXISTING):
        return "it states a range"
    return "it states a condition" if force is Force.CONDITION else "it states an assumption"


def _is_a_range(link: Link) -> bool:
    values = link.right.tree
    is_list = bool(values and values.data == "\\{" and DOTS in values.args)
    return link.sign == "=" and is_list and link.right.atoms[0].text != "\\{"


def _all(atoms: Iterable[Atom]) -> Iterator[Atom]:
    for atom in atoms:
        yield atom
        yield from _all(atom.inside)
