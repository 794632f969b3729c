"""Mathematics as it is written, with no meaning yet.

`atoms` drops what only decorates, and pairs brackets. `statements` cuts a display into chains and
the words between them. `parser` makes a `Node` of each member. Where a juxtaposition, a subscript
or a superscript could mean several things, the tree keeps it as written, for `meaning` to choose.
"""
