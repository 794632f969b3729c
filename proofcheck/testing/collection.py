"""A `.claims` file as pytest sees it: one test for each claim."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import pytest

from ..chaining import Settled
from ..claims.model import Claim
from ..claims.reader import read_file
from ..errors import BadInput
from ..report.findings import error_finding, result_finding, skipped_finding
from ..report.github import defused
from ..report.terminal import printable
from ..running.runner import Options, needs_certificate, run
from ..running.store import Store
from ..running.targets import bundled_papers, require_own_certificates


class ClaimFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        papers = {folder: name for name, folder in bundled_papers().items()}
        try:
            options = _options(self.config)
            claims = read_file(_shortened(self.path), papers.get(self.path.parent))
            require_own_certificates(claims)
        except BadInput as error:
            raise self.CollectError(defused(error_finding(error).text)) from None
        settled = Settled()  # shared, so that the tests of a file settle each lemma once
        for claim in claims:
            item = ClaimTest.from_parent(
                self, name=claim.name, claim=claim, options=options, settled=settled
            )
            if options.mode == "check" and not needs_certificate(claim):
                item.add_marker(pytest.mark.skip(reason=skipped_finding(claim).headline))
            yield item


class ClaimTest(pytest.Item):
    def __init__(self, *, claim: Claim, options: Options, settled: Settled, **node: Any) -> None:
        super().__init__(**node)
        self._claim, self._options, self._settled = claim, options, settled

    def runtest(self) -> None:
        store = self._options.store
        if self._options.mode != "check" and store and not store.has(self._claim):
            # Each test forks its own worker, which would otherwise load numpy anew.
            import_module("..sampling.drawing", __package__)
        # The workers inherit the project's filters, which must not turn an overflow into a crash.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            (result,) = run([self._claim], self._options, settled=self._settled)
        finding = result_finding(result)
        if finding.status == "failure":
            pytest.fail(defused(finding.text), pytrace=False)
        for text in finding.warnings:
            message = defused(f"{finding.name}: {text}")
            path = defused(printable(self._claim.path))
            warnings.warn_explicit(message, UserWarning, path, self._claim.line)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, BadInput):
            return defused(error_finding(excinfo.value).text)
        if isinstance(excinfo.value, UserWarning):  # under `-W error`
            return f"warning: {excinfo.value}"
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._claim.line - 1, f"{self._claim.kind} {self.name}"


def _options(config: pytest.Config) -> Options:
    given = config.option
    store = Store(config.rootpath / given.proofcheck_certificates, is_writable=False)
    return Options(
        store,
        "check" if given.proofcheck_check else "keep",
        given.proofcheck_digits,
        given.proofcheck_timeout,
    )


def _shortened(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
