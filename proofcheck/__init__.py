"""Prove or refute formulas, in every dimension."""
