"""A step under way: its fields, read in its context."""

from dataclasses import dataclass, replace

from ..errors import require
from ..fields import REQUIRED, field, items
from ..language.reading import Reader
from ..language.shapes import REAL, SCALAR
from ..language.syntax import Parser
from ..logic.scope import Scope


@dataclass(frozen=True)
class Context:
    """`reader.steps` has what each step in scope shows. `replay` checks a proof in a context."""

    reader: Reader
    scope: Scope
    lemmas: dict
    textbook: object
    replay: object
    tree: object = None
    depth: int = 0

    def inner(self, scope, names=None):
        require(self.depth < 60, "subproofs are nested too deeply")
        old = self.reader
        reader = Reader(dict(old.names), old.written, dict(old.steps))
        for name, var in (names or {}).items():
            parser = Parser(name)
            reader.declare(parser.finish(parser.name()), var)
        return replace(self, reader=reader, scope=scope, depth=self.depth + 1)


class Step:
    def __init__(self, record, context):
        self.record, self.context = record, context
        self.scope, self.reader = context.scope, context.reader
        cited = items(record, "from", int, [])
        require(all(step in self.reader.steps for step in cited), "`from` cites no step in scope")
        self.cited = [self.reader.steps[step] for step in cited]
        self.shows = self.formula("shows")

    def __contains__(self, key):
        return key in self.record

    def integer(self, key, default=REQUIRED):
        return field(self.record, key, int, default)

    def text(self, key):
        return field(self.record, key, str)

    def formula(self, key):
        return self.reader.read_formula(self.text(key))

    def any_term(self, key, shape=None):
        """A term that need not be defined."""
        return self.reader.read_term(self.text(key), shape)

    def term(self, key, shape=None):
        return self.scope.need_defined(self.any_term(key, shape))

    def terms(self, key, shape=None):
        texts = items(self.record, key, str)
        return [self.scope.need_defined(self.reader.read_term(text, shape)) for text in texts]

    def function(self, key, sort=REAL, shape=SCALAR):
        return self.reader.read_function(self.text(key), sort, shape)

    def subproof(self, key, scope, goal, names=None):
        self.context.replay(field(self.record, key, list), self.context.inner(scope, names))
        scope.need(goal, f"the goal of `{key}`")
