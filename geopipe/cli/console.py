"""What is printed."""

from __future__ import annotations

import shutil
import sys
import textwrap
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from geopipe.errors import Problem
from geopipe.report.text import printable

if TYPE_CHECKING:
    from geopipe.product import Product

MOST_PROBLEMS = 100


def say(text: str = "", error: bool = False) -> None:
    # A CI runner obeys a line that starts with ::, so text from data must never start one.
    safe = "\n".join(
        line.replace("::", ":\u200b:", 1) if line.lstrip().startswith("::") else line
        for line in printable(text).split("\n")
    )
    with suppress(BrokenPipeError):
        print(safe.replace("##[", "##\u200b["), file=sys.stderr if error else sys.stdout)


def paragraph(text: str, indent: int = 2) -> None:
    """Wrapped on a terminal; one line in a log, where it may be searched."""
    width = min(shutil.get_terminal_size().columns, 110) if sys.stdout.isatty() else 10**9
    say(textwrap.fill(text, width, initial_indent=" " * indent, subsequent_indent=" " * indent, break_on_hyphens=False))


def complain(problems: Iterable[Problem]) -> None:
    problems = list(problems)
    for problem in problems[:MOST_PROBLEMS]:
        say(str(problem), error=True)
    if len(problems) > MOST_PROBLEMS:
        say(f"... and {len(problems) - MOST_PROBLEMS:,} more.", error=True)


def summarise(product: Product, out: Path) -> None:
    say(product.title)
    for found in product.findings:
        marks = "".join(f" [{mark}]" for mark in found.marks())
        say(f"\n{found.id}: {found.heading}{marks}")
        for text in filter(None, [found.text, *found.levels, *found.unmet, found.error * (found.status == "skipped")]):
            paragraph(text)
    say()
    if reused := [found.id for found in product.findings if found.reused]:
        say(f"Reused from the cache: {'every step' if len(reused) == len(product.findings) else ', '.join(reused)}.")
    reports = [str(out / name) for name in product.files if name.startswith("report.")]
    say(f"Wrote {', '.join(reports) or out}")
    sys.stdout.flush()
    complain(product.problems)
