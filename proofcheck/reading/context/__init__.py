"""What the paper has said, at each of its displayed relation signs.

`walk` goes through the document with a `scope` of nested blocks. `cues` tells from the words of a
sentence whether each of its formulas is assumed, claimed or only mentioned, and `descriptions` what
they say of a symbol. `sentences` hands each formula to `recording` and `properties`.
`cases` ends suppositions, `citations` brings what is cited, and `corrections` follows the author's.

What is said and not understood is kept as a doubt, and a doubt about a symbol keeps a link from
being flagged. `reasons` and `bearing` confine each doubt to the links that it can concern.
"""
