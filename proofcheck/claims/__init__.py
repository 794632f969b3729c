"""Reads `.claims` files.

`lines` splits a file into logical lines in plain spelling. `reader` gathers those of each claim,
and has the kernel's parser check them, so that an error has its place. Hints are read by `uses` and
`tries`, and `lemmas` says what a `use` may name. A claim stays plain text (`model`), which can be
sent to a worker. `misreadings` warns where the author may have meant something else.
"""
