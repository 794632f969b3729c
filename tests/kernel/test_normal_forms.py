"""Normal forms, definedness and signs, held against exact evaluation."""

import random
from contextlib import suppress
from functools import reduce
from operator import mul

import pytest
from kernel.random_terms import declared, random_point, random_text

from proofcheck.kernel.errors import InputError, Undecided
from proofcheck.kernel.language.shapes import leaves
from proofcheck.kernel.language.terms import block, identity, make, number, zeros
from proofcheck.kernel.normal import Normaliser
from proofcheck.kernel.numerics.evaluate import Evaluator, Undefined
from proofcheck.kernel.scope import Scope


def atom_term(normal, index):
    kind, source = normal.atoms[index][:2]
    if kind == "block":
        term, i, j = source
        return block(term, leaves(term.shape[0]), i, leaves(term.shape[1]), j)
    if kind == "group":
        return polynomial_term(normal, source, (1, 1))
    return make("trace", reduce(mul, (atom_term(normal, letter) for letter in source)))


def polynomial_term(normal, polynomial, shape):
    summands = [zeros(shape)]
    for (powers, word), coefficient in polynomial.items():
        scalars = [atom_term(normal, atom) ** number(exponent) for atom, exponent in powers]
        letters = [atom_term(normal, letter) for letter in word] or [identity(shape[0])]
        summands.append(reduce(mul, [number(coefficient), *scalars, *letters]))
    return make("add", *summands)


def random_terms(rng, names, count, kinds):
    for _ in range(count):
        with suppress(InputError):  # such as a literal 0 that takes another shape
            yield names.term(random_text(rng, rng.choice(kinds), 3))


@pytest.mark.parametrize("seed", range(3))
def test_a_normal_form_has_the_value_of_its_term(seed):
    rng, given, normal, compared = random.Random(seed), declared(), Normaliser(), 0
    for term in random_terms(rng, given.names, 120, "ssmv"):
        at = random_point(rng, given.variables)
        try:
            Evaluator().matrix(at(term))
        except (Undecided, Undefined):
            continue
        form = polynomial_term(normal, normal.grid(term)[0][0], term.shape)
        assert not Evaluator().fails(at(make("=", term, form))), term
        compared += 1
    assert compared > 50


@pytest.mark.parametrize("seed", range(3))
def test_what_is_plain_from_true_facts_is_true(seed):
    rng, given, confirmed = random.Random(seed), declared(), 0
    for _ in range(10):
        at, evaluator, formulas = random_point(rng, given.variables), Evaluator(), []
        atoms = [*given.variables[1:6], *random_terms(rng, given.names, 15, "ssm")]
        for term in atoms:
            formulas += [make(op, term, zeros(term.shape)) for op in ("=", "!=", ">", ">=", "<")]
            formulas += [make("defined", term), make("invertible", term)]
        facts = list(given.hypotheses)
        for formula in formulas[:35] + rng.sample(formulas, 10):
            with suppress(Undecided, Undefined):
                facts += [formula] if evaluator.holds(at(formula)) else []
        scope = Scope(given.names).assuming(facts)
        for formula in formulas:
            if formula not in facts and scope.holds(formula):
                assert not evaluator.fails(at(formula)), formula
                confirmed += 1
    assert confirmed > 100
