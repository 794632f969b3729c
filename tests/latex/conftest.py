import re
import shutil
import subprocess

import pytest

from proofcheck.report.latex import write_derivations


@pytest.fixture
def pdflatex(tmp_path):
    """Compiles results at the narrowest documented width, and returns the number of pages."""
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex")

    def compiled(results, ending="", is_full=False):
        write_derivations(results, tmp_path, is_full=is_full)
        main = tmp_path / "main.tex"
        text = main.read_text(encoding="utf-8").replace("textwidth=16cm", "textwidth=5.5in")
        text = text.replace(r"\end{document}", ending + r"\end{document}")
        main.write_text(text, encoding="utf-8")
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "main.tex"]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
        log = run.stdout.decode(errors="replace")
        assert run.returncode == 0, log[-800:]
        assert not re.findall("Overfull.*", log)
        return int(re.findall(r"\((\d+) page", log)[-1])

    return compiled
