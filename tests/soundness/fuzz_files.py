"""Mangled claim files: each gives claims that the kernel reads, or a located error."""

import re
import tempfile
from functools import cache, partial
from pathlib import Path
from unittest.mock import patch

from soundness.fuzz_mutations import claims_mutant
from soundness.random_claims import FORMS, random_claim
from soundness.seeds import FROZEN_FOLDER
from soundness.streams import Stream, guarded

from proofcheck.claims.reader import read_file
from proofcheck.errors import BadInput
from proofcheck.kernel import limits
from proofcheck.kernel.language.statement import Statement

WORK = 300_000  # for a line


def frozen_texts():
    """Each paragraph of a frozen file, under that file's declarations."""
    texts = []
    for path in sorted(FROZEN_FOLDER.glob("*.claims")):
        head, *paragraphs = path.read_text("utf-8").split("\n\n")
        lemmas = [text for text in paragraphs if text.startswith("claim square")][:1]
        texts += ["\n".join([head, *lemmas * ("use " in text), text]) for text in paragraphs]
    return texts


def random_text(rng):
    lines = random_claim(rng, rng.choice(list(FORMS)))
    hints = ["have x^2 >= 0", "cases x > 0", "try x = 1", "use floor_bounds", "expect refuted"]
    return "\n    ".join(["claim mangled:", *lines, *rng.sample(hints, rng.choice((0, 0, 0, 1)))])


def outcome_of(content):
    with tempfile.NamedTemporaryFile(suffix=".claims") as file, patch.object(limits, "WORK", WORK):
        file.write(content)
        file.flush()
        try:
            claims = read_file(Path(file.name))
        except BadInput as error:
            if not re.match(rf"{re.escape(file.name)}:\d+", str(error)):
                raise
            return "refused"
        for claim in claims:
            shows = (f"defined({claim.shows[0]})",) if claim.kind == "value" else None
            Statement(claim.statement(shows))
    return "read"


def trials(text_for, rng, is_new):
    content = claims_mutant(rng, text_for(rng))
    return [(guarded(outcome_of, content), content)] if is_new(content) else []


@cache
def streams():
    texts = frozen_texts()
    return {
        "frozen": Stream(1, partial(trials, lambda rng: rng.choice(texts))),
        "random": Stream(3, partial(trials, random_text)),
    }
