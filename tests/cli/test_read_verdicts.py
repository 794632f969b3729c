"""Which status `read` gives a link, and what a second run searches for."""

import json
from pathlib import Path

import pytest

from proofcheck.running import links


@pytest.fixture
def read(command, folder):
    def run(body):
        Path("paper.tex").write_text(f"\\begin{{document}}\n{body}\n\\end{{document}}\n")
        found = json.loads(command("read", "paper.tex", "--jobs", "1", "--json")[1])["links"]
        return [link for link in found if link["status"] != "definition"]

    return run


def statuses(found):
    return [link["status"] for link in found]


def test_a_slip_about_iterates_is_refuted_by_a_whole_run(read):
    (link,) = read(
        r"""Let $f : \mathbb{R}^d \to \mathbb{R}$ be $L$-smooth, let $\alpha > 0$, and define
        \begin{align} m_{t+1} &= m_t / 2 + \nabla f(w_t), \\
        w_{t+1} &= w_t - \alpha m_{t+1}. \end{align}
        Then \[ w_t - w_{t+1} = \alpha m_t + \alpha \nabla f(w_t). \]"""
    )
    assert link["status"] == "does not follow"
    assert link["claim"].count("for integer") == 2


def test_a_statement_that_is_not_read_holds_a_flag_back(read):
    step = r"Then \[ (a + b)^2 = a^2 + b^2. \]"
    assert statuses(read(rf"Let $a$ and $b$ be real numbers. {step}")) == ["does not follow"]
    (link,) = read(rf"Let $a$ and $b$ be real numbers with $a \bowtie b$. {step}")
    assert link["status"] == "undecided" and "not read" in link["reason"]


def test_an_unstated_sign_gives_no_verdict_and_is_named(read):
    (link,) = read(r"Let $a \le b$. Then \[ \eta a \le \eta b. \]")
    assert link["status"] == "undecided"
    assert link["reason"].startswith("it would follow from eta > 0")


def test_nothing_follows_from_contradictory_hypotheses(read):
    (link,) = read(r"Let $a > 2$ and $a^2 < 1$. Then \[ a^3 \le a. \]")
    assert link["status"] == "undecided" and "contradict" in link["reason"]


def test_nothing_follows_from_a_later_hypothesis(read):
    found = read(r"Let $x$ be real. Then \[ x \le x^3. \] Now let $x > 2$. Then \[ x \le x^2. \]")
    assert statuses(found)[0] != "follows" and statuses(found)[1] == "follows"


def test_a_second_run_searches_only_for_what_changed(read, monkeypatch):
    asked, add = [], links.Answers.add

    def recorded(self, question, *answer):
        asked.append(question.lines[-1])
        add(self, question, *answer)

    monkeypatch.setattr(links.Answers, "add", recorded)
    paper = r"We have \[ (x + y)^2 = x^2 + 2 x y + y^2 \] and \[ (u - v)(u + v) = u^2 + v^2. \]"
    first = read(paper)
    assert statuses(first) == ["follows", "does not follow"] and asked
    asked.clear()
    assert read(paper) == first and not asked
    assert statuses(read("\n" + paper.replace("u^2 + v^2", "u^2 - v^2"))) == ["follows"] * 2
    assert asked == ["show (u - v)*(u + v) = u^2 - v^2"]
