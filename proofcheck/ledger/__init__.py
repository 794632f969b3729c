"""A paper's ledger: what stands behind each of its numbered statements."""
