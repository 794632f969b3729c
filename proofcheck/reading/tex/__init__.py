"""LaTeX source to a flat list of sentences, displays, and the blocks that they stand in.

`files` opens what lies in the paper's folder, and `tokens` cuts it into tokens that know their
line. `expansion` follows `\\input` and expands the author's `macros` as TeX would, with
`definitions`, `loops` and `conditionals` for the commands that make and choose them. `spellings`
puts the usual notation in place of a chapter's own. `document` groups what is left by the names in
`structure`, and `delimiting` finds where each formula ends. TeX is never run, and a slip costs only
the formula that it stands in.
"""
