"""Symmetric and cyclic inequalities, where sums of squares grow too large or there are roots.

1. A rational goal becomes a form in coordinates that are not negative (`homogeneous`), and that is
   proved by successive difference substitution (`differences`).
2. Roots are removed by raising both sides to a power, or by the inequalities of Hölder and of the
   means, with weights that sample points allow (`roots`, `weights`, `hoelder`).
3. A sum of one function at each variable is compared with its tangent (`tangent_line`).

Substitution needs lower bounds on the variables, and does not end at an inner zero with irrational
coordinates. Weights are products of the summand's factors and one linear form.
"""
