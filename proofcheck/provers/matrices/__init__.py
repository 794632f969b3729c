"""Kronecker products, `vec`, pseudoinverses, extreme eigenvalues and log-determinants.

Each is turned into what `identities/`, `loewner/` and `polynomials/` decide.

1. `laws.py` applies the lemmas tagged `rewrite` from the inside out. Products are multiplied out,
   and neighbouring factors merged, until each `kron` and `vec` has words as its arguments.
2. `kronecker.py` notes the signs of products of known orders, and takes `vec` off an equation.
3. `eigenvalues.py` makes a bound on `eigmin` or `eigmax` the Loewner order that says the same.
4. `log_determinants.py` offers the tangents of `log(det(X))` at the goal's definite matrices.
5. `contractions.py` makes a trace of a sum of entries over an index that occurs twice.

It misses what needs the commutation matrix, an eigenvector of a product, or the rank. It writes
out a `kron` by the blocks of its first factor only.

The laws are those of Horn and Johnson, "Topics in Matrix Analysis", chapter 4.
"""
