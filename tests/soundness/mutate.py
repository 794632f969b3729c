"""Mutation testing of the kernel: python tests/soundness/mutate.py [OPTION...] [FILE...]

Each mutant runs in a fork, against those of tests/kernel that reach its statement. `mutmut run`
starts pytest for each mutant and picks tests by function, which takes hours longer. Survivors are
printed. Kills are remembered in .mutation/ until the function changes, or `--fresh` is given.
Exits 1 if under 95% die.
"""

import argparse
import gc
import hashlib
import json
import os
import resource
import signal
import sys
import time
from pathlib import Path

import coverage
import pytest
from _pytest.runner import runtestprotocol
from mutants import closures, mutants_of

MEMORY = Path(".mutation")
TARGET = 0.95
BUDGET_SECONDS = 2  # of tests for one mutant, quickest first; what outlasts them has survived
SLOW_SECONDS = 1.5  # while traced; a slower test is left out


def digest(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]


def dead_of(path):
    """Files in different folders may share a name."""
    return "-".join(["dead", *path.with_suffix("").parts[-2:]])


def remembered(name):
    file = MEMORY / f"{name}.json"
    return json.loads(file.read_text()) if file.exists() else {}


def remember(name, record):
    MEMORY.mkdir(exist_ok=True)
    (MEMORY / f"{name}.json").write_text(json.dumps(record))


def forked(work):
    """Starts `work` in a child. Returns its pid, and a file from which to read what it sends."""
    reader, writer = os.pipe()
    sys.stdout.flush()
    if pid := os.fork():
        os.close(writer)
        return pid, os.fdopen(reader)
    try:
        work(lambda text: os.write(writer, f"{text}\n".encode()))
        os._exit(0)
    finally:
        os._exit(2)


def run_each(items, before):
    for item, following in zip(items, [*items[1:], None], strict=True):
        before(item)
        yield item, runtestprotocol(item, log=False, nextitem=following)


class Campaign:
    def __init__(self, paths, jobs):
        self.paths, self.jobs = paths, jobs
        self.is_mutated = False
        self.dead = self.total = 0

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call):
        if self.is_mutated and call.excinfo:
            os._exit(1)  # before pytest spends time on a report

    def pytest_runtestloop(self, session):
        versions = {path: digest(path) for path in {item.path for item in session.items}}
        self.tests = {f"{item.nodeid} {versions[item.path]}": item for item in session.items}
        self.mutants = {path: list(mutants_of(path)) for path in self.paths}
        for cached in gc.get_objects():  # what collection computed would hide a mutant
            if type(cached).__name__ == "_lru_cache_wrapper":
                cached.cache_clear()
        closures()
        gc.freeze()
        for path, reach in self.reach().items():
            self.try_file(path, reach)
        return True

    def reach(self):
        """For each file and test: its time, and the lines that it runs."""
        names = {path: f"reach-{digest(path)}" for path in self.paths}
        known = {path: remembered(name) for path, name in names.items()}
        new = [key for key in self.tests if not all(key in reach for reach in known.values())]

        def trace(_send):
            tracer = coverage.Coverage(None, include=list(map(str, self.paths)), config_file=False)
            tracer.start()
            items, seconds = [self.tests[key] for key in new], {}
            for item, reports in run_each(items, lambda item: tracer.switch_context(item.nodeid)):
                if all(report.passed for report in reports):
                    seconds[item.nodeid] = sum(report.duration for report in reports)
                else:
                    print(
                        f"left out, since it fails on the kernel itself: {item.nodeid}", flush=True
                    )
            tracer.stop()
            for path, reach in known.items():
                lines = {}
                for line, ids in tracer.get_data().contexts_by_lineno(str(path.resolve())).items():
                    for nodeid in ids:
                        lines.setdefault(nodeid, []).append(line)
                for key, item in zip(new, items, strict=True):
                    if item.nodeid in seconds:
                        reach[key] = seconds[item.nodeid], lines.get(item.nodeid, [])
                remember(names[path], reach)

        if new and os.waitpid(forked(trace)[0], 0)[1]:
            sys.exit("the tests could not be traced")
        return {path: remembered(name) for path, name in names.items()}

    def try_file(self, path, reach):
        usable = sorted(
            (s, key, set(lines)) for key, (s, lines) in reach.items() if key in self.tests
        )
        seconds = {self.tests[key]: s for s, key, _ in usable}
        name, running, killers = dead_of(path), {}, {}
        dead, survivors = remembered(name), []

        def finish_one():
            pid, status = os.wait()
            mutant, pipe = running.pop(pid)
            with pipe:
                tried = pipe.read().splitlines()
            if not status:
                survivors.append((mutant.lines[0], f"{mutant}{'' if tried else '  [no test]'}"))
            elif not tried:
                sys.exit(f"this mutant could not be switched on: {mutant}")
            else:
                dead[mutant.key] = killers[tried[-1]] = len(dead)

        for mutant in self.mutants[path]:
            if mutant.key not in dead:
                items = [
                    self.tests[key]
                    for s, key, lines in usable
                    if s < SLOW_SECONDS and not lines.isdisjoint(mutant.lines)
                ]
                items.sort(key=lambda item: -killers.get(str(id(item)), -1))
                pid, pipe = forked(lambda send, m=mutant, i=items: self.attack(m, i, seconds, send))
                running[pid] = mutant, pipe
            if len(running) >= self.jobs:
                finish_one()
        while running:
            finish_one()
        remember(name, dead)
        count = len(self.mutants[path])
        self.total, self.dead = self.total + count, self.dead + count - len(survivors)
        print(*(f"  {text}\n" for _, text in sorted(survivors)), sep="", end="")
        print(f"{path}: {count - len(survivors)} of {count} died", flush=True)

    def attack(self, mutant, items, seconds, send):
        mutant.switch_on()
        self.is_mutated, started = True, time.process_time()
        resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))

        def before(item):
            if time.process_time() - started > BUDGET_SECONDS:
                os._exit(0)
            send(id(item))
            # A test that takes this much longer is in an endless loop; the signal ends the fork.
            signal.setitimer(signal.ITIMER_PROF, 1 + 5 * seconds[item])

        for _ in run_each(items, before) if items else ():
            pass


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--fresh", action="store_true")
    parser.add_argument("--tests", action="append", help="in place of tests/kernel; repeatable")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    paths = options.files or sorted(Path("proofcheck/kernel").rglob("*.py"))
    for path in paths if options.fresh else ():
        remember(dead_of(path), {})
    campaign = Campaign(paths, options.jobs)
    flags = ["-qq", "-s", "--assert=plain", "-p", "no:cacheprovider", "-p", "no:hypothesispytest"]
    if pytest.main([*(options.tests or ["tests/kernel"]), *flags], plugins=[campaign]):
        return 2
    print(f"{campaign.dead} of {campaign.total} died: {campaign.dead / campaign.total:.1%}")
    return 0 if campaign.dead >= TARGET * campaign.total else 1


if __name__ == "__main__":
    sys.exit(main())
