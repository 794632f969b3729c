"""Turns one relation sign into a definition, a fact, a declaration or a doubt."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..formulas.indices import is_index
from ..formulas.parser import DOTS
from ..formulas.shorthand import LEAST
from ..formulas.signs import DEFINING, ORDERS
from ..formulas.statements import Chain, Member
from ..formulas.tree import Atom, Node, Symbol, symbols
from . import classes, equations
from .bearing import NORMAL_LAW, REGION, is_made_of_terms
from .cues import Force
from .draws import moments_of
from .generality import generalized
from .knowledge import Abbreviation, Declaration, Fact, Link
from .memberships import membership
from .names import Name, call_of, name_of, node_of, operator_of, relation
from .properties import Describer


class Recorder(Describer):
    def link(self, link: Link, force: Force, is_displayed: bool) -> Fact | None:
        """Marks the link as a definition or as unread, if it is one."""
        left, right = link.left.tree, link.right.tree
        self._name_least_values(link)
        sign = "\\in" if _is_a_range(link) else link.sign
        setting = self.setting(force)._replace(is_displayed=is_displayed)
        if sign == "\\equiv" and force.is_given and left and name_of(left):
            sign = ":="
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
        elif sign in DEFINING or (sign == "=" and equations.defines(left, right, setting)):
            return self._definition(left, right, link, force)
        elif sign == "=" or sign in ORDERS:
            return self._comparison(link, force, is_displayed)
        else:
            link.fault = f"the sign `{sign}`"
            self._other_relation(link, sign, left, right, force)
        return None

    def _name_least_values(self, link: Link) -> None:
        """The `inf f` of a gap needs no words to say what it is."""
        for value in (symbol for symbol in symbols(link.formula) if symbol.marks == (LEAST,)):
            function = node_of(value._replace(marks=()))
            bound = classes.lower_bound(node_of(value), function)[0]
            if all(fact.formula != bound for fact in self.block.known.facts):
                self._least_value(node_of(value), function, place=link.place, word="minimum")
                link.knowledge = self.block.known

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
        """A brace's caption bounds what is in it, or names it, unless that name is in use."""
        (left, right), sign = chain.members, chain.signs[0].text
        if sign != ":=":
            link = Link(chain.place, left, sign, right, self.block.known, -1)
            self.link(link, Force.REASON, is_displayed=False)
            return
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

    def unknown_relation(self, chain: Chain, force: Force) -> None:
        """A command that is not known, between two terms, may well be a sign."""
        member = chain.members[0]
        between = (f"`{atom.text}`" for atom in member.atoms[1:-1] if "dots" not in atom.text)
        if force.is_given and not chain.signs and "\\" in member.fault and member.fault in between:
            self.block.doubt(self.symbols_in(member), chain.place, member.fault)

    def symbols_in(self, *members: Member) -> set[Symbol]:
        """Of a member that was not parsed, all that have one of its letters."""
        letters = {atom.text.lstrip("\\") for m in members if not m.tree for atom in _all(m.atoms)}
        parsed = symbols(*(member.tree for member in members if member.tree))
        return {*parsed, *(s for s in self.paper.symbols if s.letter in letters)}

    def _optimum(self, left: Node, right: Node, link: Link, force: Force) -> bool:
        """`x^* = argmin f` and `f^* = min f`."""
        if left.op != "symbol" or force is Force.MENTIONED:
            return False
        is_named = "star" in left.data.marks and force is Force.STATED
        if not (is_named or link.definition or equations.defines(left, right, self.setting(force))):
            return False
        for word, operators in (("minimizer", ("argmin",)), ("minimum", ("min", "inf"))):
            if function := classes.minimized(right, operators):
                self._property(word, (left, function), link.place, Force.ASSUMED)
                return True
        return False

    def _definition(self, left: Node, right: Node, link: Link, force: Force) -> Fact | None:
        block, name = self.block, equations.defined_name(left)
        left, right = equations.at_a_point(left, right, block.known)
        if name is None:
            return self._assume(relation(left, "=", right), link.place, force)
        link.definition = f"it defines `{name.symbol}`"
        is_a_counter = not name.is_indexed and name.symbol.letter in self.paper.running
        if is_a_counter and block.kind == "algorithm" and is_index(right):
            return None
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
        elif block.kind == "proof" and equations.is_a_segment(left, right):
            block.abbreviate(
                (name.symbol, "sub"), Abbreviation((left.args[1].data,), right, link.place)
            )
            return None
        elif parameters := equations.parameters_of(left):
            how, letters = parameters
            block.abbreviate((name.symbol, how), Abbreviation(letters, right, link.place))
            return None
        fact = Fact(relation(left, "=", right), link.place, "definition", defines=name.symbol)
        call = call_of(left)
        indices = self._running_in(left)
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
        left, right = link.formula.args
        is_a_value = link.sign == "=" and left.op == "symbol" and equations.is_a_figure(right)
        if is_a_value and self.block.kind == "paper" and not is_displayed:
            return None  # as a typical value is given
        is_standing = self.may_assume(link, force)
        fact = self._claim(link.formula, link.place, "link" if is_displayed else "remark", link)
        fact.is_standing = is_standing
        if self.block.kind == "theorem" and force is not Force.REASON:
            self.block.conclusions.append(fact)
        return fact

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
        if sign == "\\in" and force.is_given and (bound := classes.subgradient(left, right)):
            indices = tuple(self._running_in(bound[0]))
            block.add(Fact(bound[0], link.place, "assumption", indices, universal=(bound[1],)))
            return
        if sign == "\\sim" and name and self._is_a_model(left, force):
            link.definition = f"it gives the law of `{name.symbol}`"
        if sign == "\\sim" and name and moments_of(left, sign, right):
            block.doubt([name.symbol], link.place, NORMAL_LAW)
            covariance = moments_of(left, sign, right)[1].args[1]
            if name.symbol not in block.known.declarations and _has_a_matrix(covariance):
                block.declare(name.symbol, Declaration("vector"))
        elif force is Force.QUANTIFIED and sign == "\\in" and self._is_proper(right, understood):
            block.add(Fact(link.formula, link.place, "assumption"))
        elif understood is None and (force.is_given or sign == "\\sim"):
            about = symbols(left) if sign in ("\\in", "\\sim") else symbols(left, right)
            about = [name.symbol] if name and sign in ("\\in", "\\sim") else about
            space = block.known.declarations.get(right.data) if right.op == "symbol" else None
            is_a_region = sign == "\\in" and space and space.kind == "set"
            if is_a_region and name:
                block.add(Fact(link.formula, link.place, "assumption"))
            block.doubt(about, link.place, REGION if is_a_region else f"the relation `{sign}`")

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


def _what_it_states(force: Force) -> str:
    if force in (Force.QUANTIFIED, Force.EXISTING):
        return "it states a range"
    return "it states a condition" if force is Force.CONDITION else "it states an assumption"


def _has_a_matrix(covariance: Node) -> bool:
    return any(symbol.letter in ("I", "Sigma") for symbol in symbols(covariance))


def _is_a_range(link: Link) -> bool:
    values = link.right.tree
    is_list = bool(values and values.data == "\\{" and DOTS in values.args)
    return link.sign == "=" and is_list and link.right.atoms[0].text != "\\{"


def _all(atoms: Iterable[Atom]) -> Iterator[Atom]:
    for atom in atoms:
        yield atom
        yield from _all(atom.inside)
