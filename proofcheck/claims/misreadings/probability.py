"""A mean that averages over less than the author had in mind."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.language.shapes import SCALAR
from ...kernel.language.syntax import Node
from ...kernel.language.terms import make, variable
from ...kernel.scope import Scope
from .reading import Line, Reading, Site, built_in, inside


def _means(reading: Reading) -> Iterator[tuple[Line, Site]]:
    for line, site in reading.sites("call"):
        if built_in(site.node, line.declared | site.local) in ("E", "Pr") and site.node.args:
            yield line, site


def _conditional_hypotheses(reading: Reading) -> Iterator[tuple[Line, Site]]:
    for line, site in _means(reading):
        if line.keyword == "assume" and site.node.args[0].op == "given":
            yield line, site


def fixed_means(reading: Reading) -> Iterator[str]:
    """`E(X)` after `real X`."""
    for line, site in _means(reading):
        body = inside(line, site, *site.node.args)
        names = reading.resting_on(body)
        # A parameter of a `let` may be given a random value.
        is_open = any(s.node.op == "name" and s.node.data in line.parameters for s in body)
        if names and not is_open and names.isdisjoint(reading.random):
            yield (
                f"in {line.quoted}, nothing under `{site.node.data}` is random; a variable is the "
                "same in every outcome unless its declaration begins with `random`"
            )


def known_means(reading: Reading) -> Iterator[str]:
    """`assume E(z(k) | k) = 0` says that z(k) = 0."""
    for line, site in _conditional_hypotheses(reading):
        indices = {name: variable(name, "integer", SCALAR) for name in site.local}
        mean = reading.term(site.node, indices)
        if mean is None or mean.op != "given" or not mean.args[0].is_random:
            continue
        scope = Scope(reading.names).knowing([make("defined", mean.args[0])])
        if scope.holds(make("known", *mean.args)):
            yield (
                f"in {line.quoted}, what stands before `|` is already known at that time, so the "
                "hypothesis is on its value in every outcome; noise that is yet to come is "
                "written as in `E(z(k + 1) | k)`"
            )


def early_noise(reading: Reading) -> Iterator[str]:
    """`x(k + 1) = x(k) - z(k)`, where the hypotheses are on `z(k + 1)` given time k."""
    if reading.verdict == "proved":
        return
    noises = set()
    for _, site in _conditional_hypotheses(reading):
        body, time = site.node.args[0].args
        if time.op == "name" and body.op == "call" and _is_next(body, time.data):
            noises.add(body.data)
    for name in sorted(noises & reading.random):
        reads = [
            (line, site.node)
            for line, site in reading.sites("call")
            if site.node.data == name and line.parameters
        ]
        if all([arg.op for arg in node.args] == ["name"] for _, node in reads):
            for line, node in reads:
                index = node.args[0].data
                if f"{index}+1)=" in line.text.replace(" ", ""):
                    yield (
                        f"in {line.quoted}, `{name}({index})` is already known when the step "
                        f"starts; the noise of that step is `{name}({index} + 1)`"
                    )


def _is_next(call: Node, index: str) -> bool:
    parts = call.args[0].args if [arg.op for arg in call.args] == ["add"] else ()
    return [(part.op, part.data) for part in parts] == [("name", index), ("number", 1)]
