"""Text to terms: `syntax` parses a line, `names` resolves it, and `terms` interns the result."""
