"""Finds the claims of a run, shares them among worker processes, and stores certificates.

`targets` turns what a user names into claims. `runner` settles each after the lemmas that it waits
for: by the certificate in the `store` if that still holds (`stored`), and otherwise by a `search`.
The `pool` ends a worker that outlasts its time limit.
"""
