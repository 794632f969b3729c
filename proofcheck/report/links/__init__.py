"""What `read` makes of the verdicts on a paper's links.

`messages` has the terminal's text, the JSON and the findings for CI. `claims_file` writes the links
as claims, and `page` shows them, with the formulas that `typeset` makes. `folder` decides which
files under `--out` may be replaced, and writes them.
"""
