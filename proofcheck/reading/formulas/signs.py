"""Relation signs, and the joining of those that are written in several pieces."""

from __future__ import annotations

from collections.abc import Sequence

from .tree import Atom

ORDERS = ("<", ">", "\\leq", "\\geq", "\\neq", "\\prec", "\\succ", "\\preceq", "\\succeq")
DEFINING = (":=", "=:", "\\leftarrow")
_DENIED = {
    **{sign: f"\\not{sign}" for sign in (*ORDERS, "\\subset", "\\subseteq", "\\sim", "\\equiv")},
    "=": "\\neq",
    "\\in": "\\notin",
}
OTHER_RELATIONS = (
    "\\in", "\\ni", "\\subset", "\\subseteq", "\\subsetneq", "\\supset", "\\supseteq", "\\sim",
    "\\approx", "\\simeq", "\\cong", "\\lesssim", "\\gtrsim", "\\ll", "\\gg", "\\asymp",
    "\\propto", "\\perp", "\\to", "\\mapsto", "\\equiv", ":",
    *(denied for denied in _DENIED.values() if denied not in ORDERS),
    # With a script, as for a cone's order or equality in distribution, a sign means something else.
    *(f"{sign}_" for sign in ("=", *ORDERS)),
)  # fmt: skip
RELATIONS = ("=", *ORDERS, *DEFINING, *OTHER_RELATIONS)
BINARY = (
    "\\odot", "\\circ", "\\otimes", "\\oslash", "\\oplus", "\\wedge", "\\vee", "\\cap", "\\cup",
    "\\setminus", "\\bullet",
)  # fmt: skip
SCRIPTS = ("^", "_")
_PAIRS = {
    (":", "="): ":=", ("=", ":"): "=:", ("<", "="): "\\leq", (">", "="): "\\geq", ("=", "="): "=",
    ("<", "<"): "\\ll", (">", ">"): "\\gg",
    **{("\\not", sign): denied for sign, denied in _DENIED.items()},
}  # fmt: skip
_TAKE_A_GROUP = (*SCRIPTS, "\\substack", "\\frac", "\\sqrt", "\\mathbf", "\\mathbb")


def with_signs_joined(atoms: Sequence[Atom]) -> list[Atom]:
    """Each sign as one atom, with no braces round it and no script."""
    result: list[Atom] = []
    pending = list(reversed(atoms))
    while pending:
        atom = pending.pop()
        last = result[-1].text if result else ""
        is_script = len(result) > 1 and result[-2].text in SCRIPTS
        if atom.text == "{" and last not in _TAKE_A_GROUP and _hides_a_sign(atom):
            pending += reversed(atom.inside)
        elif (last, atom.text) in _PAIRS and not is_script:
            result[-1] = atom._replace(text=_PAIRS[last, atom.text])
        elif atom.text in SCRIPTS and last in RELATIONS and pending and not is_script:
            script = pending.pop()
            is_tag = [each.text for each in script.inside or [script]] == ["("]
            if not is_tag and f"{last}_" in RELATIONS:
                result[-1] = result[-1]._replace(text=f"{last}_")
        else:
            result.append(atom)
    return result


def _hides_a_sign(group: Atom) -> bool:
    while len(group.inside) == 1 and group.inside[0].text == "{":
        group = group.inside[0]
    texts = [atom.text for atom in group.inside]
    return texts in ([], ["+"], ["-"]) or any(
        text in RELATIONS and before not in SCRIPTS
        for before, text in zip(["", *texts], texts, strict=False)
    )


def split(atoms: Sequence[Atom], *separators: str) -> list[list[Atom]]:
    """A separator that is a script, as in `x^\\perp`, parts nothing."""
    pieces: list[list[Atom]] = [[]]
    for atom in atoms:
        if atom.text in separators and not (pieces[-1] and pieces[-1][-1].text in SCRIPTS):
            pieces.append([])
        else:
            pieces[-1].append(atom)
    return pieces
