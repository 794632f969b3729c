"""Sizes each pair of brackets by what stands between them.

MathML stretches a bracket only over its own row, and a formula is cut into pieces so that it can
wrap. So heights are estimated here, in ems.
"""

from __future__ import annotations

from xml.etree.ElementTree import Element

_PAIRS = dict(zip("([{⌊⌈⟨|‖", ")]}⌋⌉⟩|‖", strict=True))
_SCRIPTED = ("msub", "msup", "msubsup")
_LARGE = ("∑", "∏", "∫")
_SCRIPT = 0.7  # the scale of smaller type
_LEAST = 1.3  # brackets around less keep the size that the LaTeX gave them


def grow(element: Element, is_displayed: bool) -> float:
    """Enlarges the brackets in the element, and returns its height."""
    tag = element.tag
    if not len(element):
        return (1.5 if is_displayed else 1.1) if element.text in _LARGE else 1.0
    if tag == "mstyle":
        is_displayed = element.get("displaystyle", str(is_displayed).lower()) == "true"
    if tag == "mfrac":
        parts = sum(grow(child, False) for child in element)
        return (parts if is_displayed else parts * _SCRIPT) + 0.1
    if tag in (*_SCRIPTED, "munder", "mover", "munderover"):
        base, scripts = grow(element[0], is_displayed), [grow(e, False) for e in element[1:]]
        is_stacked = is_displayed and tag.startswith("munder")
        return base + _SCRIPT * sum(h if is_stacked else (h - 1) / 2 for h in scripts)
    if tag == "mtable":
        return sum(max((grow(cell, False) for cell in row), default=1) + 0.3 for row in element)
    return _of_row(element, is_displayed) + 0.2 * (tag == "msqrt")


def _of_row(row: Element, is_displayed: bool) -> float:
    heights = [grow(child, is_displayed) for child in row]
    opened: list[tuple[int, Element]] = []
    for index, child in enumerate(row):
        sign = child[0] if child.tag in _SCRIPTED and len(child) else child
        if sign.tag != "mo" or sign.get("form"):  # `\left` and `\right` stretch by themselves
            continue
        # A bar that follows its like at once opens another pair.
        start = opened[-1][0] if opened else index
        if opened and _PAIRS[opened[-1][1].text or ""] == sign.text and index > start + 1:
            _size(max(heights[start + 1 : index]), opened.pop()[1], sign)
        elif sign.text in _PAIRS and sign is child:
            opened.append((index, sign))
        elif sign.text in _PAIRS.values():  # it closes over a lone bar, as in E[x | y]
            partners = [i for i, (_, e) in enumerate(opened) if _PAIRS[e.text or ""] == sign.text]
            if partners:
                start, signs = opened[partners[-1]][0], [e for _, e in opened[partners[-1] :]]
                _size(max(heights[start + 1 : index], default=1), sign, *signs)
                del opened[partners[-1] :]
    return max(heights)


def _size(height: float, *signs: Element) -> None:
    if height >= _LEAST:
        for sign in signs:
            sign.attrib |= {"stretchy": "true", "symmetric": "true"}
            sign.attrib |= dict.fromkeys(("minsize", "maxsize"), f"{height:.1f}em")
