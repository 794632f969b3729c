"""Induction over integers: finite sums and products, recurrences, sequences and factorials."""
