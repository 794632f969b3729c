"""Equations and orders between means, from an inequality in each outcome.

1. `laws` writes the gap of the goal as one mean: a plain one, or one given its earliest time.
2. `expansion` writes out the last steps of its recurrences, and squared lengths.
3. `hypotheses` reads the premises at those indices, each as a term whose mean has a sign. `bounds`
   adds what a class of functions says of a value at the next point, and `freezing` takes a premise
   about every fixed point to a known one.
4. `elimination` goes back through the `times`. It takes off each hypothesis with the weight that
   cancels its leading `monomials`, where that weight is known in time. `centring` then takes off
   the tangent at the mean of the noise, and `independence` splits products.
5. What remains is proved in each outcome by the other theories. `laws` lifts that to the mean, and
   shows by the tower rule that nothing that was taken off has a negative mean.

`routine` comes first, for a goal that is a premise averaged or put in, or that independence splits.

A goal that is not linear in its means gets `moments`: relations between means, which the other
theories take as atoms. Among them are the means of `products` of bounds. `advice` says which factor
stood in the way, and when it becomes known. `sizes` puts in the squares that premises fix, and
`steps` proves equations about one step that have no mean.

The weights are read off, not searched for. So a hypothesis is missed if its weight shows only
after an inequality that `bounds` does not give.
"""
