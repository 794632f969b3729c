"""Links that a careless reading would get wrong, and the kinds of step that must be decided."""

import pytest

from proofcheck.reading.context.walk import links_of
from proofcheck.reading.tex.document import read_document
from proofcheck.running import links
from proofcheck.running.runner import Options

MACROS = (
    r"\def\E{\mathbb{E}}\def\R{\mathbb{R}}\def\n#1{\|#1\|}\def\ip#1#2{\langle #1,#2\rangle}"
    r"\def\g{\nabla f}\DeclareMathOperator{\prox}{prox}"
)
TANGENT = r"f(y) \ge f(x) + \ip{\g(x)}{y-x}"
SLOPES = r"\n{\g(x)-\g(y)} \le L\n{x-y}"
SGD = r"Let $x_{t+1} = x_t - \eta g_t$, where $\E_t[g_t] = \g(x_t)$."
AVERAGE = r"Let $f(x) = \frac1n\sum_{i=1}^n f_i(x)$."
TRACKING = r"Let $y_0 = \g(x_0)$, $y_{t+1} = y_t + \g(x_{t+1}) - \g(x_t)$, $x_{t+1} = x_t - y_t$."


@pytest.fixture
def status(tmp_path, monkeypatch):
    """Of one link after some text. The search runs in this process."""

    def in_this_process(work, tasks, jobs, limit, released):
        while tasks:
            yield from ((index, work(*task)) for index, task in tasks.items())
            tasks = released()

    def of(text, link):
        (path := tmp_path / "main.tex").write_text(rf"{MACROS} {text} We have \[ {link}. \]")
        return links.settle(links_of(read_document(path)), Options(None))[-1].status

    monkeypatch.setattr(links, "in_workers", in_this_process)
    return of


@pytest.mark.parametrize(
    ("text", "link"),
    [
        (r"Let $f$ be star-convex.", TANGENT),
        (r"A function $f$ is convex if it lies above its tangents.", TANGENT),
        (r"Let $f:\Omega\to\R$ be convex, and let $z$ be a minimizer of $f$.", r"\n{\g(z)} \le 0"),
        ("", r"\arg\min_x h(x) + \n{x-y}^2 - y = 0"),
        (r"Thus \[x_{k+1} = 2\tilde x.\]", r"\n{x_{k+1} - x_k} \le 0"),
        ("", r"f(y) - \min_{x\in C} f(x) \ge 0"),
        (r"\begin{proof}Let $z_t = x + ty$ and $0 \le t \le 1$.", r"t\n{z_t - x} = \n{z_t - x}"),
        (r"Suppose $\nabla^2f(x)\preceq LI$ for all $x$.", SLOPES),
        (r"Let $f$ be $\rho$-convex.", TANGENT),
        ("", r"\underline\eta - \eta = 0"),
        ("", r"\arg\min_x f(x) + c + \n y^2 \ge \arg\min_x f(x) + c"),
        (r"Let $f$ be convex-concave.", TANGENT),
        (r"Let $f$ be $L$-smooth relative to $h$.", SLOPES),
        (r"Let $f(x,z)$ be convex in $z$.", r"f(y,z) \ge f(x,z) + \ip{\g(x,z)}{y-x}"),
        (r"We do not assume that $f$ is convex.", TANGENT),
        (r"Prior work assumes that $f$ is convex.", TANGENT),
        (r"Let $f(x) = \frac1n\sum_{i=1}^n f_i(2x)$, where each $f_i$ is $L$-smooth.", SLOPES),
        (r"Let $\n{\cdot}$ be an arbitrary norm.", r"\n{x+y}^2 = \n x^2 + 2\ip xy + \n y^2"),
        (r"Let $F:\R^d\to\R^d$ and let $F(z) = 0$.", r"\n{F(y)} \le 0"),
        (r"Let $T$ be a map and let $T(z) = z$.", r"\n{T(x)-z} = \n{x-z}"),
        (r"Let $x$ be such that $g(x) = c x$.", r"\n{g(y)} = \n{c y}"),
        (r"Let $k$ be an index with $a_k = 0$.", r"a_{k+1}^2 \le 0"),
        (r"Let $t$ be the first iteration such that $a_t \le 1$.", r"a_{t-1} \le 1"),
        (r"Let $j = \arg\max_i a_i$ and $a_j = 1$.", r"a_i \ge 1"),
        (r"Let $a_k \le 1$ for some $k$.", r"a_{k+1} \le 1"),
        (r"Let $a_k \le 1$ for even $k$.", r"a_{k+1} + a_k \le 2"),
        (r"Let $a_k \le 1$ for all $k \ge K$.", r"a_0 \le 1"),
        (r"With probability $p$ we set $w_{k+1} = x_k$.", r"\n{w_{k+1} - x_k} = 0"),
        (r"Every $H$ steps we set $y_t = x_t$.", r"\n{y_t - x_t} = 0"),
        (r"Assume $\n{g_t} \le G$ in expectation.", r"\n{g_t}^2 \le G^2"),
        (r"For any $c > 0$, $a \ge t \iff c a \ge c t$.", r"t - a \le 0"),
        (r"Let $a \le 0$ or $b \le 0$.", r"a + b \le 0"),
        (r"Setting $\beta = 0$ recovers SGD.", r"\beta \n x^2 \le 0"),
        (r"Typically $\beta = 0.9$ is used.", r"\beta \le 0.95"),
        (rf"{SGD} Let $u$ be the final iterate.", r"\E\ip{g_t - \g(x_t)}{u} = 0"),
        (r"Let each $f_i$ be $L$-smooth.", r"\n{\g_i(x) - \g_j(y)} \le L\n{x-y}"),
        ("", r"\sum_{t=1}^T (f_t(x_t) - f_t(x_{t+1})) = f_1(x_1) - f_T(x_{T+1})"),
    ],
)
def test_a_false_link_does_not_get_to_follow(status, text, link):
    assert status(text, link) in ("undecided", "does not follow")


@pytest.mark.parametrize(
    ("text", "link"),
    [
        (TRACKING, r"x_t - y_t = x_t - \g(x_t)"),
        (r"Let $v_0 = 0$ and $v_{t+1} = v_t + \n{\g(x_t)}^2$.", r"f(x_t) + v_t \ge f(x_t)"),
        (r"Let $f$ be $L$-smooth.", r"f(x_{k+1}) \le f(x_k) - \frac{1}{2L}\n{\g(x_k)}^2"),
        (r"Let $f$ be $L$-smooth. All functions in this paper are convex.", TANGENT),
        (r"Let $\E[g_i] = 0$ and $\E\n{g_i}^2 \le s$.", r"\E\n{g_1 + g_2}^2 \le 2s"),
        (r"Let $\mathbf x,\mathbf y\in\R^d$.", r"\mathbf x^2\mathbf y = \n{\mathbf x}^2\mathbf y"),
        (r"Let $x_{k+1} = x_k - h e_i$.", r"\n{x_{k+1} - x_k}^2 = h^2"),
        (r"Let $A = U\Sigma V^\top$ be the SVD of $A$.", r"A^\top A = V\Sigma^2V^\top"),
        (r"Let $x_\theta = x + \theta(y-x)$ and $x_{k+1} = x_k/2$.", r"\n{x_k} \le \n{x_0}"),
        (r"Let $h = f \circ A$.", r"h(x) - f(Ax) = 0"),
        (r"Let $\beta$ be the momentum parameter.", r"\beta^2\n m^2 \le \beta\n m^2"),
        ("", r"\sqrt T \le T"),
    ],
)
def test_a_true_link_is_not_flagged(status, text, link):
    assert status(text, link) in ("undecided", "follows")


@pytest.mark.parametrize(
    ("text", "link"),
    [
        (r"Let $x$ be a point, with $f$ convex.", TANGENT),
        (r"Suppose $f$ is convex, and its gradient is Lipschitz with constant $L$.", SLOPES),
        (r"Let $f$ be convex with an $L$-Lipschitz continuous gradient.", SLOPES),
        (r"Suppose $0\preceq\nabla^2f(x)\preceq LI$ for all $x$.", SLOPES),
        (r"Let $f\in\mathcal S_{\mu,L}^{1,1}(\R^n)$.", SLOPES),
        (r"Assume $f$ is smooth and attains its minimum at $z$.", r"f(y) - f(z) \ge 0"),
        (r"Suppose that $f$ is $L$ smooth.", SLOPES),
        ("", r"\log T\n x^2 = \n x^2\log T"),
        (r"Let $f$ be $L$-smooth and $L > 0$.", r"\n{\g(x)}^2 \le 2L(f(x) - \inf f)"),
        ("", r"\min_y \ip g{y-x} + \frac\mu2\n{y-x}^2 + c = c - \frac1{2\mu}\n g^2"),
        (r"Let $f\in\mathcal F_L^{1,1}(\R^n)$.", r"\n{f'(x) - f'(y)} \le L\n{x-y}"),
        (r"Let $f\in C^2$ with $L$-Lipschitz gradient.", SLOPES),
        ("", r"\arg\min_x f(y) + \g(y)^\top(x-y) + \frac L2\n{y-x}^2 = y - \frac1L\g(y)"),
        (
            r"Let $h$ be convex.",
            r"\arg\min_{x\in\R^d}\{t(h(x) - \ip xg) + \frac12\n{x-y}^2\} = \prox_{th}(y + tg)",
        ),
        (r"Let $\phi := f - h$.", r"\phi(x) + h(x) = f(x)"),
        (r"Let $F:\R^d\to\R^d$ be monotone and $F(z) = 0$.", r"\ip{F(x_k)}{x_k - z} \ge 0"),
        (r"Let $W$ be doubly stochastic.", r"\mathbf 1^\top W x = \mathbf 1^\top x"),
        (r"Let $a_{k+1} \le a_k$ for all $k$.", r"a_{k+3} \le \dots \le a_{k+1}"),
        (SGD, r"\E_t[g_{t-1}] = g_{t-1}"),
        (
            rf"{AVERAGE} Let $x^{{k+1}} = x^k - \g_{{i_k}}(x^k)$, where $i_k$ is drawn uniformly.",
            r"\E_k[x^{k+1}] = x^k - \g(x^k)",
        ),
        (
            r"Let each $f_t$ be convex and $g_t = \g_t(x_t)$.",
            r"\sum_{t=1}^T (f_t(x_t) - f_t(u)) \le \sum_{t=1}^T \ip{g_t}{x_t - u}",
        ),
        (
            r"Let $f$ be $L$-smooth and bounded below by $c$, and let $L > 0$.",
            r"\n{\g(x)}^2 \le 2L(f(x) - c)",
        ),
        (
            r"Let $\E f(x_{t+1}) \le \E f(x_t) - \E\n{g_t}^2 + s$ for all $t$.",
            r"\sum_{t=0}^{T-1}\E\n{g_t}^2 \le \E f(x_0) - \E f(x_T) + Ts",
        ),
        (
            r"Let $X\in\R^{n\times d}$ and $H = X^\top X + cI$.",
            r"(w-u)^\top H(w-u) \ge c\n{w-u}^2",
        ),
    ],
)
def test_a_usual_step_follows(status, text, link):
    assert status(text, link) == "follows"


@pytest.mark.parametrize(
    ("text", "link"),
    [
        (TRACKING, r"x_{t+1} - x_t = \g(x_t)"),
        (SGD, r"\E_t\n{g_t}^2 = \n{\g(x_t)}^2"),
        (r"Let $\phi := f - h$.", r"\phi(x) - h(x) = f(x)"),
        (r"Let $x_i^{t+1} = x_i^t - g_i^t$.", r"\n{x_i^{t+1} - x_i^t}^2 = 2\n{g_i^t}^2"),
        (r"Let $f$ be $L$-smooth.", r"f(y) \le f(x) + \ip{\g(x)}{y-x} + \frac L3\n{y-x}^2"),
        (r"Let $X\in\R^{n\times d}$ and $w\in\R^d$.", r"\n{Xw}^2 = w^\top X^\top X^\top w"),
        (r"Let $c_k = 2/(k+2)$.", r"1/c_{k+1} = k + 3"),
        (r"By nonexpansiveness, the next line holds.", r"\n{x-y}^2 = \n x^2 + 2\ip xy + \n y^2"),
        (r"Let $u, v\in\R^d$.", r"\n{u \odot v}^2 = \n u^2\n v^2"),
    ],
)
def test_a_slip_is_flagged(status, text, link):
    assert status(text, link) == "does not follow"
