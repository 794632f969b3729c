import json
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from distributed import LocalCluster
from numpy.testing import assert_allclose

from proofcheck.cli import main
from proofcheck.papers.experiments import replicates
from proofcheck.papers.sa_adam.designs import Diabetes, Toeplitz
from proofcheck.papers.sa_adam.optimizers import Schedule, sa_adam
from proofcheck.papers.sa_adam.streams import Arm, Streams

SMALL = ("--steps", "4000", "--replicates", "25")


@pytest.fixture
def experiment(tmp_path, capsys, monkeypatch):
    """Gives the exit status, the rows of results.json by name, and standard error."""

    def run(name, *flags):
        arguments = ["proofcheck", "experiment", name, "--out", str(tmp_path), *flags]
        monkeypatch.setattr(sys, "argv", arguments)
        results = tmp_path / "results.json"
        results.unlink(missing_ok=True)
        with pytest.raises(SystemExit) as ending:
            main()
        rows = json.loads(results.read_text())["results"] if results.exists() else []
        return ending.value.code, {row["quantity"]: row for row in rows}, capsys.readouterr().err

    return run


@pytest.mark.parametrize("design", [Toeplitz, Diabetes])
@pytest.mark.parametrize("momentum, preconditioned", [(0, 0), (0, 1), (1, 0), (1, 1)])
def test_compiled_loop_agrees_with_the_plain_one(design, momentum, preconditioned):
    design, schedule, n = design(), Schedule(eta0=0.05, shift=0, second_shift=1), 200
    streams = Streams(design, (Arm("arm", schedule, momentum, preconditioned),), n, seed=3)
    compiled = streams.advance(streams.start(range(1)), range(1), 0, n)["errors"][0, -1, 0]
    a, noise = design.draw(replicates.generator_for(3, 0, 0), n)
    y = a @ design.minimiser + noise
    plain = sa_adam(
        lambda x, t: a[t - 1] * (a[t - 1] @ x - y[t - 1]),
        0 * design.minimiser,
        n,
        schedule,
        bias_correction=False,
        momentum=momentum,
        second_moment="diagonal" if preconditioned else "none",
    )
    assert_allclose(compiled, plain.average - design.minimiser, atol=1e-11)


@pytest.mark.parametrize("design", [Toeplitz, Diabetes])
def test_samples_have_the_stated_moments(design):
    design, count = design(), 200_000
    a, noise = design.draw(np.random.default_rng(0), count)
    assert_allclose(a.T @ a / count, design.hessian, atol=0.02)
    assert_allclose((a.T * noise**2) @ a / count, design.noise_covariance, atol=0.1)


@pytest.mark.parametrize("momentum, preconditioned", [(0, 0), (1, 1)])
def test_leaps_follow_single_steps(momentum, preconditioned):
    # From a far start the average is mostly its offset, which the first steps of a replicate fix.
    arms = (Arm("arm", Schedule(eta0=0.01, shift=0, second_shift=1), momentum, preconditioned),)
    design, ends = Toeplitz(3, distance=20 - 17 * preconditioned), []
    for leap_after in (None, 1000):
        streams = Streams(design, arms, 30_000, seed=1, v0=1, leap_after=leap_after)
        state = streams.start(range(1))
        for done, stop in zip([0, *streams.stops], streams.stops, strict=False):
            state = streams.advance(state, range(1), done, stop)
        ends.append(state["errors"][0, -1, 0])
    assert (ends[0] != ends[1]).all()
    assert_allclose(*ends, rtol=0.03)


@pytest.mark.parametrize("assignment", ["sign=2", "v0=0", "leap_after=-1", "leap_after=0.5"])
def test_bad_start(experiment, assignment):
    status, _, errors = experiment("projection", *SMALL, "--set", assignment)
    assert status == 2 and assignment.split("=")[0] in errors


def test_projection(experiment, tmp_path):
    status, rows, errors = experiment("projection", *SMALL)
    assert status == 0 and "expected to take" in errors
    assert rows["trace of the sandwich"]["ours"] == pytest.approx(43.0858492883)
    assert rows["condition number of H"]["ours"] == pytest.approx(5.301673)
    median = rows["median of T, SGD"]
    assert median["low"] < median["ours"] < median["high"] and median["paper"] == 20.4
    assert {path.name for path in tmp_path.iterdir()} == {
        "results.json",
        "projection.png",
        "projection.pdf",
    }


@pytest.mark.slow
def test_results_follow_the_seed_and_not_the_workers(experiment):
    rows = experiment("coverage", *SMALL, "--jobs", "1")[1]
    assert rows["condition number of H"]["ours"] == pytest.approx(7.475706)
    assert experiment("coverage", *SMALL, "--jobs", "3")[1] == rows
    assert experiment("coverage", *SMALL, "--seed", "1")[1] != rows
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=False, **loopback) as cluster:
        assert experiment("coverage", *SMALL, "--scheduler", cluster.scheduler_address)[1] == rows


@pytest.mark.slow
def test_an_interrupted_run_goes_on(experiment, monkeypatch):
    whole = experiment("coverage", *SMALL)[1]
    record, recorded = replicates.Batch.record, []

    def interrupting(batch, state):
        record(batch, state)
        recorded.append(batch)
        if len(recorded) == 4:
            raise KeyboardInterrupt

    monkeypatch.setattr(replicates.Batch, "record", interrupting)
    assert experiment("coverage", *SMALL)[:2] == (130, {})
    status, rows, errors = experiment("coverage", *SMALL)
    assert (status, rows) == (0, whole) and "going on from" in errors
    assert len(recorded) == 9  # three batches of three segments, and none of them twice


def test_a_finished_run_asks_for_no_work(tmp_path):
    streams = Streams(Toeplitz(2), (Arm("SGD", Schedule(), False, False),), 10, seed=0)
    with ThreadPoolExecutor(1) as executor:
        first = replicates.completed(replicates.batches_of(streams, 2, tmp_path), executor, list)
    again = replicates.completed(replicates.batches_of(streams, 2, tmp_path), executor, list)
    assert (first["errors"] == again["errors"]).all()


@pytest.mark.slow
def test_tails_separate_adam_from_sgd(experiment):
    rows = experiment("tails", "--replicates", "2")[1]
    sgd, adam = (rows[f"quantile at 1 - 1e-06, {name}"]["ours"] for name in ("SGD", "Adam"))
    assert sgd > 1000 * adam
    assert rows["chance of Theorem 4's bound at 1e-06, SGD"]["ours"] > 1e-6


@pytest.mark.slow
def test_variance_comes_from_enclosures(experiment):
    rows, schedule = experiment("variance", "--steps", "12")[1], Schedule(gamma=0.85, shift=0)
    # The sum of the iterates is linear in the noise, so each step's noise has its own run.
    responses = [
        sa_adam(
            lambda x, t, s=s: x + (t == s),
            np.zeros(1),
            12,
            schedule,
            bias_correction=False,
            second_moment="none",
        ).average
        for s in range(1, 13)
    ]
    assert rows["V(0.85, 12)"]["ours"] == pytest.approx(12 * np.sum(np.square(responses)))
    assert rows["limit of V(1, n)"]["ours"] == pytest.approx(13 / 3, rel=1e-11)


def test_a_parameter_outside_the_theorem_is_named(experiment):
    status, _, errors = experiment("coverage", *SMALL, "--set", "gamma=1")
    assert status == 0 and "warning: Theorem 3 needs alpha < gamma < 1" in errors


@pytest.mark.parametrize(
    "assignment, words",
    [("beta=1", "the parameters of"), ("alpha=x", "NAME=NUMBER"), ("eta0=-1", "positive")],
)
def test_bad_parameters(experiment, assignment, words):
    status, _, errors = experiment("coverage", *SMALL, "--set", assignment)
    assert status == 2 and words in errors


def test_without_the_extra_it_names_what_to_install(experiment, monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    status, _, errors = experiment("tails")
    assert status == 2 and "numba" in errors and "[experiments]" in errors
