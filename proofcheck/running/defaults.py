"""Defaults and bounds of a run. They stand apart so that `verify` starts without the runner."""

CERTIFICATES = "certificates"
DIGITS = 30
TIMEOUT = 60.0
MOST_DIGITS = 1_000
MOST_SECONDS = 1_000_000
