"""One-step inequalities: hypotheses times rational functions of the parameters, plus squares.

1. `reading` sees the goal and the premises as linear in function values and inner products. The
   multipliers and Gram matrices form a `family`, affine in unknowns over the field of parameters.
2. `cuts` fixes the unknowns one at a time by exact equations, mostly factors of minors. A cut is
   kept if the family stays semidefinite (`feasibility`) at samples of the `parameters`.
3. `multipliers` factors what remains by LDL', and asks the other methods for each pivot's sign.

At fixed parameters this is the dual of a performance estimation problem, which is exact for
interpolation conditions in a large enough dimension. Finding one formula for all parameters is a
heuristic.

Taylor, Hendrickx and Glineur, Smooth strongly convex interpolation and exact worst-case performance
of first-order methods, 2017.
"""
