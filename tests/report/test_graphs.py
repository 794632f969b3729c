import random
from itertools import combinations
from pathlib import Path

from proofcheck.claims.reader import read_text
from proofcheck.ledger.rows import Ledger, Row
from proofcheck.ledger.standing import GAP, audit
from proofcheck.report.html import graphs
from proofcheck.report.html.layout import HEIGHT
from proofcheck.results import Result

CLAIMS = read_text("real x\nclaim false: x = 1\nclaim true: x = x")
RESULTS = [Result(CLAIMS[0], "refuted"), Result(CLAIMS[1], "proved")]


def drawn(rows, uses=()):
    audited = audit(Ledger(Path(), "", rows), RESULTS)
    standings = [s._replace(uses=dict(uses).get(s.label, ())) for s in audited.standings]
    return graphs.of_rows(audited._replace(standings=standings), {label: label for label in rows})


def true(**keys):
    return Row(claims=("true",), **keys)


def edges(graph):
    return set(graphs._edges(graph.root, graph.nodes))


def test_an_implied_edge_is_left_out_unless_only_it_passes_on_a_fault():
    rows = {
        "Theorem": true(needs=("(1)", "(2)", "(3)")),
        "(1)": true(needs=("(2)",), needs_repaired=("(3)",)),
        "(2)": true(),
        "(3)": Row(claims=("false",), repairs=("true",)),
        "(4)": true(),
    }
    (graph,) = drawn(rows)
    assert edges(graph) == {
        ("Theorem", "(1)", "whole"), ("Theorem", "(3)", "fault"),
        ("(1)", "(2)", "whole"), ("(1)", "(3)", "part"),
    }  # fmt: skip
    assert (graph.nodes["Theorem"].status, graph.counts) == (GAP, {"refuted": 1, "proved": 2})


def test_rows_that_use_each_others_claims_are_drawn_and_no_fault_is_implied():
    rows = {"A": true(), "B": true(), "(1)": Row(claims=("false", "true"))}
    first, _ = drawn(rows, {"A": ("A", "B"), "B": ("A", "(1)")})
    assert edges(first) == {("A", "B", "whole"), ("B", "(1)", "part")}


def test_in_a_large_graph_no_boxes_overlap_and_each_is_above_what_it_needs():
    chance = random.Random(1)
    labels = ["Theorem 1", *(f"({n}{'a' * chance.randrange(9)})" for n in range(169))]
    rows = {
        label: true(needs=(*labels[3 * i + 1 : 3 * i + 4], *chance.sample(labels[i + 1 :], i < 60)))
        for i, label in enumerate(labels)
    }
    (graph,) = drawn(rows)
    corners = graph.layout.corners
    assert len(corners) == 170 and graph.layout.width < 1100
    for (a, (x, y)), (b, (u, v)) in combinations(corners.items(), 2):
        assert y != v or x + graph.nodes[a].width < u or u + graph.nodes[b].width < x
    for label, row in rows.items():
        assert 0 <= corners[label][0] <= graph.layout.width - graph.nodes[label].width
        assert all(corners[label][1] + HEIGHT < corners[lower][1] for lower in row.needs)


def test_a_very_long_chain_is_cut_and_still_counted():
    rows = {f"({n})": true(needs=(f"({n + 1})",) * (n < 999)) for n in range(1000)}
    (graph,) = drawn({"Theorem": true(needs=("(0)",)), **rows})
    assert (graph.is_cut, len(graph.nodes), graph.counts) == (True, 200, {"proved": 1000})


def test_without_a_ledger_an_undecided_claim_rests_on_what_its_hints_name():
    claims = read_text(
        "real x\nclaim low: x^2 >= x\nclaim top:\n    use low\n    show x^2 + 1 >= x"
    )
    (graph,) = graphs.of_claims([Result(claims[0], "tested"), Result(claims[1], "open")])
    assert [(n.label, n.status) for n in graph.nodes.values()] == [
        ("top", "open"),
        ("low", "tested"),
    ]
