"""Exact values of integrals and limits, and whether a series converges. Parameters may be symbolic.

SymPy guesses an antiderivative, or writes a limit as a quotient of functions of 1/k (`guesses`).
The kernel checks the guess, and its value replaces the term in the goal. At an improper end, the
limit of the antiderivative comes from `growth/`, at a large real argument. Integrals that have no
such value are compared through their bodies (`integrals`).

A series is compared for large k with 1/(k*log(k)^2), or with 1/(k*log(k)*log(log(k))) (`series`).

It misses a kink that is not the zero of a linear term, and a series whose signs keep changing.
"""
