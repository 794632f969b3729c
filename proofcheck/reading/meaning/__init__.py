"""From trees to claim text.

Whatever is ambiguous is a choice with costs: the shape of a symbol, a call or a product, an index
or a power. `choices` finds the cheapest set of them under which all shapes fit. `translation` and
`operators` send each part to the file that writes its text. A part that the claim language lacks
becomes a variable of its own, so that a proof still covers it. A counterexample then shows nothing,
and `Reading.doubts` says so; it does too where two readings fit and differ.
"""
