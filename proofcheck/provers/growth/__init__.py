"""Statements about large k: `for large k`, `O`, `o`, limits, and `for some`.

The premises of these kinds are opened, which names their constants. One index k is then fixed, and
whatever lower bound on it a step needs is assumed there and then; the witness of "large" is made
from those bounds at the end (`tails.py`). The tolerance exp(-D) of the `o` premises is chosen in
the same way.

At that index each term gets a size exp(E) from above or below, by one lemma of
`library/growth.claims` for each operator (`sizes.py`). An order holds if one summand of its gap
outgrows those of the other sign. That compares exponents, and ends at combinations of k, log(k),
log(log(k)) and so on, where the first coefficient decides (`orders.py`). Only the signs of
constants go to the other theories, so parameters may be symbolic.

A sequence with a(k + 1) <= f(k)*a(k) + h(k) is compared by induction with a power or a geometric
sequence (`comparison.py`). That gives the lemmas of Chung, "On a stochastic approximation method"
(1954), up to their constants.

A premise a(k + 1) = ... + O(g) is put in for a(k + 1), and a long sum is bounded term by term.
Summands cancel as rational functions do. A second try expands powers, `log` and `exp` to first
order (`expansions.py`); a difference of higher order gets too large a size.
"""
