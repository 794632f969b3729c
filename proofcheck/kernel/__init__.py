"""The trusted kernel. It uses the standard library alone, and never searches.

`certificate` reads a statement with `language`, and replays each step of the evidence through one
of the `rules`. A `scope` holds the facts so far, and decides what is plain from them by `normal`
forms and `signs`. `numerics` evaluates.
"""

from .language import operators as operators  # no term can be built before the table is filled
