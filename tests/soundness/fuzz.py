"""Fuzzes the kernel and the claim reader: python tests/soundness/fuzz.py --seed N --count N

Each mutant of a valid certificate must be rejected cleanly, or else be true for an independent
oracle. One mangled claim file is read for every five mutants, and must give claims that the kernel
reads, or a located error. Prints each fault with its input, and then exits 1.
"""

import argparse
import itertools
import json
import random
import re
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).parents[1]))

from soundness.fuzz_mutations import certificate_mutant, claims_mutant
from soundness.oracle import Untrue, judge
from soundness.oracle_numbers import CannotTell
from soundness.seeds import SEEDS

from proofcheck.claims.reader import read_file
from proofcheck.errors import BadInput
from proofcheck.kernel import limits
from proofcheck.kernel.certificate import check_certificate, read_certificate
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.statement import Statement

ROOT = Path(__file__).parents[2]
FROZEN = ROOT / "tests" / "frozen"
ORIGINAL_BYTES, ORIGINAL_WORK = 3_000, 25_000
MUTANT_WORK = 300_000  # far below the kernel's own limit, which takes seconds to reach
KERNEL_SECONDS, ORACLE_SECONDS = 10, 2


class Overtime(BaseException):
    pass


@contextmanager
def cpu_limit(seconds):
    def interrupt(*_):
        raise Overtime

    previous = signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)


def compact(path):
    return json.dumps(read_certificate(str(path))).encode()


def cheap_certificates(folder):
    found = []
    for path in sorted(folder.rglob("*.json")):
        with suppress(Rejected), patch.object(limits, "WORK", ORIGINAL_WORK):
            if len(content := compact(path)) <= ORIGINAL_BYTES:
                check_certificate(json.loads(content))
                found.append(content)
    return found


def claim_texts():
    """The examples, and each paragraph of a frozen file under that file's declarations."""
    texts = []
    for path in sorted(FROZEN.glob("*.claims")):
        head, *paragraphs = path.read_text("utf-8").split("\n\n")
        lemmas = [text for text in paragraphs if text.startswith("claim square")][:1]
        texts += ["\n".join([head, *lemmas * ("use " in text), text]) for text in paragraphs]
    return texts + [path.read_text("utf-8") for path in sorted(ROOT.glob("examples/*.claims"))]


def certificate_outcome(path, originals=()):
    """`originals` are the statements before mutation."""
    try:
        with cpu_limit(KERNEL_SECONDS):
            record = read_certificate(str(path))
            check_certificate(record)
    except Rejected as error:
        is_unread = re.match("it is not valid JSON|statement line", str(error))
        return "rejected on reading" if is_unread else "rejected on checking"
    accepted = f"accepted, {'same' if record['statement'] in originals else 'new'} statement"
    try:
        with cpu_limit(ORACLE_SECONDS):
            return f"{accepted}, true{' at under 3 points' * judge(record)}"
    except (CannotTell, Overtime):
        return f"{accepted}, not evaluated"


def claims_outcome(path):
    with cpu_limit(KERNEL_SECONDS):
        try:
            claims = read_file(path)
        except BadInput as error:
            if not re.match(rf"{re.escape(str(path))}:\d+", str(error)):
                raise
            return "refused"
        for claim in claims:
            shows = (f"defined({claim.shows[0]})",) if claim.kind == "value" else None
            Statement(claim.statement(shows))
    return "read"


def fuzz_certificates(seed, count, *groups):
    """Each group of originals gets an equal share."""
    statements = [json.loads(content)["statement"] for group in groups for content in group]
    rngs = (random.Random(f"{seed} certificate {index}") for index in itertools.count())
    mutants = (certificate_mutant(rng, rng.choice(rng.choice(groups))) for rng in rngs)
    return _trials(_distinct(mutants, count), lambda path: certificate_outcome(path, statements))


def fuzz_claims(seed, count):
    texts = claim_texts()
    rngs = (random.Random(f"{seed} claims {index}") for index in itertools.count())
    mutants = (("mangling", claims_mutant(rng, rng.choice(texts))) for rng in rngs)
    return _trials(_distinct(mutants, count), claims_outcome)


def _distinct(mutants, count):
    seen = set()
    while len(seen) < count:
        mutation, content = next(mutants)
        if hash(content) not in seen:
            seen.add(hash(content))
            yield mutation, content


def _trials(mutants, outcome_of):
    """The mutation, outcome and content of each. A fault's outcome starts with `FAULT`."""
    with tempfile.TemporaryDirectory() as folder, patch.object(limits, "WORK", MUTANT_WORK):
        path = Path(folder) / "mutant"
        for mutation, content in mutants:
            path.write_bytes(content)
            try:
                outcome = outcome_of(path)
            except Untrue as error:
                outcome = f"FAULT, accepted and untrue: {error}"
            except (Exception, Overtime):
                outcome = f"FAULT, no clean answer: {traceback.format_exc(-4)}"
            yield mutation, outcome, content


def report(title, results):
    """Prints faults as they come, and then the counts. Returns the number of faults."""
    outcomes, mutations, accepted = Counter(), Counter(), Counter()
    for mutation, outcome, content in results:
        if outcome.startswith("FAULT"):
            print(f"{outcome}\n{mutation}: {content!r}\n", flush=True)
        outcomes[outcome.partition(":")[0]] += 1
        mutations[mutation] += 1
        accepted[mutation] += outcome.startswith(("accepted", "read"))
    print(f"{outcomes.total()} distinct {title}")
    for outcome, count in sorted(outcomes.items()):
        print(f"{count:9} {outcome}")
    for mutation, count in mutations.most_common():
        print(f"{count:9} by {mutation}, {accepted[mutation]} accepted", flush=True)
    return sum(count for outcome, count in outcomes.items() if outcome.startswith("FAULT"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=1000, help="mutants of certificates")
    options = parser.parse_args()
    frozen = [compact(path) for path in sorted(FROZEN.glob("*.json"))]
    folders = ROOT / "certificates", ROOT / "proofcheck" / "library" / "certificates"
    committed = [content for folder in folders for content in cheap_certificates(folder)]
    print(f"originals: {len(frozen)} frozen, {len(SEEDS)} seeds, {len(committed)} committed")
    groups = frozen, list(SEEDS.values()), committed or frozen
    results = fuzz_certificates(options.seed, options.count, *groups)
    faults = report("certificate mutants", results)
    faults += report("claim files", fuzz_claims(options.seed, options.count // 5))
    print(f"{faults} faults, {time.process_time():.0f} s of CPU")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
