import json
import os
import shutil
import subprocess
from base64 import b64decode
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from selenium import webdriver

from proofcheck.cli import commands
from proofcheck.ledger.rows import Ledger, Row
from proofcheck.ledger.standing import GAP, audit
from proofcheck.report.html import packing, write_page
from proofcheck.running.store import Store

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
DRIVER = shutil.which("chromedriver")
FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update", "--disable-extensions",
    # These only spare work: a second renderer, and the browser's own pages.
    "--disable-software-rasterizer",
    "--disable-features=BackForwardCache,PreloadTopChromeWebUI,RenderDocument,"
    "SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
]  # fmt: skip
VISITS = count()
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
    address += f"?{next(VISITS)}"  # a reload would keep the last test's place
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
    assert each(page, "#shown", "e.textContent") == [
        f"Showing 1 of 3 rows and 1 of {len(results)} claims."
    ]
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
    assert shown(page) == ["reversal", "root"]


def test_a_link_from_the_ledger_reaches_a_claim_that_was_filtered_out(page):
    choose(page, "refuted")
    page.execute_script("scrollTo(0, 0)")
    page.find_element("css selector", ".ledger a[href$=root]").click()
    assert each(page, ".claim:target h3", "e.textContent") == ["root"]
    assert "root" in shown(page)
    assert 0 <= each(page, ".claim:target", "e.getBoundingClientRect().top")[0] < 370


def test_every_link_leads_somewhere(page, results):
    assert all(
        each(page, "a[href^='#']", "!!document.getElementById(e.getAttribute('href').slice(1))")
    )
    linked = []
    for link in each(page, "a.certificate", "e.href"):
        with open(url2pathname(urlsplit(link).path), encoding="utf-8") as file:
            linked.append(json.load(file))
    assert linked == [result.certificate for result in results if result.certificate]


def test_metacharacters_stay_text(page, words):
    markup, stem = words
    assert each(page, ".ledger h2", "e.textContent") == [f"Ledger: {markup}"]
    assert each(page, ".row h3", "e.textContent") == ["Lemma 1", "(2)", stem]
    assert each(page, ".row .says .badge", "e.textContent") == ["refuted", "definition", GAP]
    assert each(page, ".errata li", "e.textContent.includes(" + json.dumps(markup) + ")") == [True]
    assert each(page, ".node title", "e.textContent")[0] == f"{stem}: {GAP}. "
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


def test_unproved_claims_never_look_proved(page):
    for scheme in ("dark", "light"):
        require_unproved_looks(page, scheme)


def require_unproved_looks(page, scheme):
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


def settle(page):
    """Waits for the packed parts, and then for the frames in which the page finds its place."""
    page.execute_async_script(
        """const wait = (n) => (n ? requestAnimationFrame(() => wait(n - 1)) : arguments[0]());
        unpacked.then(() => wait(8));"""
    )


def click(page, selector):
    element = page.find_element("css selector", selector)
    page.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
    settle(page)
    top = page.execute_script("return arguments[0].getBoundingClientRect().top", element)
    element.click()
    settle(page)
    return pytest.approx(top, abs=2)


def height_of(page, selector):
    return each(page, selector, "e.getBoundingClientRect().top")[0]


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    """The report of tests/report/paper, as it is and as a long one is packed."""
    folder, pages = tmp_path_factory.mktemp("paper"), {}
    command = ["report", str(Path(__file__).with_name("paper")), "--jobs", "1"]
    command += ["--certificates", str(folder / "plain" / "certificates")]
    with pytest.MonkeyPatch.context() as patch:
        for name, flags in (("plain", ["--certificates", str(folder)]), ("packed", [])):
            arguments = [*command, *flags, "--out", str(folder / name)]
            assert commands.main(arguments, standalone_mode=False) == 0
            pages[name] = folder / name / "index.html"
            patch.setattr(packing, "PLAIN_CHARACTERS", 0)
    assert ["<math" in page.read_text("utf-8") for page in pages.values()] == [True, False]
    return {name: page.as_uri() for name, page in pages.items()}


class TestAsAReferee:
    @pytest.fixture
    def address(self, paper):
        return paper["plain"]

    def test_it_opens_with_the_title_the_errata_the_open_rows_and_the_graph(self, page):
        assert each(page, "h1", "e.textContent") == ["A small paper"]
        headings = ["Errata", "Open rows", "What each theorem rests on", "Ledger", "Claims"]
        assert each(page, "h2", "e.textContent") == headings
        assert each(page, ".errata b", "e.textContent") == ["The step size must be at most 1"]
        assert "Not checked: its second bound" in each(page, ".open-rows", "e.innerText")[0]
        boxes = ["! Theorem 1", "✗ (1)", "✓ Theorem 10", "✓ Lemma 2"]
        assert sorted(each(page, ".graph[open] text", "e.textContent")) == sorted(boxes)
        assert len(set(each(page, ".graph[open] rect", "getComputedStyle(e).fill"))) == 3
        page.switch_to.active_element.send_keys("\t")
        assert page.switch_to.active_element.text == "Skip to the content"
        page.switch_to.active_element.send_keys("\n")
        assert page.switch_to.active_element.tag_name == "main"
        lines = each(page, "a:not(.node)", "getComputedStyle(e).textDecorationLine")
        assert set(lines) == {"underline"}
        page.execute_script(UNFOLD)
        assert set(each(page, "html, .claim, .row", "e.scrollWidth - e.clientWidth")) == {0}

    def test_search(self, page):
        wanted = {
            "Theorem 1": ["Theorem 1", "main"],
            "thm. 10": ["Theorem 10", "tangent"],
            "Lemma 10": ["square"],
            "eq. (1)": ["(1)", "step_printed", "step_mended"],
            "Theorem 3": [],
            "η": ["step_printed", "step_mended"],
            r"\beta": ["momentum"],
            "phi": ["Lemma 2"],
            "second bound": ["Theorem 11"],
            "step_m": ["(1)", "step_mended"],
            "[*(": [],
        }
        script = """search.value = arguments[0];
            search.dispatchEvent(new Event("input", { bubbles: true }));
            return all("article:not([hidden]) h3").map((e) => e.textContent)"""
        assert {query: page.execute_script(script, query) for query in wanted} == wanted

    def test_links_lead_from_a_fault_to_its_repair_its_row_and_what_needs_it(self, page):
        for link, name in (
            (".errata a[href$=step_printed]", "step_printed"),
            (":target .repairs a", "step_mended"),
            (":target .roles .label", "(1)"),
            (".graph[open] .node", "Theorem 1"),
        ):
            click(page, link)
            assert each(page, ":target h3", "e.textContent") == [name]
            assert 0 < height_of(page, ":target") < 120
        needs = "Needs: (1) refuted Lemma 2 proved"
        assert needs in each(page, ":target .rows", "e.textContent")
        assert each(page, "[id='paper/step_printed'] .label", "e.textContent") == ["(1)"]


class TestPlainAndPacked:
    @pytest.fixture
    def address(self, paper, request):
        return paper[request.param]

    @pytest.mark.parametrize("address", ["plain", "packed"], indirect=True)
    def test_back_reload_and_the_filter_keep_the_place(self, page):
        main = "[id='paper/main']"
        link = f"{main} .derivation a[href$=tangent]"
        click(page, f"{main} .derivation summary")
        height = click(page, link)
        assert each(page, ":target h3", "e.textContent") == ["tangent"]
        for move in (page.back, page.refresh):
            move()
            settle(page)
            assert height_of(page, link) == height
        for verdict in ("proved", "refuted", ""):
            page.execute_script(f"filters.querySelector(`[value='{verdict}']`).click()")
            settle(page)
            assert verdict == "refuted" or height_of(page, link) == height

        choose(page, "refuted")
        height = click(page, ".repairs a")
        assert "step_mended" in shown(page)
        page.back()
        settle(page)
        assert shown(page) == ["step_printed"] and height_of(page, ".repairs a") == height

    @pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not on PATH")
    @pytest.mark.parametrize("address", ["packed"], indirect=True)
    def test_print_opens_every_fold_and_shuts_it_again(self, page):
        settle(page)
        before = each(page, "details", "e.open")
        pdf = b64decode(page.print_page())
        text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True).stdout
        assert text.count(b"Proof.") == 6
        assert b"show x^2 + 1 > 0" in text and b"for the reader to judge" in b" ".join(text.split())
        assert b"Skip to" not in text
        assert each(page, "details", "e.open") == before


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
