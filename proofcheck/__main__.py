"""`python -m proofcheck` is the `proofcheck` command."""

from .cli import main

if __name__ == "__main__":
    main()
