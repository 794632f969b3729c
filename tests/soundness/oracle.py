"""Judges an accepted certificate without its proof: by trying its statement at points."""

import json
import random
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import prod

from mpmath import mp
from soundness import oracle_functions as of
from soundness import oracle_numbers as on
from soundness.oracle_numbers import CannotTell, Undefined
from soundness.oracle_outcomes import SPACE, Space, random_process, random_space, random_variable
from soundness.oracle_terms import Meaning, random_matrix, random_scalar, size

from proofcheck.kernel.errors import KernelError
from proofcheck.kernel.language.names import Names
from proofcheck.kernel.language.statement import Statement

DIGITS, POINTS, MOVES = 60, 20, 250
EDGES = [Fraction(n, 2) for n in (0, 2, -2, 1, -6)]


class Untrue(Exception):
    """The kernel accepted something false."""


def judge(record):
    """Raises `Untrue` or `CannotTell`. Returns whether the trial was thin: under three points."""
    evidence, lines = record["evidence"], tuple(record["statement"])
    for lemma in evidence.get("lemmas", []):
        with suppress(CannotTell):  # a lemma is no part of the verdict, but a false one is a fault
            _try_statement(tuple(lemma["statement"]), None)
    if record["verdict"] == "refuted":
        _try_point(lines, _texts(evidence), refutes=True)
        return False
    example = _texts(evidence["example"]) if "example" in evidence else None
    if example is not None:
        with suppress(CannotTell):
            _try_point(lines, example, refutes=False)
    return _try_statement(lines, example)


def _texts(evidence):
    """The point, its tables and its tree, as one text so that it can be a key."""
    return json.dumps([evidence["point"], evidence.get("tables", {}), evidence.get("tree", {})])


_statement = lru_cache(maxsize=2_000)(Statement)


@lru_cache(maxsize=20_000)
def _try_point(lines, texts, refutes):
    statement = _statement(lines)
    for digits, samples in ((DIGITS, 6), (10 * DIGITS, 60)):
        with mp.workdps(digits):
            meaning = Meaning(*_given_point(statement.variables, *json.loads(texts)), samples)
            if not all(map(meaning.meets, statement.hypotheses)):
                complaint = Untrue("a hypothesis fails at the point")
                continue
            meaning.sampled = False
            if not refutes or not all(map(meaning.meets, statement.conclusions)):
                return
            complaint = (CannotTell if meaning.sampled else Untrue)("it holds at the point")
    raise complaint


def _given_tree(tree):
    """The names of a tree, and their meaning. An outcome is its row, its values, then its draws."""

    def closed(row):
        return [Meaning({}, {}).value(Names().term(text), {}) for text in row]

    def declared(kind, name, value):
        shape = f" : {len(value)} x {len(value[0])}" * (not on.is_scalar(value))
        statement.read(f"random {kind or ('matrix' if shape else 'real')} {name}{shape}")
        return statement.variables[-1]

    statement, point, columns = Statement(), {}, tree.get("variables", [])
    repeats = tree.get("repeats", {"depth": 0, "values": []})
    rows, draws = (list(map(closed, x)) for x in (tree.get("outcomes", [["1"]]), repeats["values"]))
    depth, weights = max(0, repeats["depth"]), {}
    if depth > 4:
        raise CannotTell("a deep tree")
    for (i, row), *picks in product(enumerate(rows), *[range(len(draws))] * depth):
        outcome = (i, *map(str, row[1:]), *picks)
        weights[outcome] = row[0][0][0] * prod(draws[pick][0][0][0] for pick in picks)
    if sum(weights.values()) != 1 or min(weights.values()) <= 0:
        raise Untrue("the tree has no probabilities")
    for j, column in enumerate(columns, 1):
        point[declared("", column["name"], rows[0][j])] = lambda o, j=j: rows[o[0]][j]

    def drawn(outcome, k):
        if not 1 <= k <= depth:
            raise on.OutsideTree("a draw outside the tree")
        return draws[outcome[len(columns) + k]][1]

    if draws:
        point[declared("sequence", repeats["name"], draws[0][1])] = lambda o: lambda k: drawn(o, k)
    times = [None, *(column.get("time") for column in columns), *range(1, depth + 1)]
    return statement.names, Meaning({SPACE: Space(weights, times)}, point)


def _given_random(tree, sort, text):
    names, meaning = tree
    if sort == "random":
        values = {o: meaning.at(o).value(names.term(text), {}) for o in meaning.space.weights}
        return values.get
    term = names.function(text, "integer")
    if term.op == "var":
        return meaning.point[term]
    return lambda o: lambda k: meaning.at(o).function(term, {})([[Fraction(k)]])


def _given_point(variables, texts, tables, tree):
    dims, point = {}, {}
    if _has_random(variables):
        tree = _given_tree(tree)
        dims[SPACE] = tree[1].space
    for variable in variables:
        (name, sort), names = variable.data, Names()
        try:
            if sort == "dim":
                dims[name] = size(names.axis(texts[name]), {})
            elif sort in ("random", "process"):
                point[variable] = _given_random(tree, sort, texts[name])
            elif sort == "sequence":
                point[variable] = _sequence(names.function(texts[name], "integer"))
            elif sort in ("function", "set") and texts[name].strip() in tables:
                rows = tables[texts[name].strip()]["rows"]
                closed = Meaning({}, {})
                rows = [[closed.value(names.term(text), {}) for text in row] for row in rows]
                point[variable] = of.Table(rows)
            elif sort in ("function", "set"):
                shape = size(variable.shape[1], dims), 1
                point[variable] = _formula(names.function(texts[name], "real", shape))
            else:
                value = point[variable] = Meaning({}, {}).value(names.term(texts[name]), {})
                if [len(value), len(value[0])] != [size(axis, dims) for axis in variable.shape]:
                    raise Untrue(f"{name} has the wrong shape")
                if sort == "integer":
                    on.whole(value[0][0])
        except Undefined:
            raise Untrue(f"{name} is undefined, or no integer") from None
        except KernelError:
            raise CannotTell("a point that cites a step") from None
    return dims, point


def _has_random(variables):
    return any(variable.data[1] in ("random", "process") for variable in variables)


def _formula(function):
    return lambda x: Meaning({}, {}).function(function, {})(x)


def _sequence(function):
    return lambda k: _formula(function)([[Fraction(k)]])


@lru_cache(maxsize=20_000)
def _try_statement(lines, example):
    statement, tried = _statement(lines), 0
    variables, hypotheses = tuple(statement.variables), tuple(statement.hypotheses)
    doubt = CannotTell("no point meets the hypotheses")
    with mp.workdps(DIGITS):
        for hypothesis in hypotheses:
            with suppress(CannotTell, KeyError):  # KeyError: it has a size
                if not hypothesis.free and not Meaning({}, {}).meets(hypothesis):
                    return False
        for dims, point in _points(variables, hypotheses, example):
            try:
                holds = all(map(Meaning(dims, point).meets, statement.conclusions))
                if not (holds or _holds_on_a_second_look(statement, dims, point)):
                    raise Untrue(f"it fails at {dims} {point}")
                tried += 1
            except CannotTell as error:
                doubt = error
    if not tried:
        raise doubt
    return bool(variables) and tried < 3


def _holds_on_a_second_look(statement, dims, point):
    """Too few digits, or too few samples of a hypothesis, can raise a false alarm."""
    with mp.workdps(10 * DIGITS):
        if not all(map(Meaning(dims, point, 60).meets, statement.hypotheses)):
            raise CannotTell("no point meets the hypotheses")
        return all(map(Meaning(dims, point).meets, statement.conclusions))


@lru_cache(maxsize=2_000)
def _points(variables, hypotheses, example):
    """Points that meet the hypotheses: a walk from the example, and from random starts."""
    rng, found = random.Random(0), []
    if example is not None:
        with suppress(CannotTell):
            found.append(_given_point(variables, *json.loads(example)))
    moves = iter(range(MOVES))
    for attempt in range(3 * POINTS):
        if len(found) >= (POINTS if variables else 1):
            break
        if found and attempt % 2:
            dims, point = rng.choice(found)
            redrawn = rng.sample(list(point), (len(point) + 2) // 3)
        else:
            dims = {v.data[0]: rng.choice((1, 2, 2, 3)) for v in variables if v.data[1] == "dim"}
            dims |= {SPACE: random_space(rng)} if _has_random(variables) else {}
            point, redrawn = {}, [v for v in variables if v.data[1] != "dim"]
        with suppress(CannotTell):
            point = point | {v: _random_value(rng, v, dims) for v in redrawn}
            if attempt < 2 * len(EDGES):
                edge = EDGES[attempt // 2]
                point |= {v: [[edge]] for v in redrawn if v.is_scalar and v.data[1] == "real"}
            if _repair(rng, hypotheses, dims, point, moves):
                found.append((dims, point))
    return found


def _repair(rng, hypotheses, dims, point, moves):
    """Redraw a variable of a failing hypothesis, or solve an equation for it, until all hold."""
    waiting = list(hypotheses)
    for _ in range(MOVES // 4):
        meaning = Meaning(dims, point, 9)
        while waiting and meaning.meets(waiting[0]):
            del waiting[0]
        if not waiting:
            return True
        failing = waiting[0]
        free = [v for v in point if v in failing.free]
        if not free or next(moves, None) is None:
            break
        solvable = [v for v in free if failing.op == "=" and v in failing.args]
        variable = rng.choice(solvable or free)
        point[variable] = _random_value(rng, variable, dims)
        alike = [v for v in free if v.shape == variable.shape and v.data[1] == "real"]
        functions = [v for v in free if v.data[1] == "function" and v.shape == variable.shape[::-1]]
        if variable in alike and functions and rng.random() < 0.5:  # it may have to be a slope
            with suppress(Undefined):
                point[variable] = of.gradient(point[functions[0]], point[rng.choice(alike)])
        if failing.op == "minimizer" and variable is failing.args[1]:
            with suppress(Undefined):
                point[variable] = _random_function(rng, meaning.value(failing.args[0], {}), 0)
        if (rule := _rule_for(variable, failing)) is not None:
            point[variable] = _sequence_by(rule, Meaning(dims, dict(point)))
        if solvable and variable.data[1] == "random":
            other = failing.args[failing.args[0] is variable]
            with suppress(Undefined):
                there = Meaning(dims, point).at
                point[variable] = {o: there(o).value(other, {}) for o in dims[SPACE].weights}.get
        elif solvable and variable.data[1] != "integer":
            other = failing.args[failing.args[0] is variable]
            if variable not in other.free or other.op == "call":  # as in `x in C`
                with suppress(Undefined):
                    point[variable] = meaning.value(other, {})
        waiting += [h for h in hypotheses if variable in h.free and h not in waiting]
    return False


def _rule_for(variable, hypothesis):
    """The index and the formula, if the hypothesis is `a(k) = formula for large k`."""
    if hypothesis.op != "eventually" or variable.data[1] != "sequence":
        return None
    index, body = hypothesis.args[0].args
    if body.op != "=" or body.args[0].args != (variable, index) or variable in body.args[1].free:
        return None
    return index, body.args[1]


def _sequence_by(rule, meaning):
    index, formula = rule
    return lambda k: meaning.value(formula, {index: [[Fraction(k)]]})


def _random_value(rng, variable, dims):
    sort = variable.data[1]
    if sort == "integer":
        return [[Fraction(rng.randint(-2, rng.choice((2, 6, 15))))]]
    rows, columns = (size(axis, dims) for axis in variable.shape)
    if sort in ("random", "process"):
        kind = rng.choice(("any", "any", "any", "square", "square", "zero"))

        def draw():
            value = on.scaled(Fraction(kind != "zero"), random_matrix(rng, rows, columns))
            is_square = kind == "square" and rows == columns
            return on.times(on.transposed(value), value) if is_square else value

        space = dims[SPACE]
        return (
            random_variable(rng, space, draw) if sort == "random" else random_process(space, draw)
        )
    if sort == "sequence":
        cells = [[_random_sequence(rng) for _ in range(columns)] for _ in range(rows)]
        return lambda k: [[cell(k) for cell in row] for row in cells]
    if sort == "function" and rows == 1 and rng.random() < 0.9:
        return _random_function(rng, random_matrix(rng, columns, 1), rng.choice((0, 1)))
    if sort == "set" or (sort == "function" and rows == columns and rng.random() < 0.3):
        sides = [sorted([random_scalar(rng), random_scalar(rng)]) for _ in range(rows)]
        return lambda x: [[_clipped(v, *side)] for (v,), side in zip(x, sides, strict=True)]
    if sort == "function":
        a, b = random_matrix(rng, rows, columns), random_matrix(rng, rows, 1)
        return lambda x: on.plus(on.times(a, x), b)
    value = random_matrix(rng, rows, columns)
    if sort == "symmetric" and value != on.transposed(value):
        return on.times(on.transposed(value), value)
    return value


def _random_sequence(rng):
    c, table = random_scalar(rng), [random_scalar(rng) for _ in range(7)]
    return rng.choice(
        [
            lambda k: c,
            lambda k: c * k,
            lambda k: c / (1 + k * k),
            lambda k: table[k % 7],
            lambda k: abs(table[k % 7]) + abs(c),
        ]
    )


def _random_function(rng, centre, tilt):
    count = len(centre)
    a, kink = random_matrix(rng, count, count), rng.choice((0, 0, 0, 1, Fraction(1, 3)))
    a = rng.choice([on.times(on.transposed(a), a), on.plus(a, on.transposed(a))])
    a = on.scaled(Fraction(rng.choice((0, 1, 1, 4)), 4), a)
    if kink:
        a = [[x * (i == j) for j, x in enumerate(row)] for i, row in enumerate(a)]
    slope = on.scaled(Fraction(tilt), random_matrix(rng, count, 1))
    return of.Elastic(a, slope, Fraction(kink), centre)


def _clipped(x, low, high):
    return low if on.less(x, low) else high if on.less(high, x) else x
