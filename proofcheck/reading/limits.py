"""Limits on a paper, set well above real use."""

SOURCE_BYTES = 5_000_000  # of all its files
INPUTS = 2000  # files that are opened
INPUT_DEPTH = 30
EXPANSION_TOKENS = 50_000  # that one use of a macro comes to
TOKENS = 5_000_000  # of the whole paper, expanded
SEARCHED_TOKENS = 5_000_000  # in all, for closings that are not there
FORMULA_TOKENS = 20_000
NESTING = 40  # of brackets and braces in a formula
TREE_DEPTH = 80  # of operations in a formula
READINGS = 300  # that are tried of one formula
HYPOTHESES = 14  # of a claim that is to be proved
