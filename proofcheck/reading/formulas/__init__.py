"""Mathematics as it is written, with no meaning yet.

`atoms` drops what only decorates, after `unicode` has spelt each character as a command. `pairing`
matches brackets and bars, and `signs` joins relation signs. `statements` cuts a display into chains
and the words between them. `parser` makes a `Node` of each member, with `names` for its symbols.
Where a juxtaposition, a subscript or a superscript could mean several things, the tree keeps it as
written, for `meaning` to choose.
"""
