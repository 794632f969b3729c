"""The mutants that mutmut's operators make of one file, and how to switch one on."""

import ast
import gc
import hashlib
import importlib
import inspect
import types
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider
from mutmut.mutation.mutators import mutation_operators

# One change to each string is enough.
OPERATORS = [
    (kind, operator)
    for kind, name, operator in mutation_operators
    if name not in ("string.lower", "string.upper")
]
BLANK = cst.Module([])
TABLES = (
    "language.domains", "language.operators", "language.probability", "language.words",
    "interpolation",
)  # fmt: skip


@dataclass
class Mutant:
    path: Path
    owner: str | None  # the class
    function: cst.FunctionDef
    node: cst.CSTNode
    replacement: cst.CSTNode
    lines: range  # of its statement
    key: str  # stays the same while its function does

    def __str__(self):
        old, new = (" ".join(BLANK.code_for_node(n).split()) for n in (self.node, self.replacement))
        return f"{self.path}:{self.lines[0]} {self.function.name.value}: {old}  ->  {new}"

    def switch_on(self):
        """For the rest of this process. Swapping the code also reaches those who imported it."""
        name = self.function.name.value
        home = importlib.import_module(".".join(self.path.with_suffix("").parts))
        target = vars(getattr(home, self.owner) if self.owner else home)[name]
        mutated = self.function.deep_replace(self.node, self.replacement)
        tree = ast.parse(BLANK.code_for_node(mutated.with_changes(decorators=[])))
        original = inspect.unwrap(getattr(target, "fget", target))
        made = [f for f in closures() if f.__code__ in _inner_codes(original.__code__)]
        for node in ast.walk(tree):  # a closure's code must keep its free variables
            for closure in made:
                if isinstance(node, ast.FunctionDef) and node.name == closure.__name__:
                    node.body += ast.parse(
                        f"if 0: [{', '.join(closure.__code__.co_freevars)}]"
                    ).body
        if self.owner:
            method, tree = tree.body, ast.parse(f"class {self.owner}: pass")
            tree.body[0].body = method
        code = compile(tree, "mutant", "exec")
        for wanted in filter(None, (self.owner, name)):
            code = next(c for c in _inner_codes(code) if c.co_name == wanted)
        changed = dict(zip(_inner_codes(original.__code__), _inner_codes(code), strict=False))
        for closure in made:
            new = changed.get(closure.__code__)
            if new and new.co_freevars == closure.__code__.co_freevars:
                closure.__code__ = new
        original.__code__ = code


@cache
def tables():
    """What fills the tables from the kernel's own functions as it is imported, and where."""
    found = []
    for name in TABLES:
        home = importlib.import_module(f"proofcheck.kernel.{name}")
        body = ast.parse(inspect.getsource(home)).body
        kept = [node for node in body if not isinstance(node, ast.FunctionDef | ast.ClassDef)]
        found.append((compile(ast.Module(kept, []), name, "exec"), vars(home)))
    return found


def rebuild_tables():
    for code, home in tables():
        exec(code, home)


def _inner_codes(code):
    return [c for c in code.co_consts if isinstance(c, types.CodeType)]


@cache
def closures():
    """Those that imports have made, as for the table of operators. Call it before `gc.freeze`."""
    functions = (f for f in gc.get_objects() if type(f) is types.FunctionType)
    ours = (f for f in functions if (f.__module__ or "").startswith("proofcheck.kernel"))
    return [f for f in ours if "<locals>" in f.__qualname__]


def is_prose(node):
    is_string = isinstance(node, cst.SimpleString | cst.FormattedString | cst.ConcatenatedString)
    return is_string and " " in BLANK.code_for_node(node).strip("f\"' ")


def is_left_out(node):
    """Messages, annotations and the count of work: none of them can make a statement accepted."""
    is_cost = isinstance(node, cst.Call) and BLANK.code_for_node(node.func).endswith("spend")
    return is_cost or is_prose(node) or isinstance(node, cst.Raise | cst.Annotation)


def changes_only_prose(node, replacement):
    if not isinstance(node, cst.Call) or len(node.args) != len(replacement.args):
        return False
    pairs = zip(node.args, replacement.args, strict=True)
    return any(old.value is not new.value and is_prose(old.value) for old, new in pairs)


def is_zip(node):
    return isinstance(node, cst.Call) and BLANK.code_for_node(node.func) == "zip"


def zipped(call):
    """Its arguments but `strict=`, which only guards an invariant and so is left as it is."""
    return [argument for argument in call.args if not argument.keyword]


def changes_only_strictness(node, replacement):
    return is_zip(node) and [a.value for a in zipped(node)] == [
        a.value for a in zipped(replacement)
    ]


def changes(node, statement):
    if is_left_out(node):
        return
    statement = node if isinstance(node, cst.BaseStatement) else statement
    for kind, operator in OPERATORS:
        for replacement in operator(node) if isinstance(node, kind) else ():
            if not any(f(node, replacement) for f in (changes_only_prose, changes_only_strictness)):
                yield statement, node, replacement
    for child in zipped(node) if is_zip(node) else node.children:
        yield from changes(child, statement)


def functions(module):
    for node in module.body:
        is_class = isinstance(node, cst.ClassDef)
        for inner in node.body.body if is_class else [node]:
            if isinstance(inner, cst.FunctionDef):
                yield node.name.value if is_class else None, inner


def mutants_of(path):
    wrapper = MetadataWrapper(cst.parse_module(path.read_text("utf-8")), unsafe_skip_copy=True)
    places = wrapper.resolve(PositionProvider)
    for owner, function in functions(wrapper.module):
        digest = hashlib.sha256(
            f"{path} {owner} {BLANK.code_for_node(function)}".encode()
        ).hexdigest()
        for index, (statement, node, replacement) in enumerate(changes(function.body, function)):
            lines = range(places[statement].start.line, places[node].end.line + 1)
            yield Mutant(path, owner, function, node, replacement, lines, f"{digest[:16]}-{index}")
