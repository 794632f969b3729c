"""Polynomial and rational inequalities between scalars, by Positivstellensatz certificates."""
