"""What `--junit` writes: a suite for each paper or file, and a case for each claim."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from ..errors import BadInput
from .findings import Finding
from .terminal import printable


def write_junit(findings: Sequence[Finding], path: Path) -> None:
    groups: dict[str, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(finding.group, []).append(finding)
    root = Element("testsuites", _totals("proofcheck", findings))
    for group, members in groups.items():
        SubElement(root, "testsuite", _totals(group, members)).extend(map(_case, members))
    ElementTree.indent(root)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n")
    except OSError as error:
        raise BadInput(f"{path}: cannot be written: {error.strerror}") from None


def _totals(name: str, findings: Sequence[Finding]) -> dict[str, str]:
    statuses = [finding.status for finding in findings]
    return {
        "name": name,
        "tests": str(len(findings)),
        "failures": str(statuses.count("failure")),
        "errors": str(statuses.count("error")),
        "skipped": str(statuses.count("skipped")),
        "time": f"{sum(finding.seconds for finding in findings):.3f}",
    }


def _case(finding: Finding) -> Element:
    case = Element("testcase", classname=finding.group, name=finding.name)
    case.set("time", f"{finding.seconds:.3f}")
    if finding.path:
        case.set("file", printable(finding.path))  # XML has no way to write a control character
    if finding.line:
        case.set("line", str(finding.line))
    if finding.status == "passed":
        SubElement(case, "system-out").text = finding.text
    else:
        SubElement(case, finding.status, message=finding.headline).text = finding.text
    return case
