"""Points that meet hypotheses, and the values of terms there. Nothing here is trusted.

The provers and the property tests both build on this package.

1. A `question` is a set of hypotheses to meet, and a goal that is to fail.
2. Its `plan` orders the variables, so that each meets its hypotheses by solving an equation, by
   lying between bounds, or by choice from a stock (`pools`, through the variable's row of `sorts`).
3. A `space` follows the plan to draw a batch of points, or to repair one that has moved.
4. `floats` evaluates terms on the whole batch, by the table in `operators`, and gives each formula
   a margin. `slopes` serves it for derivatives. `noise` evaluates again with jolts, to tell a
   margin from a rounding error.
5. A `trial` ranks the failing points. `evolution` lowers margins; `shrinking` simplifies entries.
6. `rationals` and `exact` turn a point into fractions, which the kernel's evaluator can judge.

Functions, maps and sets are no values here. `functions` puts a member of one of the `families` in
place of each, and `pinning` solves the rules that determine sequences, which leaves a question
about their parameters.

Nor are random variables. `trees` lays out small trees of outcomes, and `outcomes` writes a question
out on one, which leaves a question about its values and probabilities.

Where floats cannot go: `extremes` draws huge and tiny scalars as terms, `sequences` proposes
formulas in place of tables, and `precise` estimates one value to many digits.

Importing this file loads no numpy, as `rewriting` serves provers that need none.
"""
