"""Convergence theorems for every horizon, by a potential.

1. `iterates` finds the algorithm in a goal. `reductions` squares a bound on a length, and puts a
   weighted sum in the place of the best iterate or of a value at the average iterate.
2. `theorem` reads what is left as a measure at the horizon, below initial quantities times a rate.
3. `candidates` proposes potentials: from the conclusion, with its initial quantities taken at step
   k, and from the `have` lines. `search` finds others with a semidefinite program in floats.
4. `closing` asks for a potential's start, step and end, each an inequality among a few iterates,
   and joins them by one induction. It is told how to prove them, and knows nothing of vectors.

In a theorem about means, `means` moves each mean inward and takes the mean of each candidate, and
`stochastic` adds the candidates that noise calls for. Start, step and end are orders between means.

It is complete for no class of theorems.

Bansal and Gupta, Potential-function proofs for gradient methods, 2019. Taylor and Bach, Stochastic
first-order methods: non-asymptotic and computer-aided analyses via potential functions, 2019.
"""
