"""Mutation testing of the kernel: python tests/soundness/mutate.py [OPTION...] [FILE...]

Each mutant runs in a fork, against those of tests/kernel that reach its statement. `mutmut run`
starts pytest for each mutant and picks tests by function, which takes hours longer. Survivors are
printed. Kills are remembered in .mutation/ until the function changes, or `--fresh` is given.
Exits 1 if under 98% die.
"""

import argparse
import gc
import hashlib
import json
import os
import random
import resource
import signal
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

import coverage
import pytest
from _pytest.runner import runtestprotocol
from mutants import closures, mutants_of, rebuild_tables, tables

MEMORY = Path(".mutation")
KERNEL = sorted(Path("proofcheck/kernel").rglob("*.py"))
IMPORTING = ""  # in place of a test, as coverage names it
TARGET = 0.98
BUDGET_SECONDS = 3  # of tests for one mutant; what outlasts them has survived
SLOW_SECONDS = 4  # of CPU while traced; a slower test is left out


def digest(*paths):
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:16]


def remembered(name):
    file = MEMORY / f"{name}.json"
    return json.loads(file.read_text()) if file.exists() else {}


def remember(name, record):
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


def chosen(paths, sample, seed):
    """Each mutant of these files has the same chance to be in the sample."""
    mutants = [mutant for path in paths for mutant in mutants_of(path)]
    if sample is None or sample >= len(mutants):
        return mutants
    print(f"a sample of {sample} from {len(mutants)} mutants, with seed {seed}")
    return [mutants[i] for i in sorted(random.Random(seed).sample(range(len(mutants)), sample))]


class Campaign:
    def __init__(self, mutants, jobs, tracer):
        self.mutants, self.jobs, self.tracer = mutants, jobs, tracer
        self.is_mutated, self.survivors, self.passing = False, 0, set()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call):
        if self.is_mutated and call.excinfo:
            os._exit(1)  # before pytest spends time on a report

    def pytest_runtestloop(self, session):
        self.tracer.stop()
        versions = {path: digest(path) for path in {item.path for item in session.items}}
        self.tests = {f"{item.nodeid} {versions[item.path]}": item for item in session.items}
        for cached in gc.get_objects():  # what collection computed would hide a mutant
            if type(cached).__name__ == "_lru_cache_wrapper":
                cached.cache_clear()
        closures()
        tables()
        gc.freeze()
        self.seconds, self.reaching = {}, defaultdict(list)
        reach = self.reach()
        self.imported = reach[IMPORTING][1]
        for key, (seconds, lines) in reach.items():
            if key in self.tests and seconds < SLOW_SECONDS:
                self.seconds[self.tests[key]] = seconds
                for path, numbers in lines.items():
                    self.reaching[path].append((self.tests[key], frozenset(numbers)))
        gc.freeze()
        self.try_all()
        return True

    def reach(self):
        """For each test: its time, and the lines that it runs in each file."""
        name = f"reach-{digest(*KERNEL)}"
        known = remembered(name)
        new = {item.nodeid: key for key, item in self.tests.items() if key not in known}

        def trace(_send):
            self.tracer.start()
            items, started = [self.tests[key] for key in new.values()], time.process_time()
            for item, reports in run_each(items, lambda i: self.tracer.switch_context(i.nodeid)):
                seconds, started = time.process_time() - started, time.process_time()
                if all(report.passed for report in reports):
                    known[new[item.nodeid]] = seconds, defaultdict(list)
                else:
                    print(f"left out, since it fails on the kernel itself: {item.nodeid}")
            self.tracer.stop()
            data = self.tracer.get_data()
            new[IMPORTING], known[IMPORTING] = IMPORTING, (0, defaultdict(list))
            for path in KERNEL:
                for line, ids in data.contexts_by_lineno(str(path.resolve())).items():
                    for key in filter(known.__contains__, map(new.get, ids)):
                        known[key][1][str(path)].append(line)
            remember(name, known)
            sys.stdout.flush()

        if new and os.waitpid(forked(trace)[0], 0)[1]:
            sys.exit("the tests could not be traced")
        return remembered(name)

    def tests_for(self, mutant, kills):
        """First those that have killed in this function, and then the quick ones of each test
        function in turn, so that no long list of cases uses up the budget."""
        reaching = self.reaching[str(mutant.path)]
        items = [item for item, lines in reaching if not lines.isdisjoint(mutant.lines)]
        if not items and set(self.imported.get(str(mutant.path), ())) & set(mutant.lines):
            items = list(self.seconds)
        spent, places = Counter(), {}
        for item in sorted(items, key=self.seconds.get):
            spent[item.function] += self.seconds[item]
            is_namesake = mutant.path.stem[:5] in item.path.stem
            places[item] = spent[item.function] / (10 if is_namesake else 1)
        return sorted(items, key=lambda item: (-kills[str(id(item))], places[item]))

    def try_all(self):
        dead, running, kills = remembered("dead"), {}, defaultdict(Counter)

        def finish_one():
            pid, status = os.wait()
            mutant, pipe = running.pop(pid)
            with pipe:
                tried = pipe.read().splitlines()
            if not status:
                self.survivors += 1
                print(f"{mutant}{'' if tried else '  [no test]'}", flush=True)
            elif not tried:
                sys.exit(f"this mutant could not be switched on: {mutant}")
            else:
                self.require_passing(tried[-1])
                dead[mutant.key] = True
                kills[mutant.function][tried[-1]] += 1

        try:
            for mutant in (mutant for mutant in self.mutants if mutant.key not in dead):
                items = self.tests_for(mutant, kills[mutant.function])
                pid, pipe = forked(lambda send, m=mutant, i=items: self.attack(m, i, send))
                running[pid] = mutant, pipe
                if len(running) >= self.jobs:
                    finish_one()
            while running:
                finish_one()
        finally:
            remember("dead", dead)

    def require_passing(self, killer):
        """A test that fails in such a fork anyway would kill every mutant that it reaches."""
        if killer not in self.passing:
            self.passing.add(killer)
            items = [item for item in self.seconds if str(id(item)) == killer]
            pid, pipe = forked(lambda send: self.attack(None, items, send))
            with pipe:
                if os.waitpid(pid, 0)[1]:
                    sys.exit(f"this fails without a mutant: {items}")

    def attack(self, mutant, items, send):
        if mutant:
            mutant.switch_on()
        self.is_mutated, started = True, time.process_time()
        resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))
        signal.signal(signal.SIGPROF, signal.SIG_DFL)

        send("tables")
        rebuild_tables()

        def before(item):
            if time.process_time() - started > BUDGET_SECONDS:
                os._exit(0)
            send(id(item))
            # A test that takes this much longer is in an endless loop; the signal ends the fork.
            signal.setitimer(signal.ITIMER_PROF, 2 + 5 * self.seconds[item])

        for _ in run_each(items, before) if items else ():
            pass


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--fresh", action="store_true")
    parser.add_argument("--sample", type=int, help="how many mutants to draw; by default all")
    parser.add_argument("--seed", type=int, default=0, help="of the sample")
    parser.add_argument("--tests", action="append", help="in place of tests/kernel; repeatable")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    MEMORY.mkdir(exist_ok=True)
    if options.fresh:
        remember("dead", {})
    mutants = chosen(options.files or KERNEL, options.sample, options.seed)
    tracer = coverage.Coverage(
        str(MEMORY / "coverage"), branch=True, source=["proofcheck/kernel"], config_file=False
    )
    campaign = Campaign(mutants, options.jobs, tracer)
    flags = ["-qq", "-s", "--assert=plain", "-p", "no:cacheprovider", "-p", "no:hypothesispytest"]
    tracer.start()  # with the imports, so that the file serves for a report of coverage too
    if pytest.main([*(options.tests or ["tests/kernel"]), *flags], plugins=[campaign]):
        return 2
    dead = len(mutants) - campaign.survivors
    print(f"{dead} of {len(mutants)} died: {dead / len(mutants):.1%}")
    return 0 if dead >= TARGET * len(mutants) else 1


if __name__ == "__main__":
    sys.exit(main())
