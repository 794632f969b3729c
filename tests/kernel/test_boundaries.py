"""Input at a limit is taken, and input just past it is not. The limits are lowered, for speed."""

import pytest
from kernel.writing import SQUARE, accept, by, proof, refutation, reject

from proofcheck.kernel import limits
from proofcheck.kernel.errors import InputError
from proofcheck.kernel.language.binding import bind
from proofcheck.kernel.language.terms import ONE, make, variable, zeros


def nested(form, core, times):
    return nested(form, form.replace("#", core), times - 1) if times else core


def ring(count):
    firsts = [f"let x{i}(0) = {i}" for i in range(count)]
    steps = [f"let x{i}(k + 1) = x{(i + 1) % count}(k)" for i in range(count)]
    return by("evaluate", " | ".join([*firsts, *steps, "show x0(1) = 1"]))


def table(count):
    rows = [[str(i), "0"] for i in range(count)]
    tables = {"f": {"class": "lipschitz", "constants": ["0"], "rows": rows}}
    return refutation("show 0 = 1", {}, tables=tables)


def tree(count, **more):
    return refutation("show 0 = 1", {}, tree={"outcomes": [[f"1/{count}"]] * count, **more})


def trivial(declared, term):
    return proof(f"{declared} | show 0 = 0 | let a = {term}")


COIN = {"name": "u", "depth": 1, "values": [["1/2", "0"], ["1/2", "1"]]}
AREA = "integral(x, x, 0, 1)"
# Each limit, with a certificate of a given size.
CASES = [
    ("DERIVATIVES", lambda n: trivial("real x", nested("diff(#, x)", "x", n))),
    ("DERIVATIVES", lambda n: trivial("real x", nested("jacobian(y, y, #)", "x", n))),
    ("COUPLED", ring),
    ("TABLE_ROWS", table),
    ("OUTCOMES", tree),
    ("OUTCOMES", lambda n: tree((n + 1) // 2, repeats=COIN)),
    ("SIZE_FACTORS", lambda n: trivial("dim n", nested("kron(I(n), #)", "1", n))),
    ("AXIS_PARTS", lambda n: trivial("dim n", f"kron(I({n}), I(n))")),
    ("FIXED_SIZE", lambda n: trivial("dim n", f"kron(I({(n + 1) // 2}), I(2))")),
    ("EXPLICIT_SIZE", lambda n: by("evaluate", f"show kron(ones({(n + 1) // 2}), [1; 1]) != 0")),
    ("ORDER", lambda n: by("pieces", f"show {AREA} < 1", term=AREA, cuts=[], order=n)),
    ("DIGITS", lambda n: by("evaluate", "show pi > 3", digits=n)),
    ("WORD_LENGTH", lambda n: by("algebra", f"{SQUARE}show A^{n} = A*A^{n - 1}")),
    ("EXPANDED_POWER", lambda n: by("algebra", f"{SQUARE}show A^{n} = A*A^{n - 1}")),
]


@pytest.mark.parametrize(("limit", "of_size"), CASES)
def test_a_limit_is_the_last_that_is_taken(limit, of_size, monkeypatch):
    size = 50 if limit == "DIGITS" else 6
    monkeypatch.setattr(limits, limit, size)
    accept(of_size(size))
    reject(of_size(size + 1), f"{size}|same polynomial")


def test_a_derivative_is_built_only_at_a_point_of_its_shape():
    x = variable("x")
    with pytest.raises(InputError, match="shape of its variable"):
        make("diff", bind([x], ONE), zeros((2, 1)))
