"""Numbers: exact where they can be, and otherwise intervals rounded outward.

`evaluate` gives the value of a term. Over a range, `boxes` uses mean value forms, and `calculus`
Taylor `models` or asymptotic `expansions` (Makino and Berz 2003).
"""
