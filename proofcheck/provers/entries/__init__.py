"""Entries, `diag`, `.*` and `./`: everything is brought to one coordinate.

An entry is pushed through sums, products with diagonal matrices and entrywise operators, until it
is that of a variable (`laws.py`). The entry of a recurrence that acts on each coordinate alone
becomes a scalar recurrence. Premises are taken to the goal's coordinates and treated alike
(`premises.py`), and what is left goes to the scalar theories: as a lemma about scalar sequences,
if it has any (`scalars.py`).
Two lemmas carry a bound between a first and a second moment (`moments.py`).

A goal about whole vectors is proved at an arbitrary coordinate (`methods.py`). For an equation
that is plain. A gap made of inner products, squared norms, traces and sums over the coordinates is
the total of one vector, whose entries are shown to have the sign (`totals.py`). So an order is
found only if it holds coordinate by coordinate. A Loewner order goes by its quadratic form.
"""
