"""The grammar: text to trees, with the place of each node and of each error."""

from fractions import Fraction

import pytest

from proofcheck.kernel import limits
from proofcheck.kernel.errors import InputError
from proofcheck.kernel.language.syntax import Parser, Token


def parsed(text):
    parser = Parser(text)
    node = parser.formula()
    parser.finish()
    return node


def outline(node):
    if node.op in ("name", "number"):
        return str(node.data)
    head = node.op
    if node.op == "chain":
        head = "".join(sign.text for sign in node.data)
    elif node.op == "forall":
        head = " ".join(["forall", *reversed(node.data)])
    elif node.op in ("call", "blocks", "eigall"):
        head += f" {node.data}"
    return f"{head}({', '.join(map(outline, node.args))})"


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("a + b - c", "add(a, b, neg(c))"),
        ("a - b*c", "add(a, neg(mul(b, c)))"),
        ("a/b/c*d", "mul(div(div(a, b), c), d)"),
        ("-a*b", "mul(neg(a), b)"),
        ("+a - -b", "add(a, neg(neg(b)))"),
        ("-a^b^c", "neg(pow(a, pow(b, c)))"),
        ("a^-b*c", "mul(pow(a, neg(b)), c)"),
        ("a''^2", "pow(transpose(transpose(a)), 2)"),
        ("(a^2)'", "transpose(pow(a, 2))"),
        ("a'^(b')*c'", "mul(pow(transpose(a), transpose(b)), transpose(c))"),
        ("(a + b)*c", "mul(add(a, b), c)"),
        ("f(a, b < c)", "call f(a, <(b, c))"),
        ("[a, b, c; d, e, f]", "blocks 3(a, b, c, d, e, f)"),
        ("[a]", "blocks 1(a)"),
        ("  γ_1 +@12  ", "add(γ_1, @12)"),
        ("a < b <= c != d", "<<=!=(a, b, c, d)"),
        ("a = b and c > d and e >= f", "and(=(a, b), >(c, d), >=(e, f))"),
        ("and + for and in", "and(add(and, for), in)"),
        ("p and q for k > 1 and r", "for(and(p, q), and(>(k, 1), r))"),
        ("p for i > 1 for j > 2", "for(for(p, >(i, 1)), >(j, 2))"),
        ("p for real > 1", "for(p, >(real, 1))"),
        ("p for z in eig(M)", "eigall z(p, call eig(M))"),
        ("p for integer k", "forall integer k(p, and(), 1, 1)"),
        ("p for real x where q and r", "forall real x(p, and(q, r), 1, 1)"),
        ("p for vector v : n where q", "forall vector v(p, q, n, 1)"),
        ("p for matrix M : n x 2", "forall matrix M(p, and(), n, 2)"),
        ("p for matrix M : [n, 1] * k", "forall matrix M(p, and(), blocks 2(n, 1), k)"),
    ],
)
def test_trees(text, tree):
    assert outline(parsed(text)) == tree


@pytest.mark.parametrize(
    ("text", "value"),
    [("0.7", "7/10"), (".5", "1/2"), ("2.", 2), ("1e-8", "1/100000000"), ("1.5E+2", 150)],
)
def test_numbers_are_exact(text, value):
    assert parsed(text).data == Fraction(value)


@pytest.mark.parametrize(("text", "is_bare"), [("A^T", True), ("A^(T)", False), ("A^t", False)])
def test_a_bare_t_as_exponent_is_marked(text, is_bare):
    assert parsed(text).data is is_bare


def places(node):
    return [node.position, *(place for arg in node.args for place in places(arg))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" a*2 - b/c", [5, 2, 1, 3, 5, 8, 7, 9]),
        (" -a'^f(b)", [1, 4, 3, 2, 5, 7]),
        (" [a] < b < c and d", [5, 5, 1, 2, 7, 11, 17]),
        ("p for q", [2, 0, 6]),
        ("p for z in M", [2, 0, 11]),
        ("p for real x", [2, 0, 2, 2, 2]),
        ("p for vector v : n", [2, 0, 2, 17, 15]),
    ],
)
def test_each_node_stands_at_its_sign(text, expected):
    assert places(parsed(text)) == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a ▸$ b", "'\\$' is not part of the language"),
        ("a + ▸\n", "not part of the language"),
        ("a + ▸x²", "not part of the language"),
        ("a + ▸@", "not part of the language"),
        ("2▸x", r"write `\*` before `x`"),
        ("x ▸2", r"write `\*` before `2`"),
        ("2▸(x)", r"write `\*` before `\(`"),
        ("2▸[x]", r"write `\*` before `\[`"),
        ("A^-1▸'", "ambiguous"),
        ("a +  ▸", "expected an expression, found the end of the line"),
        ("a + ▸)", r"expected an expression, found `\)`"),
        ("a▸)", r"expected the end of the line, found `\)`"),
        ("(a▸]", r"expected `\)`, found `\]`"),
        ("f(a▸; b)", r"expected `\)`"),
        ("[a▸)", r"expected `\]`"),
        ("▸[a, b; c]", "different numbers of blocks"),
        ("▸[a; b, c]", "different numbers of blocks"),
        ("p for ▸1 in M", "expected a name"),
        ("p for vector v ▸n", "expected `:`"),
        ("p for matrix M : n ▸y k", "expected `x`"),
        ("p for▸", "expected an expression"),
    ],
)
def test_an_error_stands_at_the_mark(line, message):
    with pytest.raises(InputError, match=message) as caught:
        parsed(line.replace("▸", ""))
    assert caught.value.position == line.index("▸")


def test_the_parser_names_each_choice_and_stays_at_the_end():
    parser = Parser("x ")
    with pytest.raises(InputError, match=r"^expected `a` or `b`, found `x`$"):
        parser.expect("a", "b")
    assert parser.name() == Token("name", "x", 0)
    assert parser.peek() == parser.peek(3) == Token("end", "", 2)


@pytest.mark.parametrize(
    ("limit", "within", "beyond", "position"),
    [
        ("LITERAL_DIGITS", "123", "1 + 1234", 4),
        ("LITERAL_EXPONENT", "1e3 + 1e-3", "1 + 1e4", 4),
        ("LITERAL_EXPONENT", "1E3", "1E-4", 0),
        ("BRACKET_DEPTH", "(((a))) + (((a)))", "((((a))))", 4),
        ("BRACKET_DEPTH", "---a", "(a) + ----a", 10),
        ("BRACKET_DEPTH", "a^a^a^a", "a^a^a^a^a", 8),
        ("BRACKET_DEPTH", "f([f(a)])", "f([f([a])])", 6),
    ],
)
def test_limits(limit, within, beyond, position, monkeypatch):
    monkeypatch.setattr(limits, limit, 3)
    parsed(within)
    with pytest.raises(InputError, match=r"(more than|at most) 3") as caught:
        parsed(beyond)
    assert caught.value.position == position


def test_a_line_that_was_read_before_costs_the_same_and_follows_the_declarations():
    def read(declared):
        paid = []
        token = limits.payer.set(paid.append)
        node = Parser("not (x) < 1e300 + 7", declared).formula()
        limits.payer.reset(token)
        return node.op, sum(paid)

    assert read(()) == read(())
    assert [read(declared)[0] for declared in ((), ["not"], ())] == ["not", "chain", "not"]
