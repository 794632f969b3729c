"""Limits on input and on work, set well above real use."""

import sys

CERTIFICATE_BYTES = 20_000_000
BRACKET_DEPTH = 100
TERM_DEPTH = 500
TERMS_PER_LINE = 500_000  # after abbreviations are expanded
LITERAL_DIGITS = 4_000  # Python converts at most 4,300 digits between int and str
LITERAL_EXPONENT = 10_000
EXPLICIT_SIZE = 100  # rows of a matrix that is taken entry by entry
EXPANDED_POWER = 256  # a higher power of a sum stays unexpanded
MONOMIAL_PRODUCTS = 1_000_000  # in one product of two polynomials
WORD_LENGTH = 2_000
EXACT_BITS = 40_000  # a longer rational becomes an interval
DIGITS = 5_000
EVALUATION_STEPS = 5_000_000
SUBPROOF_DEPTH = 60

# Walks over terms recurse, a few frames for each level.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 10 * TERM_DEPTH))
