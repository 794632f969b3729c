"""Orders and equations with exp, log, variable exponents, sin, cos and atan, and orders on boxes.

The laws of exponents and logarithms bring a term to one form, a rational function of its calls
(`laws.py`). That decides equations. For an order the form is factored, and each factor is given a
sign by a depth-first search over moves (`moves.py`): undo an exp or a log, put a tangent line in
its place, follow the sign of a derivative from an anchor, change the variable, or bisect a box.
Only moves that sample points allow are tried, and what is left without calls goes to
`polynomials/`. Before that search, the addition theorems split angles (`angles.py`), and Jensen's
inequality joins powers with one exponent (`convexity.py`).

It is complete for no class of orders, though bisection settles a strict one on a closed box, given
work enough.

Replacing calls by bounds until the problem is polynomial follows Akbarpour and Paulson,
"MetiTarski: an automatic theorem prover for real-valued special functions" (2010).
"""
