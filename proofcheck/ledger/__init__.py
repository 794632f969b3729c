"""A paper's ledger: what stands behind each of its numbered statements.

`rows` reads and checks the file. `dependencies` reads off the certificates which rows a proof uses.
`standing` gives each row the weakest status among its own and those of the rows that it needs.
"""
