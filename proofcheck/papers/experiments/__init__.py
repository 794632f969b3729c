"""Runs the papers' experiments. It needs the `experiments` extra."""
