"""Polynomial and rational orders between scalars, by Positivstellensatz certificates.

1. The goal, the premises and the facts about each atom (`atoms`), such as a root or a floor, become
   polynomial constraints, with their denominators cleared (`knowledge`).
2. `orthant` changes variables until most constraints only say that a variable is not negative.
   Often no negative coefficient is then left.
3. Otherwise `cone` writes the goal as a sum of constraints times squares, by a linear or a
   semidefinite program (`sdp`). `positivstellensatz` widens that search with the effort.
4. Other methods reduce a goal to simpler ones: by `factors`, by squaring (`radicals`), by cases
   (`splits`), and by branch and bound (`integers`).
5. `cyclic` takes symmetric and cyclic inequalities, and `constants` equations of algebraic numbers.

Linear arithmetic has such certificates of degree one (Farkas), and a polynomial that is positive on
a compact polytope has one of some degree (Handelman). Degrees and sizes are bounded here, so the
search is complete only for small linear problems.

Parrilo, Semidefinite programming relaxations for semialgebraic problems, 2003.
"""
