"""Goals about finite sums and series, by the lemmas of `library/sums.claims`.

A goal that is linear in its sums is read as one sum and a rest (`linear.py`): factors go inside,
and ranges are shifted, reversed or trimmed until they agree. The summand is then compared with a
difference F(k) - F(k - 1), which telescopes (`differences.py`). F is guessed (`potentials.py`) from
the summand less a premise, from the rest, from a contraction factor, or as an integral. F = 0 is
termwise comparison, and the first two guesses together are Abel's summation.

Any other goal is brought nearer to that form. Ranges are split and double sums swapped
(`rearranging.py`); a sum is bounded by the triangle inequality, by Cauchy-Schwarz or in closed form
(`estimates.py`); premises are summed, subtracted or spelled alike (`premises.py`); a series gives
way to its partial sums (`series.py`). Each smaller goal comes back to `methods.py`, to a fixed
depth. Sample points discard a guess that is false. It is complete for no class of goals.
"""
