"""Functions, maps, sets, entries and growth, in a derivation and on the page."""

from pathlib import Path

import pytest
from kernel.writing import refutation

from proofcheck.claims.reader import read_file, read_text
from proofcheck.kernel.certificate import read_certificate
from proofcheck.kernel.language.statement import Statement
from proofcheck.report.html.entries import entry
from proofcheck.report.latex.sections import section
from proofcheck.report.latex.typeset import Typesetter, parsed
from proofcheck.results import Result

FROZEN = Path(__file__).parents[1] / "frozen"
WORDS = {
    "definition": "the minimality of $v$",
    "witness": "With the value $x + 1$",
    "obtain": r"there is some $z \in \mathbb{R}$ with",
    "unfold_coupled": "By the recursion for $q$",
    "textbook_function": r"\emph{Fact: prox minimizes.}",
    "refuted_by_table": r"\nabla f( 1 ) = -1",
    "refuted_by_function": r"$f( y ) = y^{\top} y$",
}


def frozen(name):
    certificate = read_certificate(str(FROZEN / f"{name}.json"))
    (claim,) = read_text("\n    ".join([f"claim {name}:", *certificate["statement"]]))
    return Result(claim, certificate["verdict"], certificate)


def results():
    unproved = [Result(claim, "open") for claim in read_file(FROZEN / "functions.claims")]
    return [*unproved, *map(frozen, WORDS)]


@pytest.mark.parametrize("name", WORDS)
def test_evidence_in_words(name):
    assert WORDS[name] in section(frozen(name), "c")


def test_a_function_that_only_bounds_its_constant_is_declared():
    (claim,) = read_text("real L\nfunction f : 1, smooth(L)\nfunction h : 1\nclaim c: L >= 0")
    text = section(Result(claim, "open"), "c")
    assert "$L$-smooth" in text
    assert "$h" not in text


def test_a_sequence_that_a_function_drives_is_given_by_its_terms():
    lines = ["function f : 1", "sequence x", "show x(2) = f(x(0))"]
    point = {"f": "y -> 2*y", "x": "k -> recurrence(2*p, t, p, 0, 1, max(k, 0))"}
    certificate = refutation(" | ".join(lines), point)
    (claim,) = read_text("\n    ".join(["claim c:", *lines]))
    text = section(Result(claim, "refuted", certificate), "c")
    assert "x( 2 ) = 4" in text
    assert "recurrence" not in text


def test_declarations_in_words():
    text = section(results()[0], "c")
    assert r"$f : \mathbb{R}^{n} \to \mathbb{R}$ be $\mu$-strongly convex and $L$-smooth" in text
    assert r"$C \subseteq \mathbb{R}^{n}$ be non-empty, closed and convex" in text
    assert r"$B$ be a sequence in $\mathbb{R}^{n \times m}$" in text
    assert r"$L, \allowbreak \mu, \allowbreak b \in" in text  # two stand only in declarations


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("prox(f, 1/L, u)", r"\operatorname{prox}_{( 1/L ) f}( u )"),
        ("subgradient(u, f, v0)", r"u \in \partial f( v_{0} )"),
        ("(u + u) .* u + u ./ (u .* u)",
         r"( u + u ) \odot u + \bigl( u \oslash ( u \odot u ) \bigr)"),
        ("u[1]^2 + v0[2]", r"( u_{1} )^{2} + [ v_{0} ]_{2}"),
        ("smooth(f, 2*L)", r"f \ \allowbreak \text{is} \ ( 2 L )\text{-smooth}"),
    ],
)  # fmt: skip
def test_brackets_keep_the_meaning(text, latex):
    names = Statement(["dim n", "real L", "function f : n, convex", "vector u, v0 : n"]).names
    assert Typesetter(names).node(parsed(text)) == latex


def test_every_form_compiles(pdflatex):
    assert pdflatex(results()) >= 2


def test_every_form_is_on_the_page():
    for found in map(entry, results()):
        assert found.warnings == []
        assert "<math" in found.statement
        assert "\\" not in found.statement + "".join(passage.body for passage in found.evidence)
