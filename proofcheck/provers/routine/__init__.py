"""The routine steps of a written derivation, in which little changes from one line to the next.

- `arguments`: the sides are one function of arguments that are equal, such as two products with
  equal factors, or the probabilities of one event in two spellings.
- `spellings`: a law is applied wherever it fits, and the rest is algebra: a product of
  exponentials, a factor of a sum, the norm of a multiple or of an outer product, factors
  that cancel.
- `tangents`: premises and the tangent inequalities of a convex function are taken off the goal,
  each with the weight that cancels one of the function's values.
- `substitution`: one equation is put in, and the others are left as they are.
- `telescoping`: a bound on the means of one step is summed over the steps.

Each is a cheap guess, and complete for nothing. The full search tries them last, and the short
one of `read` tries them first.
"""
