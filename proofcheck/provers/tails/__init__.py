"""Bounds on probabilities, and the inequalities between means that convexity gives.

An order that is linear in a probability bounds the chance of an event or of its complement
(`events.py`). In each outcome, the event's indicator is put below something whose mean is easier
to bound, and that order passes to the means:

- the sum of other indicators: those of events with known bounds, of the event's parts, or of each
  index of a `sup`, an `inf` or a `for` (`unions.py`);
- a nonnegative variable over the level that it reaches on the event (`levels.py`). The variable is
  one whose mean is mentioned, the event's own, or its square. A bound on a moment generating
  function is used at the point that is best if the exponent is quadratic.

Cantelli's and Paley and Zygmund's inequalities come last. For any order between means, `moments.py`
notes the lemmas tagged `moment` that relate means which the goal and the premises already have.
`truncations.py` sets the mean of a variable on an event against the chance of that event, and
`powers.py` bounds an absolute moment by a lower and a higher one.

The inequalities are in Boucheron, Lugosi and Massart, "Concentration Inequalities" (2013).
"""
