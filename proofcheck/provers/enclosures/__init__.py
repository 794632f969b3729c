"""Values: an enclosure that the kernel proves where it can, and otherwise an estimate.

`enclose` raises the working precision until the digits are reached. The kernel's evaluator takes
what is short (`cost`). Each long part is enclosed first, innermost first (`derivation`), and only
as tightly as it matters to the whole (`shares`):

- a sum, product, integral or supremum by Taylor models on pieces, bisected where they are widest,
  and an expansion of the tail (`subdivision`; `divergence` tells when there is no value);
- a root by a change of sign (`root_isolation`);
- a linear recurrence by polynomials that carry its adjoint over long blocks (`adjoints`);
- its limit by a formal power series, and a bound on the distance from it (`asymptotes`).

`methods` proves formulas from the same enclosures. Where no rule serves, `estimate` gives the
digits on which two runs of `sampling.precise` agree.
"""

from .values import decide_value

__all__ = ["decide_value"]
