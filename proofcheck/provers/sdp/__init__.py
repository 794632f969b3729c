"""Exact solutions of semidefinite and linear programs.

1. `problem` drops the basis vectors whose diagonal entries the equations force to zero.
2. `interior_point` solves in floats, with Clarabel (`conic`), for the greatest least eigenvalue.
3. `rounding` rounds the unknowns that the equations leave open, solves exactly for the others, and
   checks the result by LDL'.
4. If every solution is singular, `facial_reduction` guesses their range and starts again within it.

It finds a solution where one is definite by more than the solver's tolerance. On the boundary it is
a heuristic, and there a rational solution need not exist.

Peyrl and Parrilo, Computing sum of squares decompositions with rational coefficients, 2008.
"""

from .facial_reduction import solve
from .problem import Block, Solution, Vector

__all__ = ["Block", "Solution", "Vector", "solve"]
