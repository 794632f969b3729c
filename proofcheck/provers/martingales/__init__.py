"""Stopping times and martingales, by the lemmas of `library/`.

`first.py` treats `first` in each outcome. It notes the range, and what the condition does at the
indices that occur, and splits cases on whether the end is reached.

`methods.py` looks at each mean in a goal. Its form selects a theorem, whose conclusion becomes a
premise: optional stopping (`stopping.py`), a maximal inequality or a tail bound (`tails.py`),
orthogonality or independence (`terms.py`). A hypothesis about each time is proved at one time,
with sums and recurrences taken one step back (`steps.py`). Bounds on increments are read off the
premises (`increments.py`). `closing.py` then takes the means out of the goal, one fact at a time.

It finds no martingale whose parts the goal does not contain. The theorems are as in Williams,
"Probability with Martingales" (1991).
"""
