"""The parts of a `function`, `map` or `set` line that the kernel has read."""

from __future__ import annotations

from collections.abc import Container

from ..kernel.language.syntax import Node, Parser


def declared_classes(
    declaration: str, declared: Container[str] = ()
) -> tuple[str, list[Node], list[str]]:
    """From the text after the keyword: the sizes, and each class as a call and as it was typed.

    `strongly convex(mu)` is the call `strongly_convex(mu)`.
    """
    parser = Parser(declaration, declared)
    parser.separated(parser.name)
    start = parser.expect(":").position + 1
    parser.separated(parser.size, "->")
    sizes, calls, texts = declaration[start : parser.peek().position].strip(), [], []
    while comma := parser.accept(","):
        prefix = "strongly_" * bool(parser.accept("strongly"))
        word = parser.atom()
        calls.append(word._replace(data=prefix + word.data))
        texts.append(declaration[comma.position + 1 : parser.peek().position].strip())
    return sizes, calls, texts
