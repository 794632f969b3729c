"""Inequalities between norms, inner products and determinants, and eigenvector arguments."""
