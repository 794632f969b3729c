"""Finds the claims of a run, shares them among worker processes, and stores certificates."""
