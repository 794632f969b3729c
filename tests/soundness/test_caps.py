"""Input past a stated limit is refused, in a process whose memory and CPU time are capped."""

import json
import multiprocessing
import resource
from contextlib import suppress
from pathlib import Path

import pytest
from kernel.writing import by, refutation

from proofcheck.claims.reader import read_file
from proofcheck.errors import BadInput
from proofcheck.kernel.chain import Chain
from proofcheck.reading.context.walk import links_of
from proofcheck.reading.tex.document import read_document

MORE_MEMORY, CPU_SECONDS = 300 << 20, 20  # each case needs a small part of both


def nested(form, core, times):
    for _ in range(times):
        core = form.replace("#", core)
    return core


def capped(work):
    def child():
        with suppress(FileNotFoundError):  # only Linux enforces this limit
            mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
            resource.setrlimit(resource.RLIMIT_AS, (mapped + MORE_MEMORY,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)
        try:
            sending.send(str(work()))
        except BadInput as error:
            sending.send(str(error))

    context = multiprocessing.get_context("fork")
    receiving, sending = context.Pipe(duplex=False)
    (process := context.Process(target=child)).start()
    sending.close()
    with receiving:
        answer = receiving.recv()  # raises if the child died
    process.join()
    return answer


def claims(text):
    return {"0.claims": text}


_IMPORTS = {f"{i}.claims": f'import "{i + 1}.claims"\n' * 2 for i in range(52)}
_CHAIN = "".join(f"claim c{i + 1}:\n    show 1 > 0\n    use c{i}\n" for i in range(1000))
_DRAWS = "random sequence z\nclaim c:\n    show z(1) = 0\n    try z ~ (1, 2, 3, 4, 5, 6, 7, 8, 9)"
CLAIMS = {
    "imports": (_IMPORTS | {"52.claims": ""}, "imports nest at most 50"),
    "lemmas": (claims(f"claim c0: 1 > 0\n{_CHAIN}"), "has at most 1000"),
    "not": (claims(f"claim c: {'not ' * 101}1 > 0"), "more than 100 deep"),
    "or": (claims(f"claim c: {nested('(1 > 0 or #)', '1 > 0', 101)}"), "more than 100 deep"),
    "diff": (claims(f"real x\nclaim c: {nested('diff(#, x)', 'x', 13)} = 0"), "at most 12 deep"),
    "kron": (claims(f"claim c: {nested('kron(ones(2), #)', '1', 30)} = 0"), "most 1000000000"),
    "kron of any size": (
        claims(f"dim n\nclaim c: {nested('kron(I(n), #)', '1', 17)} = 0"),
        "at most 16",
    ),
    "copies": (claims("dim n\nclaim c: kron(I(100000), I(n)) = 0"), "more than 1000 blocks"),
    "draws": (claims(_DRAWS), "2 to 8"),
}


@pytest.mark.parametrize("name", CLAIMS)
def test_a_claim_file(name, tmp_path):
    files, message = CLAIMS[name]
    for file, text in files.items():
        (tmp_path / file).write_text(text)
    assert message in capped(lambda: read_file(tmp_path / "0.claims"))


def _on_tree(**tree):
    return refutation("show 0 = 1", {}, tree=tree)


_COIN = {"name": "u", "depth": 10**9, "values": [["1/2", "0"], ["1/2", "1"]]}
_AREA = "integral(exp(x), x, 0, 1)"
CERTIFICATES = {
    "horizon": (by("evaluate", "let x(0) = 1 | let x(k + 1) = x(k)/2 | show x(10^9) > 0"), "work"),
    "outcomes": (_on_tree(outcomes=[["1/4097"]] * 4097), "at most 4096 outcomes"),
    "draws": (_on_tree(repeats=_COIN), "at most 4096 outcomes"),
    "order": (by("pieces", f"show {_AREA} > 0", term=_AREA, cuts=[], order=1001), "1 to 1000"),
    "kron": (by("evaluate", f"show {nested('kron(ones(2), #)', '1', 29)} != 0"), "100 explicit"),
}


@pytest.mark.parametrize("name", CERTIFICATES)
def test_a_certificate(name, tmp_path):
    record, message = CERTIFICATES[name]
    (path := tmp_path / "claim.json").write_text(json.dumps(record))
    assert message in capped(lambda: repr(Chain().outcome(str(path))))


_DOUBLING = "".join(rf"\def\{'m' * (i + 1)}{{\{'m' * i} \{'m' * i} }}" for i in range(1, 40))
PAPERS = {
    "doubling macro": (rf"\def\m{{x}}{_DOUBLING}\[ y = \{'m' * 40} \]", "expand"),
    "growing argument": (r"\def\m#1{\m{#1#1}}\[ y = \m x \]", "expand"),
    "nesting": (rf"\[ y = {nested('(#)', 'x', 41)} \]", "nest"),
    "inputs": (r"\input{1}", "at most 30 deep"),
}


@pytest.mark.parametrize("name", PAPERS)
def test_a_paper(name, tmp_path):
    def faults():
        document = read_document(tmp_path / "0.tex")
        return [link.fault for link in links_of(document)], document.warnings

    text, message = PAPERS[name]
    for i in range(33):
        (tmp_path / f"{i}.tex").write_text(rf"\input{{{i + 1}}}" if i else text)
    assert message in capped(faults)
