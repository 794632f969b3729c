"""The rule `known`: definedness and signs that are plain from the facts."""

import pytest
from kernel.writing import SQUARE, accept, by, reject

TALL = "dim n, k | matrix W : n x k | "


@pytest.mark.parametrize(
    "text",
    [
        "real x | assume x != 0 | show x/x = 1",
        "real x | assume x > 0 | show defined(log(2*x))",
        "real x | assume log(x) <= 1 | show log(x) - log(x) = 0",
        "real x | show x^2 + 1 > 0",
        "real x | show defined(if(x > 0, x, 1))",
        "show defined(sum(1/k, k, 1, 1)) for integer j where 0 < 0",
        "show 0^0 = 1",
        "dim n | show trace(I(n)) = n",
        "dim n | let f(m) = trace(I(m)) | show f(n) = n and f(3) = 3",
        "sequence a | integer N | show sum(a(k)^2, k, 1, N) >= 0",
        "sequence a | show sum(a(k), k, 1, 5) = sum(a(j), j, 1, 5)",
        "integer k | show k^2 >= 0 for k >= 1",
        SQUARE + "show trace(A*B) = trace(B*A)",
        SQUARE + "assume A > 0 | show invertible(A)",
        TALL + "matrix P : n x n, positive semidefinite | show W'*P*W >= 0",
    ],
)
def test_accepts(text):
    accept(by("known", text))


@pytest.mark.parametrize(
    "text",
    [
        "real x | show x/x = 1",
        "real x | show 0*log(x) = 0",
        "real x | show x^-1*x = 1",
        "real x | show x^2 > 0",
        "real x | show x^3 >= 0",
        "real x | show sqrt(x^2) = x",
        "real x | show (x^2)^(1/2) = x",
        "real x | show sqrt(x) >= 0",
        "real x, y | assume x >= 0 and y >= 0 | show x + y > 0",
        "real x | assume if(x > 0, log(x), 1) = 1 | show defined(log(x))",
        "real x | assume sum(1/x, k, 1, 0) = 0 | show defined(1/x)",
        "real x | assume 1/x > k for k >= 1 and k <= 0 | show defined(1/x)",
        "real x | show k^2 >= 0 for 1 <= k <= 1/x",
        "real x | sequence a | show a(x) = a(x)",
        "real x | show factorial(x) > 0",
        "show sum(k^2, k, 1, oo) >= 0",
        "show sum(1, k, 1, 0) > 0",
        "show defined(sup(k, k, 1, 0))",
        "show defined(sum(1/k, k, 0, 1))",
        "dim n | show trace(I(n)) = 1",
        "dim n, k | show det(2*I(n)) = det(2*I(k))",
        "dim n, k | let f(n) = trace(I(n)) | show f(k) = n",
        "real k | let f(x) = sum(x, k, 1, 2) | show f(k) = sum(k, k, 1, 2)",
        "show sum(sum(j, j, 1, 2), k, 3, 4) = sum(sum(k, j, 1, 2), k, 3, 4)",
        SQUARE + "show inv(A) - inv(A) = 0",
        SQUARE + "show A*B = B*A",
        SQUARE + "show A^2 >= 0",
        SQUARE + "show A*A >= 0",
        SQUARE + "show trace(A*A) = trace(A'*A)",
        SQUARE + "assume A != 0 | show invertible(A)",
        SQUARE + "assume A >= B | show A' = A",
        SQUARE + "assume A > 0 and B > 0 | show A*B >= 0",
        SQUARE + "assume invertible(A) and invertible(B) | show invertible(A + B)",
        SQUARE + "assume v'*A*v >= 0 for vector v : n | show A >= 0",
        SQUARE + "assume A > 0 | show [A, B; B', A] >= 0",
        TALL + "assume W'*W = I | show W*W' = I",
        TALL + "matrix P : n x n, positive definite | show W'*P*W > 0",
    ],
)
def test_rejects(text):
    reject(by("known", text), r"step 1 \(known\): what it shows has not been shown")
