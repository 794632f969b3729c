"""The command `proofcheck experiment`. It loads the heavy packages only when it runs."""

from __future__ import annotations

import click

from ...errors import BadInput

_NAMES = ("projection", "variance", "coverage", "tails")
_EXTRA = ("numba", "matplotlib", "sklearn")


def _number(assignment: str) -> tuple[str, float]:
    from fractions import Fraction

    name, _, value = (part.strip() for part in assignment.partition("="))
    try:
        return name, float(Fraction(value) if "/" in value else Fraction(float(value)))
    except (ValueError, ArithmeticError):
        raise BadInput(f"--set {assignment}: write NAME=NUMBER, such as alpha=0.6") from None


@click.command()
@click.argument("name", type=click.Choice(_NAMES))
@click.option("--out", metavar="DIR", required=True, help="Folder for the figure and results.json.")
@click.option("--full", is_flag=True, help="Run at the paper's size.")
@click.option("--steps", metavar="N", type=click.IntRange(2, 10**11), help="Length of each run.")
@click.option("--replicates", metavar="N", type=click.IntRange(2, 10**5), help="Number of runs.")
@click.option("--seed", metavar="N", type=click.IntRange(0), default=0, show_default=True)
@click.option("--set", "assignments", metavar="NAME=NUMBER", multiple=True, help="Repeatable.")
@click.option("--jobs", metavar="N", type=click.IntRange(1), help="[default: the cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
def experiment(
    name: str,
    out: str,
    full: bool,
    steps: int | None,
    replicates: int | None,
    seed: int,
    assignments: tuple[str, ...],
    jobs: int | None,
    scheduler: str | None,
) -> int:
    """Reproduce an experiment of the bundled papers.

    After an interruption, the same command goes on where it stopped.
    """
    import warnings
    from importlib.util import find_spec
    from pathlib import Path

    needed = (*_EXTRA, "distributed") if scheduler else _EXTRA
    if missing := [package for package in needed if not find_spec(package)]:
        raise BadInput(
            f"experiments need {', '.join(missing)}; in a checkout of proofcheck, run "
            "pip install '.[experiments]'"
        )
    from .run import request_for, run, table

    def tell(message: str) -> None:
        click.echo(message, err=True)

    request = request_for(name, full, steps, replicates, seed, dict(map(_number, assignments)))
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: tell(f"warning: {message}")
        rows = run(request, Path(out), jobs, scheduler, tell)
    click.echo(f"{table(rows)}\nThe figure and results.json are in {out}")
    return 0
