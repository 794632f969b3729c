"""The rules. Each takes a `Step`, checks its side conditions, and returns what it establishes."""
