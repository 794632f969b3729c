"""`proofcheck test`."""

from __future__ import annotations

import click

from ..errors import BadInput


@click.command("test")
@click.argument("targets", nargs=-1, required=True, metavar="TARGET...")
@click.option("--only", metavar="NAME", multiple=True, help="Run only this claim. Repeatable.")
@click.option(
    "--max-dim",
    metavar="N",
    type=click.IntRange(1, 100),
    default=100,
    show_default=True,
    help="Largest dimension.",
)
@click.option(
    "--samples",
    metavar="N",
    type=click.IntRange(1, 1_000_000),
    default=200,
    show_default=True,
    help="Least number of points to aim for, for each claim.",
)
@click.option(
    "--seed", metavar="N", type=click.IntRange(0), help="Repeat a run.  [default: random]"
)
def sample_claims(
    targets: tuple[str, ...], only: tuple[str, ...], max_dim: int, samples: int, seed: int | None
) -> int:
    """Try claims at random points, without proving them.

    A TARGET is a .claims file, a folder of them, or the name of a bundled paper.
    """
    import random
    from collections import Counter

    from ..report.github import defused
    from ..report.terminal import printable
    from ..running.targets import read_targets, selected
    from .sampling import sample

    claims = selected(lambda settings: read_targets(targets, settings), only, {})
    seed = random.randrange(10**6) if seed is None else seed
    click.echo(f"seed {seed} (repeat with --seed {seed})")
    width = max(len(claim.name) for claim in claims)
    words, unexpected = Counter[str](), 0
    for claim in claims:
        word, detail, point = sample(claim, seed, samples, max_dim)
        words[word] += 1
        should_fail = claim.expected == "refuted"
        if word != "skipped" and should_fail != (word == "failed"):
            unexpected += 1
            wish = "to fail" if should_fail else "to pass"
            detail += f"  (UNEXPECTED: {defused(printable(claim.place))} is meant {wish})"
        elif word == "failed":
            detail += "  (as expected)"
        click.echo("\n    ".join([f"{word:7}  {claim.name:{width}}  {detail}", *point]))
    if words["skipped"] == len(claims):
        raise BadInput("nothing could be sampled; try `proofcheck prove`")
    counts = ", ".join(f"{words[word]} {word}" for word in ("passed", "failed", "skipped"))
    click.echo(f"{counts}; {unexpected} unexpected. Sampling is no proof.")
    return 1 if unexpected else 0
