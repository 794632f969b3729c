"""Derivatives: each `diff` is replaced by its closed form, and the other theories go on.

The kernel forms the differential, which is linear in a direction h. `reading.py` walks down to h,
collecting the factors around it, as reverse-mode differentiation does, and proves each move that
is no identity of normal forms. `products.py` keeps the result short, and `gathering.py` writes a
sum over unit vectors with `entries` and `diag`. At a kink the form is guessed from the smooth
side, and proved case by case (`equations.py`).

`forms.py` takes the rule's step. A derivative inside a derivative is first replaced near the point.
`methods.py` rewrites goals and premises, and takes `grad` and limits of difference quotients to
`diff`. It misses `det` at a singular matrix of symbolic size, and kinks that cancel across a sum.
"""
