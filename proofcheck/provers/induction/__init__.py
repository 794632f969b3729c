"""Goals with sums, products, recurrences, sequences, factorials and integer powers.

Definitions and quantified premises are noted at the indices that a goal mentions (`instances.py`),
and the other methods take each indexed term as an unknown. If that is not enough, formulas are
guessed and proved by induction (`principle.py`): the signs of the indexed terms, the goal itself, a
closed form, a bound that telescopes, or a geometric rate. Sample points discard a guess that is
false or not inductive. Inductions are not nested.

A product is bounded by the tail of the sum of its factors less 1 (`products.py`). A sum of matrix
powers is the sum of the step before between two factors, plus a term (`matrix_sums.py`).

It finds the closed form of a sum whose term has a hypergeometric antidifference, where SymPy does.
It is complete for no class of inequalities.

The closed forms are Gosper's: see Petkovsek, Wilf and Zeilberger, "A = B" (1996), chapter 5.
"""
