"""Random claims that are hard to fit on a page."""

import random

_LONG_NAME = "a_name_that_goes_on_" * 4 + "W"
_REALS = ("x", "W", "m", "omega", "Phi", "eta0", "MMMMWWWW", "x_max_min_old", "xstar", _LONG_NAME)
_DECLARATIONS = f"dim n\nreal {', '.join(_REALS)}\nmatrix A, M, Omega : n x n\nsequence s\n"
_SCALAR_FORMS = (
    *("({} + {} - {})", "({}*{}*{})", "({}/{})", "({}/({} + {}))") * 3,
    *("({}^{})", "({}^2)", "(-{})", "sqrt({})", "exp({})", "log({})", "abs({})", "floor({})"),
    *("factorial({})", "max({}, {}, {})", "if({} < {}, {}, {})", "s({})"),
    *("sum({}*K, K, {}, {})", "sup({}/K, K, {}, {})", "integral({}*K, K, {}, {})"),
    *("root({} - K, K, {}, {})", "limit({}/K, K)"),
)
_MATRIX_FORMS = ("({} + {})", "({}*{}*{})", "inv({})", "({}')", "sqrt({})")


class _Formulas:
    def __init__(self, seed):
        self.random, self.bound = random.Random(seed), 0

    def scalar(self, depth):
        choose = self.random.choice
        if depth == 0 or self.random.random() < 0.1:
            digits = "".join(self.random.choices("123456789", k=choose([1, 2, 9, 30, 36, 90])))
            return choose([*_REALS, digits, digits, f"0.{digits}", f"{digits}e-12"])
        if self.random.random() < 0.15:
            return f"{choose(['det', 'trace', 'norm'])}({self.blocks(depth - 1)})"
        self.bound += 1
        form = choose(_SCALAR_FORMS).replace("K", f"k{self.bound}")
        return form.format(*(self.scalar(depth - 1) for _ in range(form.count("{}"))))

    def matrix(self, depth):
        if depth == 0:
            return self.random.choice(["A", "M", "Omega"])
        if self.random.random() < 0.3:
            return f"({self.scalar(depth - 1)}*{self.matrix(depth - 1)})"
        form = self.random.choice(_MATRIX_FORMS)
        return form.format(*(self.matrix(depth - 1) for _ in range(form.count("{}"))))

    def blocks(self, depth):
        size = self.random.choice([2, 2, 2, 3, 5, 12] if depth == 0 else [2])
        cell = self.random.choice([self.scalar, self.matrix])
        rows = (", ".join(cell(depth) for _ in range(size)) for _ in range(size))
        return f"[{'; '.join(rows)}]"

    def claim(self, number):
        a, b, c, d, e, f = (self.scalar(self.random.randint(1, 3)) for _ in range(6))
        lines = [f"let u = {a}", f"let v = {b}", f"assume {c} < {d}", f"show u <= {e} <= v*{f}"]
        return f"claim c{number}:\n" + "".join(f"    {line}\n" for line in lines)


def unwieldy_claims(seed, count):
    return _DECLARATIONS + "".join(map(_Formulas(seed).claim, range(count)))
