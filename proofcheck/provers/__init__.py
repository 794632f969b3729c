"""The search. Nothing here is trusted: the kernel checks all that it finds.

`decide` runs rounds of stages, each with an allowance of counted `work`. Some look for a point at
which the claim fails (`hinted_points`, `counterexamples`, `worst_case`). The others build a `proof`
on a live kernel scope: after the author's `hints`, `dispatch` gives each goal to the `methods` of
the theories in turn. `certify` has the kernel replay a finding, and `diagnosis` explains a failure.
"""
