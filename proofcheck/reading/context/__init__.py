"""What the paper has said, at each of its displayed relation signs.

`walk` goes through the document with a `scope` of nested blocks. `cues` tells from the words of a
sentence whether each of its formulas is assumed, claimed or only mentioned. `descriptions` reads
what the prose says of a symbol. What is said and not understood is kept as a doubt, and a doubt
about a symbol keeps a link from being flagged.
"""
