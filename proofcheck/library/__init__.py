"""Proved lemmas: a `.claims` file for each theory, and `certificates/NAME.json` for each lemma.

Nothing here is trusted. When a step cites a lemma, the kernel reads the statement from the lemma's
certificate and replays it, down to the axioms. The `.claims` files are the source, with hints.

To add a lemma, write it in a theory file and run `make library`. Its hints may `use` any axiom,
any lemma of another theory, and the lemmas above it. Where the search would need the very lemma
that it is to prove, the certificate is the source, and a comment `Explicit steps` gives its idea.
"""
