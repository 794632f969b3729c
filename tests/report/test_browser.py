import json
import os
import shutil
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from selenium import webdriver

from proofcheck.cli import commands
from proofcheck.ledger.rows import Ledger, Row
from proofcheck.ledger.standing import audit
from proofcheck.report.html import write_page
from proofcheck.running.store import Store

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
DRIVER = shutil.which("chromedriver")
FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update",
]  # fmt: skip
# Claims far from the screen are not laid out, and would hide their faults.
UNFOLD = """
    document.querySelectorAll("details").forEach((fold) => (fold.open = true));
    document.querySelectorAll(".claim").forEach((c) => (c.style.contentVisibility = "visible"));
"""

pytestmark = pytest.mark.skipif(
    not (CHROMIUM and DRIVER), reason="chromium and chromedriver are not both on PATH"
)


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in FLAGS + ["--no-sandbox"] * is_root:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as driver:
        phone = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": False}
        driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
        driver.get("about:blank")
        yield driver


@pytest.fixture(scope="module")
def address(results, words, tmp_path_factory):
    out = tmp_path_factory.mktemp("report")
    rows = {
        "Lemma 1": Row(says=words[0], claims=("root", "slip"), repairs=("reversal",)),
        "(2)": Row(definition=True),
        words[1]: Row(cited=words[0], needs=("Lemma 1", "(2)")),
    }
    page = write_page(results, out, [audit(Ledger(out, words[0], rows), results[:-1])])
    for result in results:
        if result.certificate:
            Store(out / "certificates", True).write(result.claim, result.certificate)
    return page.as_uri()


@pytest.fixture
def page(browser, address):
    """No test may cause a message in the console, or a request but that for the page."""
    browser.get_log("performance")
    browser.get(address)
    yield browser
    events = [json.loads(line["message"])["message"] for line in browser.get_log("performance")]
    sent = [e["params"] for e in events if e["method"] == "Network.requestWillBeSent"]
    assert {request["request"]["url"] for request in sent} - {"data:,"} == {address}
    assert browser.get_log("browser") == []


def each(page, selector, expression):
    script = f"return [...document.querySelectorAll(arguments[0])].map((e) => {expression})"
    return page.execute_script(script, selector)


def shown(page):
    names = each(page, ".claim h3", "e.closest('.claim').checkVisibility() && e.textContent")
    return [name for name in names if name]


def choose(page, verdict):
    page.find_element("css selector", f"label:has([value='{verdict}'])").click()


def test_a_phone_neither_scrolls_sideways_nor_loses_part_of_a_claim(page):
    assert not any(each(page, ".derivation", "e.open"))
    page.execute_script(UNFOLD)
    assert each(page, "html", "innerWidth") == [360]
    assert set(each(page, "html, .claim", "e.scrollWidth - e.clientWidth")) == {0}
    assert set(each(page, "math", "e.namespaceURI")) == {"http://www.w3.org/1998/Math/MathML"}


def test_filters_and_search_combine(page, results):
    choose(page, "refuted")
    assert shown(page) == ["slip"]
    assert each(page, "#shown", "e.textContent") == [f"Showing 1 of {len(results)} claims."]
    assert each(page, ".contents li:not([hidden]) a", "e.textContent") == ["slip"]
    choose(page, "warned")
    assert shown(page) == ["vacuous", "reversal"]
    choose(page, "tested")
    assert shown(page) == ["hard", "estimate"]
    search = page.find_element("id", "search")
    search.send_keys("EXP(x)")
    assert shown(page) == ["hard"]
    choose(page, "proved")
    assert shown(page) == []
    search.clear()
    search.send_keys("lemma 1")
    assert shown(page) == ["reversal"]


def test_a_link_from_the_ledger_reaches_a_claim_that_was_filtered_out(page):
    choose(page, "refuted")
    page.execute_script("scrollTo(0, 0)")
    page.find_element("css selector", ".ledger summary").click()
    page.find_element("css selector", ".ledger a").click()
    assert each(page, ".claim:target h3", "e.textContent") == ["root"]
    assert "root" in shown(page)
    assert 0 <= each(page, ".claim:target", "e.getBoundingClientRect().top")[0] < 370


def test_the_ledger_shows_each_row_with_its_status(page, words):
    markup, stem = words
    assert each(page, ".ledger h2", "e.textContent") == [f"Ledger: {markup}"]
    assert each(page, ".ledger dt", "e.textContent") == ["Lemma 1", stem, "(2)"]
    gap = "rests on a refuted step: Lemma 1; not itself refuted"
    assert each(page, ".status", "e.textContent") == ["refuted", gap, "definition"]


def test_every_link_leads_somewhere(page, results):
    assert all(each(page, "a[href^='#']", "!!document.getElementById(e.hash.slice(1))"))
    linked = []
    for link in each(page, "a.certificate", "e.href"):
        with open(url2pathname(urlsplit(link).path), encoding="utf-8") as file:
            linked.append(json.load(file))
    assert linked == [result.certificate for result in results if result.certificate]


def test_metacharacters_stay_text(page, words):
    markup, stem = words
    paper = ".paper:last-of-type"
    assert each(page, f"{paper} h2", "e.textContent") == [stem]
    assert stem in page.title
    assert each(page, f"{paper} .source", "e.textContent") == [markup]
    assert each(page, f"{paper} .place", "e.textContent") == [f"{stem}.claims:5"]
    assert each(page, f"{paper} .warning", "e.textContent") == [
        f"Warning: {stem}.claims:5: {markup}"
    ]
    assert "<script>alert(1)</script>" in each(page, f"{paper} mtext", "e.textContent")
    assert each(page, "img, #in, main script, math [href]", "e.outerHTML") == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_unproved_claims_never_look_proved(page, scheme):
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    page.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
    (red,) = each(page, "body", r"getComputedStyle(e).backgroundColor.match(/\d+/)[0]")
    assert (int(red) < 128) == (scheme == "dark")
    look = "[getComputedStyle(e).borderStyle, getComputedStyle(e).backgroundColor]"
    assert each(page, ".badge.proved", look)[0][0] == "solid"
    unproved = each(page, ".badge:is(.tested, .open)", look)
    assert set(map(tuple, unproved)) == {("dashed", "rgba(0, 0, 0, 0)")}
    texts = each(page, ".claim:is(.tested, .open)", "e.textContent")
    assert len(texts) == 3
    for text in texts:
        assert ", not proved" in text and "No certificate" in text
        assert not any(word in text for word in ("Proof", "Proposition", "is proved", "Derivation"))


class TestThePageOfAPaper:
    PAPER = r"""
        \newcommand{\half}[1]{\frac{#1}{2}}
        \title{<img src=x> Halves}
        \begin{document}
        Let $a > 0$. <b id="in">Then</b>
        \begin{align} \half{a} + \half{a} + 0.25 &= a + \frac14 \\
        &\le a. \end{align}
        Define \[ c := a \text{ <script>alert(1)</script> }. \]
        Then \[ \href{javascript:f()}{a} \approx \operatorname{cost}(a). \]
        Then \[ a = { <img src=x> \]
        \end{document}"""

    @pytest.fixture(scope="class")
    @classmethod
    def address(cls, tmp_path_factory):
        out = tmp_path_factory.mktemp("read")
        (out / "a #1.tex").write_text(cls.PAPER)
        arguments = ["read", str(out / "a #1.tex"), "--out", str(out), "--jobs", "1", "--no-github"]
        assert commands.main(arguments, standalone_mode=False) == 1
        return (out / "index.html").as_uri()

    def test_a_link_is_shown_as_typeset_as_read_and_with_its_verdict(self, page):
        page.execute_script(UNFOLD)
        assert each(page, "#link-1 mfrac", "e.textContent") == ["a2", "a2", "14"]
        assert "0.25" in each(page, "#link-1 mn", "e.textContent")
        flag = ".claim.does-not-follow"
        assert "assume a > 0  # a #1.tex:5" in each(page, f"{flag} .read", "e.textContent")[0]
        assert each(page, f"{flag} dt", "e.textContent")[0] == "a #1.tex:5"
        assert "left side: " in each(page, f"{flag} .evidence", "e.innerText")[0]
        assert set(each(page, "html, .claim", "e.scrollWidth - e.clientWidth")) == {0}
        verdicts = []
        for link in each(page, "a.certificate", "e.href"):
            with open(url2pathname(urlsplit(link).path), encoding="utf-8") as file:
                verdicts.append(json.load(file)["verdict"])
        assert verdicts == ["proved", "refuted"]

    def test_the_filter_and_the_list_of_flags(self, page):
        choose(page, "follows")
        assert shown(page) == ["a #1.tex:6"]
        assert each(page, "#shown", "e.textContent")[0].endswith(" links.")
        page.execute_script("scrollTo(0, 0)")
        page.find_element("css selector", ".flags a").click()
        assert each(page, ".claim:target h3", "e.textContent") == ["a #1.tex:7"]
        assert "a #1.tex:7" in shown(page)

    def test_the_papers_text_stays_text(self, page):
        assert each(page, "h1", "e.textContent")[0].startswith("<img")
        assert '<b id="in">' in each(page, ".hypotheses dd", "e.textContent")[0]
        assert each(page, ".tex", "e.textContent")[-1] == r"Then \[ a = { <img src=x> \]"
        assert each(page, "img, #in, main script, math [href]", "e.outerHTML") == []
