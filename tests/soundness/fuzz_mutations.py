"""Random changes to a certificate, and to the text of a claim file."""

import json
import re
from functools import lru_cache

from proofcheck.kernel.language.statement import DECLARATIONS
from proofcheck.kernel.rules import RULES

_TOKEN = re.compile(r"[0-9]+\.?[0-9]*|@?\w+|\.[*/]|<=|>=|!=|->|\s+|.", re.DOTALL)
_FAMILIES = [
    family.split()
    for family in (
        "= != < <= > >=",
        "+ - * / ^",
        "inv trace det norm sqrt exp log abs floor factorial tanh diag",
        "sin cos tan atan sinh cosh ceil sign",
        "pinv fro eigmin eigmax vec",
        "dot kron",
        "and or",
        ".* ./ +",
        "convex differentiable monotone projection",
        "smooth lipschitz cocoercive strongly_convex strongly_monotone",
        "grad least_subgradient",
        "O o",
        "min max",
        "re im abs",
        "sum prod sup inf integral root",
        "real integer dim",
        "definite semidefinite",
        "symmetric invertible",
        "assume show",
        "I 0 pi oo",
    )
]
_FAMILIES_OF = {word: [f for f in _FAMILIES if word in f] for each in _FAMILIES for word in each}
_WORDS = {*_FAMILIES_OF, "let", "matrix", "vector", "sequence", "positive", "for", "where", "in"}
_WORDS |= {"function", "map", "set", "strongly", "some", "large", "as", "not", "eig", "random"}
# Many are the identity on part of their domain, so that only the kernel's care rejects them.
_WRAPPERS = [
    "(-{0})", "(1/{0})", "({0}')", "({0}^2)", "({0}+1)", "({0}-1)", "({0}/2)", "(0*{0})",
    "({0}^0)", "({0}^-1)", "sqrt({0})", "log({0})", "abs({0})", "floor({0})", "exp({0})",
    "inv({0})", "sqrt({0}^2)", "(sqrt({0})^2)", "exp(log({0}))", "inv(inv({0}))", "({0}*{0}/{0})",
    "({0}+0/{0})", "({0}^(1/2))", "({0}^{0})", "max({0},0)", "if({0}>0,{0},0)", "sum({0},j0,1,1)",
    "({0}+1e-30)", "[{0};{0}]", "factorial({0})", "ceil({0})", "tan(atan({0}))", "atan(tan({0}))",
    "(sign({0})*{0})", "binomial({0},1)", "pinv(pinv({0}))", "eigmin({0})", "fro({0})", "E({0})",
    "vec({0})", "({0}+{1})", "({0}-{1})", "({0}*{1})", "({0}/{1})", "min({0},{1})", "({0}^{1})",
]  # fmt: skip
_JUNK = [None, True, 0, -1, 1, 2, 13, 1.5, 10**30, "", "0", "(", "k -> k", "[1, 2]", "@1", "\ud800"]
_PIECES = [
    *"()[],;:'\"#@^\\\t\n\r\0 ", "\n    ", "\u00a0", "\ufeff", "\u2028", "\x0c", "²", "⁻", "ᵀ", "≤",
    "“", "é", "٣", "½", "1e9999", "9^9^9^9", "(" * 150, " for ", " and ", " with ", "claim ",
    "show ", "use ", "have ", "value ", "simplify ", "latex ", "source ", "expect ", "eig(A)", "I",
    "let ",
]  # fmt: skip
_NAMES = ("name", "verdict", "rule")


def _places(value):
    """Every (container, key) inside a JSON value."""
    if isinstance(value, list | dict):
        for key in range(len(value)) if isinstance(value, list) else value:
            yield value, key
            yield from _places(value[key])


def _texts(value):
    return [(at, key) for at, key in _places(value) if type(at[key]) is str and key not in _NAMES]


def _is_step(value):
    return isinstance(value, dict) and "rule" in value


def _other_token(rng, tokens, index, names):
    token = tokens[index]
    families = _FAMILIES_OF.get(token)
    if token[0] in "0123456789" and rng.random() < 0.7:
        if rng.random() < 0.5:
            place = rng.choice([i for i, digit in enumerate(token) if digit != "."])
            digit = (int(token[place]) + rng.choice((1, -1))) % 10
            return f"{token[:place]}{digit}{token[place + 1 :]}"
        return rng.choice(["0", "1", "2", "3", "(-1)", "(1/2)", "(-2)", "17", "1000"])
    if families and not token.isdigit():
        return rng.choice([other for other in rng.choice(families) if other != token])
    if token == "'":
        return ""
    if token[0] == "@":
        return rng.choice([f"@{rng.randint(0, 9)}", f"(-{token})", "0"])
    if rng.random() < 0.45:
        return rng.choice([*names, "0", "1"])
    return rng.choice(_WRAPPERS).format(token, rng.choice([*names, "2", "3"]))


@lru_cache(maxsize=1024)
def _tokenised(text):
    tokens = _TOKEN.findall(text) or ["0"]
    return tokens, _changeable(tokens)


@lru_cache(maxsize=64)
def _names_in(text):
    return sorted(set(re.findall(r"\b[^\W\d]\w*\b(?!\()", text)) - _WORDS)


def _changeable(tokens):
    """Where a change is likely to leave the text well formed."""
    is_declaration = tokens[0] in DECLARATIONS
    return [
        index
        for index, token in enumerate(tokens)
        if token in _FAMILIES_OF
        or (token[0].isalnum() and token not in _WORDS and tokens[index + 1 : index + 2] != ["("])
        or token[0] in "'@"
        if token not in ("assume", "show") and not (is_declaration and token not in _WORDS)
    ]


def changed_token(rng, text, names):
    tokens, changeable = _tokenised(text)
    index = rng.choice(changeable or [0])
    return "".join([*tokens[:index], _other_token(rng, tokens, index, names), *tokens[index + 1 :]])


def _change(rng, record, source, targets, reach):
    """Change a token of a text in `source`, in each of `targets` where `reach` neighbours match."""
    at, key = rng.choice(source)
    names = _names_in(" ".join(record["statement"]))
    if targets is None:
        at[key] = changed_token(rng, at[key], names)
        return
    tokens, changeable = _tokenised(at[key])
    index = rng.choice(changeable or [0])
    new = _other_token(rng, tokens, index, names)
    start = max(index - rng.randint(0, reach), tokens[0] in ("assume", "show") and 2)
    before, after = tokens[start:index], tokens[index + 1 : index + 1 + rng.randint(0, reach)]
    for at, key in targets:
        old, changeable = _tokenised(at[key])
        at[key] = "".join(
            new
            if token == tokens[index]
            and i in changeable
            and old[max(0, i - len(before)) : i] == before
            and old[i + 1 : i + 1 + len(after)] == after
            else token
            for i, token in enumerate(old)
        )


def _claimed(record):
    """The lines of the statement, the conclusions three times over."""
    lines = _texts(record["statement"])
    return lines + 2 * [(at, key) for at, key in lines if at[key].startswith("show")]


def statement_token(rng, record):
    _change(rng, record, _claimed(record), None, 0)


def evidence_token(rng, record):
    _change(rng, record, _texts(record["evidence"]) or _claimed(record), None, 0)


def same_change_everywhere(rng, record):
    source = _claimed(record) if rng.random() < 0.7 else _texts(record)
    _change(rng, record, source, _texts(record), rng.choice((0, 2, 4, 6)))


def step_as_conclusion(rng, record):
    """Claim what one step shows, and change both: no later step can then mask a wrong one."""
    steps = record["evidence"].get("steps")
    if record["verdict"] == "proved" and steps:
        del steps[rng.randrange(len(steps)) + 1 :]
        given = [line for line in record["statement"] if not line.startswith("show")]
        record["statement"] = [*given, f"show {steps[-1]['shows']}"]
    source = _texts(record["statement"])[-1:]
    last = _texts(steps[-1]) if steps else []
    targets = source + rng.choice([last, [(at, key) for at, key in last if key == "shows"]])
    _change(rng, record, source, targets, rng.choice((0, 4, 8)))


def weaker_hypotheses(rng, record):
    lines = rng.choice([at[key] for at, key in _places(record) if key == "statement"])
    index = rng.choice([i for i, line in enumerate(lines) if not line.startswith("show")] or [0])
    line, weakenings = lines[index], []
    for pattern, new in (
        (r", (symmetric|invertible|positive \w+)", ""),
        (r", (strongly )?(convex|differentiable|smooth|lipschitz|monotone|cocoercive)[^,]*", ""),
        (r"(?<=smooth\()|(?<=lipschitz\()", "2*"),
        (r"positive \w+", "symmetric"),
        (r"\bdefinite", "semidefinite"),
        (r"(?<=^assume ).*? and | and .*", ""),
        (r"(?<=<)(?!=)|(?<=[^-]>)(?!=)", "="),
        (r"(?<=^assume )\S+ <=? (?=.*<)| <=? \S+$", ""),
        (r"^integer|^dim", "real"),
        (r"^dim", "integer"),
    ):
        weakenings += [
            line[: m.start()] + new + line[m.end() :] for m in re.finditer(pattern, line)
        ]
    if weakenings and (rng.random() < 0.6 or not line.startswith("assume")):
        lines[index] = rng.choice(weakenings)
    else:
        del lines[index]


def other_shape(rng, record):
    lines = record["statement"]
    shaped = [i for i, line in enumerate(lines) if line.startswith(("matrix", "vector", "real"))]
    if not shaped:
        return statement_token(rng, record)
    index = rng.choice(shaped)
    dims = re.findall(r"\w+", " ".join(line[4:] for line in lines if line.startswith("dim ")))
    rows = rng.choice([*dims, "1", "2", "2"])
    columns = rng.choice([rows, rows, "1", *dims])
    names, _, rest = lines[index].partition(" ")[2].partition(" : ")
    lines[index] = f"matrix {names} : {rows} x {columns}{''.join(rest.partition(',')[1:])}"
    record["evidence"].pop("example", None)


def flipped_verdict(rng, record):
    evidence = record["evidence"]
    if record["verdict"] == "proved":
        record["verdict"] = "refuted"
        moved = evidence.get("example", {"point": {}})
        if rng.random() < 0.3:
            moved["contradiction"] = evidence["steps"]
        record["evidence"] = moved | {"lemmas": evidence.get("lemmas", [])}
    else:
        record["verdict"] = "proved"
        evidence["steps"] = evidence.get("contradiction", evidence.get("steps", []))
    if rng.random() < 0.7:
        rng.choice([statement_token, evidence_token])(rng, record)


def rearranged_steps(rng, record):
    places = [(at, key) for at, key in _places(record) if _is_step(at[key])]
    if places:
        (at, key), (other, other_key) = rng.choice(places), rng.choice(places)
        action = rng.randrange(4)
        if action == 0:
            at[key], other[other_key] = json.loads(json.dumps([other[other_key], at[key]]))
        elif action == 1:
            del at[key]
        elif action == 2:
            at[key]["rule"] = rng.choice(list(RULES))
        else:
            at[key]["shows"] = other[other_key]["shows"]
    if not places or rng.random() < 0.5:
        same_change_everywhere(rng, record)


def other_evidence(rng, record):
    """Changes that keep the statement, and mostly what each step shows."""
    evidence = record["evidence"]
    places = list(_places(evidence))
    texts = [(at, key) for at, key in places if type(at[key]) is str and key not in _NAMES]
    fields = [(at, key) for at, key in texts if key not in ("shows", "class")]
    numbers = [(at, key) for at, key in places if type(at[key]) is int and key != "id"]
    steps = [at[key] for at, key in places if _is_step(at[key])]
    for _ in range(rng.choice((1, 1, 2))):
        chance = rng.random()
        if chance < 0.15 and numbers:
            at, key = rng.choice(numbers)
            at[key] = rng.choice([at[key] + 1, at[key] - 1, 0, 1, 2, 3, 5, -1])
        elif chance < 0.2 and steps:
            rng.choice(steps)["rule"] = rng.choice(list(RULES))
        elif chance < 0.85 and fields:
            _change(rng, record, fields, None, 0)
        elif texts:
            _change(rng, record, texts, texts, rng.choice((0, 2)))


def json_structure(rng, record):
    places = list(_places(record))
    (at, key), (other, other_key) = rng.choice(places), rng.choice(places)
    action = rng.randrange(5)
    if action == 0:
        del at[key]
    elif action == 1 and isinstance(at, list):
        at.insert(key, at[key])
    elif action == 2:
        at[key] = json.loads(json.dumps(other[other_key]))
    elif type(at[key]) is int:
        at[key] = rng.choice([at[key] + 1, at[key] - 1, -at[key], 0, 1, 10**9, float(at[key])])
    else:
        at[key] = rng.choice([*_JUNK, [], [[]], {}, [at[key]]])


def damaged_bytes(rng, content):
    start = rng.randrange(len(content) + 1)
    end = start + rng.choice((0, 1, 1, 1, 2, 10, len(content)))
    new = [b"", rng.randbytes(1), bytes([rng.randrange(32, 127)]), content[start:end] * 2]
    return content[:start] + rng.choice(new) + content[end:]


_WEIGHTS = {
    statement_token: 12,
    evidence_token: 7,
    same_change_everywhere: 28,
    step_as_conclusion: 20,
    weaker_hypotheses: 9,
    other_shape: 4,
    flipped_verdict: 4,
    rearranged_steps: 5,
    json_structure: 6,
    damaged_bytes: 5,
}


def certificate_mutant(rng, original):
    """The name of a mutation, and the bytes of a file that differs from `original` by it."""
    while True:
        (mutation,) = rng.choices(list(_WEIGHTS), list(_WEIGHTS.values()))
        if mutation is damaged_bytes:
            content = damaged_bytes(rng, original)
        else:
            record = json.loads(original)
            if rng.random() < 0.5:  # or else most mutants would fail at the example
                record["evidence"].pop("example", None)
            unchanged = json.dumps(record)
            while mutation is not json_structure and rng.random() < 0.3:
                same_change_everywhere(rng, record)
            mutation(rng, record)
            content = original if json.dumps(record) == unchanged else json.dumps(record).encode()
        if content != original:
            return mutation.__name__, content


def claims_mutant(rng, text):
    for _ in range(rng.choice((1, 1, 2, 3))):
        parts = text.splitlines(keepends=True) if rng.random() < 0.2 else _TOKEN.findall(text)
        parts = parts or [""]
        i, j = rng.randrange(len(parts)), rng.randrange(len(parts))
        action = rng.randrange(6)
        if action == 0:
            del parts[i]
        elif action == 1:
            parts[i], parts[j] = parts[j], parts[i]
        elif action == 2:
            parts[i] = parts[j]
        elif action == 3:
            parts.insert(i, rng.choice([*_PIECES, parts[j]]))
        elif parts[0] and (changeable := _changeable(parts)):
            i = rng.choice(changeable)
            parts[i] = _other_token(rng, parts, i, [parts[j], "A", "n"])
        text = "".join(parts)
    return damaged_bytes(rng, text.encode()) if rng.random() < 0.1 else text.encode()
