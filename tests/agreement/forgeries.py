"""Forgers beside those of tests/soundness. They aim at scopes, fields, spellings and citations."""

import json
import re

from soundness.fuzz_mutations import certificate_mutant, other_evidence

_COMPARISON = re.compile(r"((?:assume |show )?)([^<>=!]+) (<=|>=|<|>|=|!=) ([^<>=!]+?)( for .*)?")
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "=": "=", "!=": "!="}
_SUBPROOFS = ("steps", "then", "otherwise")


def objects_in(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from objects_in(part)


def steps_in(record):
    return [each for each in objects_in(record["evidence"]) if "rule" in each]


def _proofs(record):
    keys = (*_SUBPROOFS, "contradiction")
    holders = objects_in(record["evidence"])
    return [at[key] for at in holders for key in keys if type(at.get(key)) is list]


def _formulas(record):
    lines = record["statement"]
    places = [(lines, i) for i, line in enumerate(lines) if line.startswith(("assume", "show"))]
    return places + [(s, key) for s in steps_in(record) for key in ("shows", "of") if key in s]


def moved_step(rng, record):
    """A step leaves its subproof, enters another, or comes too early."""
    source, target = (rng.choice(_proofs(record)) for _ in range(2))
    step = json.loads(json.dumps(source.pop(rng.randrange(len(source)))))
    target.insert(rng.randint(0, len(target)), step)


def dropped_field(rng, record):
    holder = rng.choice([*objects_in(record["evidence"])])
    del holder[rng.choice([key for key in holder if key not in ("id", "rule", "shows")])]


def borrowed_field(rng, record):
    source, target = (rng.choice([*objects_in(record["evidence"])]) for _ in range(2))
    texts = [text for text in source.values() if type(text) is str]
    target[rng.choice([key for key in target if type(target[key]) is str])] = rng.choice(texts)


def respelled_comparison(rng, record):
    """The same meaning, or nearly, in another form."""
    at, key = rng.choice([p for p in _formulas(record) if _COMPARISON.fullmatch(p[0][p[1]])])
    word, left, sign, right, tail = _COMPARISON.fullmatch(at[key]).groups("")
    forms = [
        f"{right} {_MIRRORED[sign]} {left}",
        f"{right} {sign} {left}",
        f"{left} - ({right}) {sign} 0",
        f"2*({left}) {sign} 2*({right})",
        f"not not {left} {sign} {right}",
        f"not {left} {_MIRRORED[sign]} {right}",
        f"({left} {sign} {right} or 1/0 > 0)",
        f"({left} {sign} {right} or 0 > 1)",
        f"defined({left})",
    ]
    at[key] = word + rng.choice(forms) + tail


def random_variable(rng, record):
    """A variable becomes random, or ceases to be."""
    lines, sorts = record["statement"], ("real", "vector", "matrix", "sequence", "random")
    i = rng.choice([i for i, line in enumerate(lines) if line.startswith(sorts)])
    lines[i] = lines[i][7:] if lines[i].startswith("random") else f"random {lines[i]}"
    record["evidence"].pop("example", None)


def clashing_name(rng, record):
    """Two names become one, which invites capture."""
    texts = [*record["statement"], *(step["shows"] for step in steps_in(record))]
    names = sorted(set(re.findall(r"\b[A-Za-z]\d?\b", " ".join(texts))))
    old, new = rng.choice(names), rng.choice(names)
    for key in ("evidence", "statement")[: rng.choice((1, 2))]:
        text = json.dumps(record[key], ensure_ascii=False)
        record[key] = json.loads(re.sub(rf"(?<!\\)\b{old}\b(?!\":)", new, text))


def dropped_hypothesis(rng, record):
    lines = record["statement"]
    del lines[rng.choice([i for i, line in enumerate(lines) if line.startswith("assume")])]


_FORGERS = (
    *(moved_step, dropped_field, borrowed_field, respelled_comparison, random_variable),
    *(clashing_name, dropped_hypothesis, other_evidence),
)


def forgery(rng, original):
    """The bytes of a file that differs from the certificate `original`."""
    while rng.random() < 0.4:
        record = json.loads(original)
        try:
            rng.choice(_FORGERS)(rng, record)
        except (IndexError, ValueError):  # it has nothing for this forger to choose from
            continue
        if record != json.loads(original):
            return json.dumps(record).encode()
    return certificate_mutant(rng, original)[1]


def forged_citations(rng, files):
    """`files` maps a relative path to a certificate. One is changed, or is lost."""
    files, name = dict(files), rng.choice(sorted(files))
    record, other = json.loads(files[name]), rng.choice(sorted(files))
    if "cites" not in record or rng.random() < 0.3:
        files[name] = rng.choice([forgery(rng, files[name]), files[other], None])
        return {name: content for name, content in files.items() if content is not None}
    citation, (folder, file) = rng.choice(record["cites"]), other.split("/")
    cited = json.loads(files[other])
    changes = [
        {"name": cited["name"]},
        {"statement": cited["statement"]},
        {"statement": [*citation["statement"][rng.randrange(2) :], "show 0 < 0"]},
        {"file": rng.choice([file, f"../{other}", f"./{file}", file.removesuffix(".json"), ""])},
        {"folder": rng.choice([folder, f"../{folder}", ".", "..", "", None])},
        {"name": cited["name"], "statement": cited["statement"], "file": file, "folder": folder},
    ]
    for change in rng.sample(changes, rng.choice((1, 1, 2))):
        citation.update(change)
    if rng.random() < 0.1:
        record["format"] = rng.choice((1, 3))
    return files | {name: json.dumps(record).encode()}
