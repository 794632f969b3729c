"""Mangled papers: `read` gives a status for each link, or a message.

Each goes as far as the claims that the provers would be given, and the kernel must read those.
"""

import re
import tempfile
from functools import cache
from pathlib import Path

from soundness.fuzz_mutations import damaged_bytes
from soundness.streams import Stream, guarded

from proofcheck.errors import BadInput
from proofcheck.kernel.language.statement import Statement
from proofcheck.reading.context.walk import links_of
from proofcheck.reading.tex.document import read_document
from proofcheck.running.answers import Answer, Question
from proofcheck.running.judging import Judge

_MACROS = r"""\newcommand{\R}{\mathbb{R}}\newcommand{\E}{\mathbb{E}}\def\vx{\mathbf{x}}
\newcommand{\norm}[2][2]{\left\| #2 \right\|_{#1}}\DeclareMathOperator{\tr}{tr}
\DeclarePairedDelimiter{\abs}{\lvert}{\rvert}\newtheorem{lemma}{Lemma}
"""
_PASSAGES = [
    r"Let $a, b > 0$. Then \[ \frac{a + b}{2} \ge \sqrt{ab} > 0. \]",
    r"Let $f : \R^d \to \R$ be $L$-smooth and convex, and"
    r" $\vx_{k+1} = \vx_k - \eta \nabla f(\vx_k)$."
    r" \begin{align} f(\vx_{k+1}) &\le f(\vx_k) + \langle \nabla f(\vx_k), \vx_{k+1} - \vx_k"
    r" \rangle \\ &\overset{(a)}{=} f(\vx_k) - \eta \norm{\nabla f(\vx_k)}^2 \end{align}",
    r"\begin{lemma} If $A \in \R^{n \times n}$ is symmetric and $A \succeq 0$, then"
    r" \begin{equation}\label{e} \tr(A^\top A) \le (\tr A)^2 \end{equation} \end{lemma}",
    r"For all $t \ge 1$, $$ \sum_{i=1}^{t} \gamma^{t-i} \abs{g_i} \le \max_{1 \le i \le t} |g_i|"
    r" \cdot \frac{1}{1-\gamma}, \quad \text{where } 0 < \gamma < 1. $$",
    r"Assume that $\E[\xi_t \mid \mathcal{F}_{t-1}] = 0$. By \eqref{e}, \begin{gather*}"
    r" \E\left[(y + \xi_t)^2\right] = y^2 + \E \xi_t^2 \\ \Pr(|\xi_t| > 1) \le \sigma^2"
    r" \end{gather*}",
    r"Define $P := (H^T R^{-1} H + I)^{-1}$. \begin{eqnarray} \begin{pmatrix} P & 0 \\ 0 & I"
    r" \end{pmatrix}^{-1} & = & \begin{bmatrix} P^{-1} & 0 \\ 0 & I \end{bmatrix} \end{eqnarray}",
    "% proofcheck: assume x > 0\n"
    r"\[ \int_0^x e^{-s} \, ds = 1 - \exp(-x) \le \underbrace{\log(1 + x)}_{=: u} \]",
    r"\iftrue \[ h(x) = \begin{cases} x^2/2 & \text{if } x \le 1 \\ x & \text{otherwise}"
    r" \end{cases} \] \else no \fi Hence \[ \lim_{n \to \infty} \binom{n}{2} / n^2 = \tfrac12 \]",
]
_PIECES = [
    *"{}[]()$&^_#%~|'=<,.!\\\n\0", "$$", r"\\", r"\[", r"\]", r"\left", r"\right", r"\frac",
    r"\end", r"\infty", r"\dots",
    r"\begin", r"\def", r"\let", r"\newcommand", r"\input{paper}", r"\input{absent}", r"\csname",
    r"\def\R{\R\R}", r"\def\E#1{\E{#1#1}}", r"\ifx", r"\verb", r"\text", r"\sqrt[",
    "^{9^{9^9}}", "1" * 5000, "{" * 60, "(" * 60, "^{-1}", "_{}", "^T", "\n\n", "≤", "α", "²", "٣",
]  # fmt: skip
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|\s+|[a-z]{3,}|.", re.DOTALL)
_TOKENS = [token for text in _PASSAGES for token in _TOKEN.findall(text) if token.strip()]


def paper_mutant(rng):
    head, body = map(_TOKEN.findall, (_MACROS, "\n".join(rng.choices(_PASSAGES, k=2))))
    for _ in range(rng.choice((1, 2, 3, 6))):
        tokens = head if rng.random() < 0.1 else body
        start, other = rng.randrange(len(tokens)), rng.randrange(len(tokens))
        copied = tokens[other : other + rng.choice((1, 3, 9))]
        new = rng.choice([[], copied, [rng.choice(_TOKENS), " "], [rng.choice(_PIECES), " "]])
        tokens[start : start + rng.choice((0, 1, 1, 4))] = new
    content = "".join([*head, r"\begin{document}", "\n", *body, r"\end{document}"]).encode()
    return damaged_bytes(rng, content) if rng.random() < 0.1 else content


def _settle_without_provers(links):
    verdicts = {}
    judge = Judge(links, verdicts)
    for link in links:
        steps, answer = judge.verdict(link), None
        try:
            while True:
                if isinstance(awaited := steps.send(answer), Question):
                    Statement(awaited.lines)
                answer = Answer("open") if isinstance(awaited, Question) else None
        except StopIteration as end:
            verdicts[link] = end.value
    return verdicts.values()


def outcome_of(content):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "paper.tex").write_bytes(content)
        try:
            links = links_of(read_document(path))
        except BadInput:
            return "refused"
    has_claim = any(verdict.attempt for verdict in _settle_without_provers(links))
    return "read, with a claim" if has_claim else "read, with no claim"


def trials(rng, is_new):
    content = paper_mutant(rng)
    return [(guarded(outcome_of, content), content)] if is_new(content) else []


@cache
def streams():
    return {"mangled": Stream(1, trials)}
