"""The facts in scope, and what is plain from them."""

from ..errors import Rejected, spend
from ..language.binding import opened
from ..language.shapes import COMPARISONS, MEANS, NAMED_RELATIONS
from ..language.terms import FALSE, conjuncts, fresh, gap, is_held, make, strict_arguments
from . import signs
from .definedness import is_defined
from .information import holds_by_form
from .normal_forms import signature

_UNCONDITIONAL = {"num", "var", "add", "neg", "mul", "T", "blocks"}


def new_variable(quantifier):
    """A variable for the one that a quantifier binds, with the guard and the body at it."""
    binder = quantifier.args[0]
    var = fresh(binder.data)
    if quantifier.random and binder.data.kind == "real" and not is_held(var, opened(binder, var)):
        var = fresh(binder.data._replace(random=True))
    return var, *opened(binder, var).args


class Scope:
    """A scope sees the facts of those around it, which gain none while it is in use."""

    def __init__(self, outer=None, is_local=False):
        self.chain = (self, *outer.chain) if outer else (self,)
        self.is_local = is_local or bool(outer and outer.is_local)
        self._sure = Scope(outer.sure) if self.is_local else None
        self._facts, self._by_operator = set(), {}
        self._terms, self._unsigned, self._signs = set(), [], set()
        self._unkeyed, self._signatures = {}, set()
        self._true, self._false = set(), set()

    @property
    def sure(self):
        return self._sure or self

    def assuming(self, *formulas):
        inner = Scope(self, any(formula.random for formula in formulas))
        for formula in formulas:
            inner.add(formula)
        return inner

    def given(self, formula):
        """The scope with one more fact, which is established and not assumed."""
        inner = Scope(self)
        inner.add(formula)
        return inner

    def add(self, formula):
        self._false.clear()
        for fact in conjuncts(formula):
            if self._sure and not fact.random:
                self._sure.add(fact)
            if not self.is_fact(fact):
                self._facts.add(fact)
                self._by_operator.setdefault(fact.op, []).append(fact)
                self._unsigned.append(fact)
                self._mention(fact)
                if fact.op == "smooth":
                    self.add(make("differentiable", fact.args[0]))

    def _mention(self, fact):
        pending = [fact]
        while pending:
            if (term := pending.pop()) not in self._terms:
                self._terms.add(term)
                if term.op not in _UNCONDITIONAL:
                    self._unkeyed.setdefault(term.op, []).append(term)
                pending.extend(strict_arguments(term))

    def is_fact(self, formula):
        return any(formula in scope._facts for scope in self.chain)

    def facts_of(self, op):
        return [fact for scope in self.chain[::-1] for fact in scope._by_operator.get(op, ())]

    def mentions(self, term):
        return any(term in scope._terms for scope in self.chain)

    def mentions_alike(self, term):
        key = signature(term)
        for scope in self.chain:
            scope._signatures.update(map(signature, scope._unkeyed.pop(term.op, ())))
            if key in scope._signatures:
                return True
        return False

    def has_sign(self, sign, key):
        for scope in self.chain:
            while scope._unsigned:
                scope._signs.update(signs.signs_given_by(scope._unsigned.pop()))
            if (sign, key) in scope._signs:
                return True
        return False

    def remembered(self, question, decide):
        if any(question in scope._true for scope in self.chain):
            return True
        if question in self._false:
            return False
        spend(5)
        answer = decide()
        (self._true if answer else self._false).add(question)
        return answer

    def is_defined(self, term):
        return self.is_fact(FALSE) or is_defined(self, term)

    def is_plain(self, formula):
        if self.is_fact(formula) or self.is_fact(FALSE):
            return True
        op, args = formula.op, formula.args
        if op == "and":
            return all(map(self.is_plain, args))
        if op == "all":
            _, guard, body = new_variable(formula)
            return self.assuming(guard).is_plain(body)
        if op in NAMED_RELATIONS:
            key = signature(formula)
            is_alike = any(signature(fact) == key for fact in self.facts_of(op))
            return is_alike and all(map(self.is_defined, strict_arguments(formula)))
        if not self.is_defined(formula):
            return False
        if op == "or":
            return any(map(self.is_plain, args))
        if op in MEANS:
            return holds_by_form(self.sure, formula)
        if op in COMPARISONS or op == "invertible":
            return signs.gives(self, op, args[0] if op == "invertible" else gap(formula))
        return op == "defined"

    def need(self, formula, what):
        if not self.is_plain(formula):
            part = next(part for part in conjuncts(formula) if not self.is_plain(part))
            raise Rejected(f"{what} is not plain: {repr(part)[:600]}")

    def need_defined(self, term):
        if not self.is_defined(term):
            raise Rejected(f"a term is not plainly defined: {repr(term)[:600]}")
        return term
