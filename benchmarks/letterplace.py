"""Time per identity beside Singular's Letterplace, which also serves as an oracle.

Usage: python benchmarks/letterplace.py [FILE.claims]. Singular gets the claims that are equations
in sums, products, transposes, blocks and inverses, and may assume that every inverse exists. It
proves one by reducing it to 0, at the least degree bound that does. Exits 1 if it proves a claim
that we refute at a point where the claim is defined, or if the target is missed.
"""

from __future__ import annotations

import shutil
import statistics
import subprocess
import sys
import time
from functools import reduce
from operator import add, mul
from pathlib import Path
from typing import Any

import sympy
from identities import CLAIMS, reported

from proofcheck.claims.reader import read_file, read_text
from proofcheck.kernel.language.shapes import Shape, leaves
from proofcheck.kernel.language.statement import Statement
from proofcheck.kernel.language.terms import Term, gap, make, rows_of
from proofcheck.provers.decide import decide
from proofcheck.results import Result

RATIO = 6  # to the computation alone
LIMIT_SECONDS = 5
EXTRA_DEGREES = (0, 2, 4)
SCRIPT = """LIB "freegb.lib"; system("--ticks-per-sec", 1000000);
int started = rtimer;
ring r = ({field}), ({letters}), Dp; def free = freeAlgebra(r, {degree}); setring free;
ideal goals = reduce(ideal({goals}), twostd(ideal({relations})));
size(goals); rtimer - started; quit;
"""


class Outside(Exception):
    """The claim is no question about a free algebra."""


class FreeAlgebra:
    """A letter for each block of a variable or an inverse, and another for its transpose."""

    def __init__(self, statement: Statement) -> None:
        self.parameters: dict[Term, Any] = {}
        self.transposes: dict[Any, Any] = {}
        self.relations: list[Any] = []
        self._grids: dict[Term, Any] = {}
        for hypothesis in statement.hypotheses:
            if hypothesis.op == "=":
                self._assume(self.grid(gap(hypothesis)))
            elif hypothesis.op == "invertible":
                self.grid(make("inv", hypothesis.args[0]))
        if any(conclusion.op != "=" for conclusion in statement.conclusions):
            raise Outside
        self.goals = [cell.expand() for c in statement.conclusions for cell in self.grid(gap(c))]

    def _assume(self, zero: Any) -> None:
        self.relations += [cell.expand() for cell in (*zero, *self._transposed(zero))]

    def _transposed(self, grid: Any) -> Any:
        def reverse(word: Any) -> Any:
            scalars, letters = word.args_cnc()
            return sympy.Mul(*scalars, *letters[::-1]).xreplace(self.transposes)

        return grid.T.applyfunc(lambda c: sum(map(reverse, sympy.Add.make_args(c.expand()))))

    def _letters(self, shape: Shape, is_symmetric: bool) -> Any:
        def letter(*_: int) -> Any:
            count = len(self.transposes)
            plain, other = sympy.symbols(f"x{count} x{count + 1}", commutative=False)
            other = plain if is_symmetric and size == [1, 1] else other
            self.transposes |= {plain: other, other: plain}
            return plain

        size = [len(leaves(axis)) for axis in shape]
        return sympy.Matrix(*size, letter)

    def _scalar(self, term: Term) -> Any:
        if term.op == "num":
            return sympy.Rational(term.data.numerator, term.data.denominator)
        if term.op == "var":
            return self.parameters.setdefault(term, sympy.Symbol(f"p{len(self.parameters)}"))
        if term.op not in ("add", "mul", "neg", "div") or not all(a.is_scalar for a in term.args):
            raise Outside
        args = [self._scalar(arg) for arg in term.args]
        if term.op in ("neg", "div"):
            return -args[0] if term.op == "neg" else args[0] / args[1]
        return reduce(add if term.op == "add" else mul, args)

    def grid(self, term: Term) -> Any:
        if term not in self._grids:
            self._grids[term] = self._new_grid(term)
        return self._grids[term]

    def _new_grid(self, term: Term) -> Any:
        op, args, size = term.op, term.args, [len(leaves(axis)) for axis in term.shape]
        if term.is_scalar or 1 in (*leaves(term.shape[0]), *leaves(term.shape[1])):
            raise Outside  # inner products commute, which a free algebra does not know
        if op in ("I", "zeros"):
            return sympy.eye(*size) if op == "I" else sympy.zeros(*size)
        if op == "var":
            return self._letters(term.shape, term.data[1] == "symmetric")
        if op == "inv":
            matrix, inverse = self.grid(args[0]), self._letters(term.shape, False)
            self._assume(matrix * inverse - sympy.eye(*size))
            self._assume(inverse * matrix - sympy.eye(*size))
            return inverse
        if op == "pow" and args[1].op == "num" and args[1].data > 0:
            return reduce(mul, [self.grid(args[0])] * int(args[1].data))
        if op not in ("add", "mul", "neg", "div", "transpose", "blocks"):
            raise Outside
        values = [self._scalar(arg) if arg.is_scalar else self.grid(arg) for arg in args]
        if op == "blocks":
            return sympy.Matrix(sympy.BlockMatrix(rows_of(values, term.data)))
        if op in ("neg", "transpose"):
            return -values[0] if op == "neg" else self._transposed(values[0])
        return values[0] / values[1] if op == "div" else reduce(add if op == "add" else mul, values)

    def script(self, extra_degrees: int) -> str:
        def words(polynomial: Any) -> list[tuple[Any, list[str]]]:
            split = (word.args_cnc() for word in sympy.Add.make_args(polynomial))
            return [
                (
                    sympy.Mul(*c),
                    [str(b) for b, n in (x.as_base_exp() for x in w) for _ in range(n)],
                )
                for c, w in split
            ]

        def ideal(polynomials: list[Any]) -> str:
            sums = (" + ".join("*".join([f"({c})", *w]) for c, w in words(p)) for p in polynomials)
            return ", ".join(dict.fromkeys(sums)).replace("**", "^") or "0"

        longest = max(len(w) for p in self.goals + self.relations for _, w in words(p))
        return SCRIPT.format(
            field=", ".join(["0", *map(str, self.parameters.values())]),
            letters=", ".join(map(str, self.transposes)) or "x",
            degree=max(2, longest) + extra_degrees,
            goals=ideal(self.goals),
            relations=ideal(self.relations),
        )


def by_singular(algebra: FreeAlgebra) -> tuple[float, float] | None:
    """If it proves the claim: the seconds of its process, and of the computation alone."""
    for extra in EXTRA_DEGREES:
        script, started = algebra.script(extra), time.perf_counter()
        try:
            done = subprocess.run(
                ["Singular", "-q"],
                input=script,
                capture_output=True,
                text=True,
                timeout=LIMIT_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return None
        if "?" in done.stdout:
            sys.exit(f"Singular failed:\n{done.stdout}\n{script}")
        left, microseconds = map(int, done.stdout.split()[-2:])
        if not left:
            return time.perf_counter() - started, microseconds / 1e6
    return None


def is_false_where_defined(result: Result) -> bool:
    return result.verdict == "refuted" and not any("undefined" in note for note in result.notes)


def main() -> int:
    if not shutil.which("Singular"):
        sys.exit("this benchmark needs Singular, which is `singular` in Debian")
    decide(read_text("real x\nclaim warm: x = x")[0])
    rows, given, conflicts = [], 0, 0
    print(f"{'':36}{'proofcheck':>18}{'Singular':>10}{'inside':>10}")
    for claim in read_file(Path(sys.argv[1]) if sys.argv[1:] else CLAIMS):
        try:
            algebra = FreeAlgebra(Statement(claim.statement()))
        except Outside:
            continue
        result, theirs = decide(claim), by_singular(algebra)
        given += 1
        conflicts += bool(theirs and is_false_where_defined(result))
        if theirs and result.verdict == "proved":
            rows.append((result.seconds, *theirs))
        shown = "".join(f"{seconds:10.3f}" for seconds in theirs) if theirs else f"{'-':>10}"
        print(f"{claim.name:36}{result.verdict:>10}{result.seconds:8.3f}{shown}", flush=True)
    if not rows:
        sys.exit("no claim was proved by both")
    ours, process, inside = map(statistics.median, zip(*rows, strict=True))
    print(f"\n{given} claims fit Singular, and both proved {len(rows)}. Their medians:")
    print(f"ours {ours:.4f} s; Singular's process {process:.4f} s, ratio {ours / process:.2f}")
    line = f"Singular's computation {inside:.4f} s, ratio {ours / inside:.1f}, target {RATIO}"
    outcomes = [
        reported(line, ours / inside <= RATIO),
        reported(f"{conflicts} conflicting verdicts, target 0", not conflicts),
    ]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
