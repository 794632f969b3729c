"""Both checkers judge the same forgeries, and their verdicts are counted."""

import hashlib
import random
from collections import Counter

from agreement.forgeries import forged_citations, forgery
from agreement.verdicts import ACCEPTS, GIVES_UP, REJECTS, by_kernel, by_second_checker, is_fault

WORK = 300_000  # far below either checker's own limit, which takes seconds to reach


class Tally:
    """`faults` and `undecided` describe the files that only one of the two accepts."""

    def __init__(self, folder, seed):
        self.folder, self.seed, self.seen = folder, seed, set()
        self.pairs, self.same_step, self.faults, self.undecided = Counter(), Counter(), [], []

    def _written(self, content, name="forged.json"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    def _is_new(self, content):
        count = len(self.seen)
        self.seen.add(hashlib.sha256(content).digest())
        return len(self.seen) > count

    def is_usable(self, original):
        """Whether the kernel accepts it quickly. The first check replays the library in full."""
        path = self._written(original)
        return all(by_kernel(path, work).word == ACCEPTS for work in (None, WORK))

    def _compare(self, path, content):
        kernel, second = by_kernel(path, WORK), by_second_checker(path, 4 * WORK)
        self.pairs[kernel.word, second.word] += 1
        if kernel.word == second.word == REJECTS and kernel.step and second.step:
            self.same_step[kernel.step == second.step] += 1
        if (kernel.word == ACCEPTS) != (second.word == ACCEPTS):
            found = self.faults if is_fault(path, kernel, second) else self.undecided
            found.append(
                f"{content!r}\n  the kernel {kernel.word}: {kernel.reason}"
                f"\n  the second checker {second.word}: {second.reason}"
            )

    def forge(self, original, round):
        content = forgery(random.Random(f"{self.seed} {round} {original}"), original)
        if self._is_new(content):
            self._compare(self._written(content), content)

    def forge_citations(self, files, root, round):
        forged = forged_citations(random.Random(f"{self.seed} {round}"), files)
        if root in forged and self._is_new(repr(sorted(forged.items())).encode()):
            # A folder of its own, since the second checker reads a cited file once.
            paths = {name: self._written(c, f"{round}/{name}") for name, c in forged.items()}
            self._compare(paths[root], forged)

    def table(self):
        words = (ACCEPTS, REJECTS, GIVES_UP)
        lines = [f"{'the second checker':>20}" + "".join(f"{word:>10}" for word in words)]
        for kernel in words:
            counts = "".join(f"{self.pairs[kernel, second]:>10,}" for second in words)
            lines.append(f"{'the kernel ' + kernel:<20}{counts}")
        return "\n".join(lines)
