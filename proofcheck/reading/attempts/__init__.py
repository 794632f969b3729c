"""The claims that may settle a link, each with hypotheses that the paper states before it.

`instances` takes each general fact at the indices and points that the link names. For a proof,
`relevance` picks a few of those by the terms that they share with the link, in widening circles.
For a refutation, `everything` takes all that was read about the link's symbols, and lists what was
not. `writing` turns a choice into a statement, and `customs` adds what authors leave unsaid.
"""

from .everything import in_full
from .model import Attempt, Hypothesis, name_of
from .relevance import CIRCLES, by_algebra, in_context, nearby
from .writing import written

__all__ = [
    "CIRCLES",
    "Attempt",
    "Hypothesis",
    "by_algebra",
    "in_context",
    "in_full",
    "name_of",
    "nearby",
    "written",
]
