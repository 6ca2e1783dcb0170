"""The report for Word, from the same page as the other formats."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from geopipe.report.artifacts import Artifacts
from geopipe.report.page import figures_of
from geopipe.report.word import prose, tables
from geopipe.report.word.manuscript import Manuscript

Part = Mapping[str, Any]


def render(page: dict[str, Any], artifacts: Artifacts, files: Mapping[str, bytes]) -> bytes:
    """`files` may already hold the figures as PNG."""
    specs, pictures = artifacts.all_figures(), {}
    for path in (figure["path"] for figure in figures_of(page)):
        png = path.removesuffix(".svg") + ".png"
        pictures[path] = files.get(png) or artifacts.draw(specs[path], "png")()
    return _Report(Manuscript(page["title"]), pictures, artifacts.style.width).of(page)


class _Report:
    def __init__(self, manuscript: Manuscript, pictures: Mapping[str, bytes], width_mm: float) -> None:
        self.manuscript, self.pictures, self.width_mm = manuscript, pictures, width_mm
        self.say = manuscript.paragraph

    def of(self, page: Part) -> bytes:
        self.say(page["title"], "Title")
        prose.add(self.manuscript, page["description"])
        self._findings(page)
        self._steps("Results", page["steps"])
        if page["data"]:
            self._data(page["data"])
        self._steps("Preparation", page["preparation"])
        self.say("Methods", "Heading 1")
        self.say(page["methods"])
        for reference in page["references"]:
            self.say(reference, "Bibliography")
        self._diagnostics([step for step in (*page["steps"], *page["preparation"]) if step["diagnostics"]])
        self.say("Recipe", "Heading 1")
        if page["params"]:
            self.say(f"Run with {'; '.join(page['params'])}.", "Aside")
        self.manuscript.listing(page["recipe"])
        return self.manuscript.content()

    def _findings(self, page: Part) -> None:
        if page["findings"]:
            self.say("Findings", "Heading 1")
        if page["banner"]:
            self.say("", "Caution", page["banner"])
        for finding in page["findings"]:
            sentences = filter(None, [finding["headline"], *finding["troubles"]])
            self.say(f"{' '.join(sentences)} (Section\u00a0{finding['number']})", "List Bullet")

    def _steps(self, title: str, steps: list[Part]) -> None:
        if steps:
            self.say(title, "Heading 1")
        for step in steps:
            self.say(f"{step['number']}. {step['heading']}", "Heading 2")
            prose.add(self.manuscript, step["note"])
            if step["scope"]:
                self.say(step["scope"], "Aside")
            for part in step["parts"]:
                self._part(part)

    def _part(self, part: Part) -> None:
        if part["level"]:
            self.say(part["level"], "Heading 3")
        for text in part["paragraphs"]:
            self.say(text)
        for text in part["cautions"]:
            self.say(text, "Caution", "Caution. ")
        if part["error"]:
            self.say(part["error"], "Caution", "Not completed. ")
        for text in part["notes"]:
            self.say(text, "Aside")
        self._exhibits(part)

    def _exhibits(self, part: Part) -> None:
        for figure in part.get("figures", ()):
            self.manuscript.picture(self.pictures[figure["path"]], self.width_mm, figure["caption"])
            self.manuscript.caption("Figure", figure["number"], figure["caption"])
        for table in part["tables"]:
            tables.add(self.manuscript, table)

    def _data(self, data: Part) -> None:
        self.say("Data", "Heading 1")
        self.say(data["summary"])
        for file in data["files"]:
            self.say(f"{file['how']} SHA-256 {file['sha256']}", "Aside", f"{file['name']}: ")
        for comment in data["comments"]:
            self.say(f"{comment['title']}:", "Aside")
            self.manuscript.listing(comment["text"])
        self._exhibits(data)

    def _diagnostics(self, steps: list[Part]) -> None:
        if steps:
            self.say("Checks and diagnostics", "Heading 1")
        for step in steps:
            self.say(f"For {step['number']}. {step['heading']}", "Heading 2")
            for part in step["diagnostics"]:
                if part["level"]:
                    self.say(part["level"], "Heading 3")
                if part["null"]:
                    self.say(f"{part['null']}.", "Aside", "H₀: ")
                    self.say(f"{part['alternative']}.", "Aside", "H₁: ")
                for check in part["checks"]:
                    self.say(check["message"], "Aside", f"{check['name']}. ")
                self._exhibits(part)
