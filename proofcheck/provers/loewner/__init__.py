"""Loewner and trace inequalities, as sums of weighted hermitian squares."""
