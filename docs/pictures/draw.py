"""Draws the README's pictures beside this file. It needs pdflatex, pdftoppm and chromium."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageOps

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parent.parent / "examples"
THEOREMS, THEOREM = EXAMPLES / "theorems" / "gradient.claims", "tight_rate_at_every_horizon"
MOST_BYTES = 150_000


def run(folder: Path, *command: str | Path) -> None:
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL, timeout=600)


def proofcheck(folder: Path, *arguments: str | Path) -> None:
    options = ["--certificates", EXAMPLES / "certificates", "--out", ".", "--jobs", "1"]
    run(folder, sys.executable, "-m", "proofcheck", *arguments, *options)


def derivation(folder: Path) -> Image.Image:
    proofcheck(folder, "derive", THEOREMS, "--only", THEOREM)
    for _ in range(2):
        run(folder, "pdflatex", "-interaction=batchmode", "main.tex")
    run(folder, "pdftoppm", "-png", "-gray", "-r", "130", "-singlefile", "main.pdf", "page")
    page = Image.open(folder / "page.png").convert("L")
    page = page.crop((0, 0, page.width, page.height * 9 // 10))  # without its number
    return ImageOps.expand(page.crop(ImageOps.invert(page).getbbox()), 30, "white")


def report(folder: Path) -> Image.Image:
    proofcheck(folder, "report", EXAMPLES / "ledger")
    flags = ["--headless", "--disable-gpu", "--hide-scrollbars", "--disable-background-networking"]
    flags += ["--window-size=900,1010", "--screenshot=page.png", f"--user-data-dir={folder}/user"]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)
    run(folder, "chromium", *flags, "--log-level=3", (folder / "index.html").as_uri())
    return Image.open(folder / "page.png").convert("RGB")


def main() -> None:
    for draw in (derivation, report):
        path = HERE / f"{draw.__name__}.png"
        with tempfile.TemporaryDirectory() as folder:
            draw(Path(folder)).save(path, optimize=True)
        if path.stat().st_size > MOST_BYTES:
            sys.exit(f"{path} has more than {MOST_BYTES} bytes")


if __name__ == "__main__":
    main()
