"""One-step inequalities: hypotheses times rational functions of the parameters, plus squares.

For a goal about functions, maps or sets (`methods`):

1. `gathering` collects the points that the goal and the premises name. `unrolling` gives the steps
   between their indices, `equations` makes substitutions of those, and `classes` instantiates the
   library's inequalities at the points. `gradients` and `products` add facts of their own.
2. `table` reads all that as linear in function values and inner products.
3. `combining` has `selection` choose a few facts in floats. Where the parameters are only units,
   `scaling` finds their multipliers as numbers.

For a goal whose hypotheses are written out (`multipliers`), `reading` takes the place of those.

4. The multipliers and Gram matrices form a `family`, affine in unknowns over the field of
   parameters. `cuts` fixes the unknowns one at a time by exact equations, mostly factors of minors.
   A cut is kept if the family stays semidefinite (`feasibility`) at samples of the `parameters`.
5. `writing` factors what remains by LDL', and asks the other methods for each pivot's sign.

At fixed parameters this is the dual of a performance estimation problem, which is exact for
interpolation conditions in a large enough dimension. Finding one formula for all parameters is a
heuristic.

Taylor, Hendrickx and Glineur, Smooth strongly convex interpolation and exact worst-case performance
of first-order methods, 2017.
"""
