"""Whole certificates, with the files, axioms and library lemmas that they rest on."""

import re
from functools import cache
from pathlib import Path

from .errors import ALLOWANCE, Rejected, own_allowance, require
from .fields import field, items, load
from .language.statements import read_statement
from .points import check_point
from .proofs import check_proof

PACKAGE = Path(__file__).resolve().parents[2] / "proofcheck"
_LONGEST_CHAIN = 1000


@cache
def _axioms():
    lines = {}
    for path in sorted((PACKAGE / "kernel" / "axioms").glob("*.claims")):
        for line in path.read_text(encoding="utf-8").splitlines():
            line = line.partition("#")[0].rstrip()
            if heading := re.fullmatch(r"claim (\w+):", line):
                current = lines[heading[1]] = []
            elif line:
                current.append(line.strip())
    return {name: read_statement(statement) for name, statement in lines.items()}


class Checker:
    """Checks each file once. `files` has its JSON header and statement, or why it was rejected."""

    def __init__(self, library=PACKAGE / "library" / "certificates"):
        self.library, self.files, self.open = library, {}, []

    def textbook(self, name):
        if name in _axioms():
            return _axioms()[name]
        require(re.fullmatch(r"\w+", name), "no such textbook fact")
        return self._proved(self.library / f"{name}.json", name)[1]

    def _proved(self, path, name):
        require(not path.is_symlink() and not path.parent.is_symlink(), "a link is not followed")
        try:
            header, statement = self.file(path)
        except Rejected as error:
            raise type(error)(f"it rests on `{name}`: {str(error)[-500:]}") from None
        require(header[:2] == (name, "proved"), f"`{path.name}` does not prove `{name}`")
        return header[2], statement

    def file(self, path):
        if path not in self.files:
            require(path not in self.open, "it rests on itself")
            require(len(self.open) < _LONGEST_CHAIN, "the chain of citations is too long")
            self.open.append(path)
            try:
                self.files[path] = self.anew(path, ALLOWANCE)
            except Rejected as error:
                self.files[path] = error.with_traceback(None)
            finally:
                self.open.pop()
        if isinstance(self.files[path], Rejected):
            raise self.files[path]
        return self.files[path]

    def anew(self, path, work):
        record = load(_read(path))
        name, verdict = field(record, "name", str), field(record, "verdict", str)
        require(
            name.isidentifier() and verdict in ("proved", "refuted"), "no name, or no such verdict"
        )
        require(field(record, "format", int) in (1, 2), "no such format")
        lemmas = {}
        for citation in items(record, "cites", dict) if record["format"] == 2 else []:
            lemmas[field(citation, "name", str)] = self._cited(citation, path.parent)
        lines, evidence = items(record, "statement", str), field(record, "evidence", dict)
        with own_allowance(work):
            statement = read_statement(lines)
            self._check_evidence(statement, verdict, evidence, lemmas)
        return (name, verdict, lines), statement

    def _cited(self, citation, folder):
        file, beside = field(citation, "file", str), field(citation, "folder", str, "")
        for name in (file, beside or file):
            require(re.fullmatch(r"[^/\\\0]+", name) and name not in (".", ".."), "no plain name")
        require(file.endswith(".json"), "a cited file is no certificate")
        path = (folder.parent / beside if beside else folder) / file
        lines, statement = self._proved(path, field(citation, "name", str))
        require(lines == items(citation, "statement", str), f"`{file}` has another statement")
        return statement

    def _check_evidence(self, statement, verdict, evidence, lemmas):
        for record in items(evidence, "lemmas", dict, []):
            lemma = read_statement(items(record, "statement", str))
            check_proof(lemma, field(record, "steps", list), lemmas, self.textbook)
            lemmas[field(record, "name", str)] = lemma
        if verdict == "refuted":
            return check_point(statement, evidence, lemmas, self.textbook, refutes=True)
        check_proof(statement, field(evidence, "steps", list), lemmas, self.textbook)
        if "example" in evidence:
            example = field(evidence, "example", dict)
            check_point(statement, example, lemmas, self.textbook, refutes=False)


def _read(path):
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, ValueError) as error:
        raise Rejected(f"cannot read {path.name}: {error}") from None
