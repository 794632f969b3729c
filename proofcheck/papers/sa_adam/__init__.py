"""Claims of "A Polyak-Ruppert CLT for SA-Adam"."""
