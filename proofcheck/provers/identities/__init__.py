"""Identities: rewriting in non-commuting words, with cofactors for the kernel."""
