"""The search. Nothing here is trusted: the kernel checks all that it finds."""
