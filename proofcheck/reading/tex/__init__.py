"""LaTeX source to a flat list of sentences, displays, and the blocks that they stand in.

`tokens` cuts files into tokens that know their line. `macros` expands the author's definitions as
TeX would, and follows `\\input`. `document` groups what is left. TeX is never run.
"""
