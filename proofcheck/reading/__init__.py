"""Turns a paper's LaTeX into claims, one for each relation sign of each displayed formula.

`tex` expands the source into sentences, displays and the blocks that hold them. `formulas` parses
mathematics into trees that have no meaning yet. `context` walks the paper and keeps what has been
said of each symbol. `meaning` chooses shapes and readings, and writes claim text. `attempts` picks
the hypotheses of the claims that `running/links.py` gives to the provers.

None of it is trusted: each verdict comes with the claim that the kernel checked.
"""
