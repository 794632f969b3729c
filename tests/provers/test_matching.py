"""Lemmas that join the search by a tag."""

import shutil
from pathlib import Path

import pytest
from deciding import is_established

from proofcheck.claims.reader import read_text
from proofcheck.kernel.errors import InputError
from proofcheck.kernel.language.statement import Statement
from proofcheck.kernel.rules import lemmas
from proofcheck.provers.decide import decide
from proofcheck.provers.matching import facts_about, matches, open_cases, settling, tags
from proofcheck.provers.matching.patterns import Matcher
from proofcheck.provers.methods import METHODS
from proofcheck.provers.proof import Proof, Search
from proofcheck.running.library import build, cited_facts

LEMMA = ["dim n, m", "matrix X, Y : n x m", "real c", "integer i", "sequence a"]
CLAIM = ["dim d", "matrix A, B : d x d", "vector u : d", "real s", "integer t", "sequence b"]


def read(lines, text):
    return Statement(lines).names.term(text)


def found(pattern, term):
    return list(Matcher(lambda x, y: x is y).matches(read(LEMMA, pattern), read(CLAIM, term), {}))


@pytest.mark.parametrize(
    ("pattern", "term", "name", "value"),
    [
        ("norm(X + Y)", "norm(A + B + A*B)", "X", "A + B"),
        ("norm(X + Y)", "norm(u - A*u)", "Y", "-(A*u)"),
        ("norm(c*X)", "norm(A/s)", "c", "1/s"),
        ("norm(c*X)", "norm(A*s)", "X", "A"),
        ("factorial(i + 1)", "factorial(t + 3)", "i", "t + 2"),
        ("sum(c*a(k), k, 1, i)", "sum(s*b(j)^2, j, 1, t)", "c", "s"),
        ("a(i) + sum(a(k), k, 1, i)", "b(t)^2 + sum(b(j)^2, j, 1, t)", "i", "t"),
    ],
)
def test_a_pattern_gives_its_variables_values(pattern, term, name, value):
    assert [values[name] for values in found(pattern, term)] == [read(CLAIM, value)]


def test_sizes_are_read_off_shapes_and_sequences_off_bodies():
    assert [(v["n"], v["m"]) for v in found("norm(X)", "norm([A; u']*u)")] == [(("d", 1), 1)]
    (values,) = found("sum(a(k), k, 1, i)", "sum(b(j)/j, j, 1, t)")
    assert values["a"] is Statement(CLAIM).names.function("k -> b(k)/k", "integer")


@pytest.mark.parametrize(
    ("pattern", "term"),
    [
        ("norm(c*X)", "norm(A*B)"),
        ("norm(X'*X)", "norm(A'*B)"),
        ("exp(i)", "exp(s)"),
        ("sum(c, k, 1, i)", "sum(b(j), j, 1, t)"),
        ("sum(a(k), k, 1, i)", "sum(b(j), j, 0, t)"),
        ("a(i) + sum(a(k), k, 1, i)", "b(t) + sum(b(j)^2, j, 1, t)"),
        ("sum(sum(a(j), j, 1, k), k, 1, i)", "sum(sum(b(j)*k, j, 1, k), k, 1, t)"),
    ],
)
def test_a_pattern_respects_shapes_sorts_repeats_and_binders(pattern, term):
    assert found(pattern, term) == []


def opened(statement):
    return Proof.of(statement, Search(METHODS))


# The lemmas of a class are matched by their hypotheses: see test_classes.py.
@pytest.mark.parametrize("tag", [t for t in tags.TAGS if t not in ("class", "interpolation")])
def test_each_tagged_lemma_matches_its_own_patterns(tag):
    entries = [e for group in tags._index(tag, lemmas.textbook_names()).values() for e in group]
    assert entries
    for name, statement, (first, *others) in entries:
        if tag != "backward":
            assert name in [match.name for match in matches(opened(statement), tag, first, others)]


def test_a_fact_gets_no_step_until_it_is_justified():
    proof = opened(Statement(CLAIM))
    (fact,) = facts_about(proof, "norm", read(CLAIM, "norm(A + B)"))
    assert not proof.scope.steps
    assert fact.justify()
    assert proof.holds(fact.formula)


def test_a_term_is_settled_only_where_the_hypotheses_hold():
    size = read(CLAIM, "abs(s)")
    unknown, negative = opened(Statement(CLAIM)), opened(Statement([*CLAIM, "assume s < -1"]))
    assert settling(unknown, size) is None
    assert open_cases(unknown, size)
    assert settling(negative, size).formula.args == (size, read(CLAIM, "-s"))
    assert not open_cases(negative, size)


@pytest.fixture
def library(tmp_path, move_library):
    """A copy of the library, with room for one more theory."""
    shutil.copytree(Path(lemmas.LIBRARY).parent, tmp_path / "library")
    move_library(tmp_path / "library" / "certificates")
    yield tmp_path / "library" / "added.claims"
    tags._index.cache_clear()


ADDED = """
claim added:
    # @TAG
    dim n, k
    matrix X : n x k
    matrix Y : k x n
    real c
    assume det(I - Y*X) >= c
    use det_sylvester
    show det(I - X*Y) >= c
"""
USER = """
claim user:
    dim d, e
    matrix A : d x e
    matrix B : e x d
    assume det(I - B*A) >= 3
    show %s
"""


@pytest.mark.parametrize(
    ("tag", "shown"),
    [("backward", "2 <= det(I - A*B)"), ("atom", "2*det(I - A*B) + 1 > 6")],
)
def test_a_lemma_joins_by_its_tag_alone(library, tag, shown):
    (user,) = read_text(USER % shown)
    library.write_text(ADDED.replace("TAG", tag))
    assert not is_established(user)
    assert build(only=["added"]) == []
    assert "added" in cited_facts(decide(user).certificate)


def test_an_unknown_tag_is_refused_with_its_place(library):
    library.write_text(ADDED)
    tags._index.cache_clear()
    with pytest.raises(InputError, match=r"added.claims:3: `TAG` is no tag"):
        tags.entries("atom", "abs")
