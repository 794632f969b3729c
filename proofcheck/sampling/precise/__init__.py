"""The value of a term at one point, in floats of any precision (mpmath). Nothing here is trusted.

This is a second evaluator because `floats` has 16 digits and cuts every range short, while an
estimate needs as many digits as the user asks for, over ranges that may be infinite. Both read
`sampling.operators`.

`numeric` walks the term, and hands each binder to a routine: `series` (Euler's transform, Gregory's
formula), `quadrature` (Gauss-Legendre panels around the peaks), `scans` (suprema and roots),
`recurrences` (jumps that double in length) and `limits` (values at indices such as 10^200).
"""
