"""The report as a PDF, through typst. The page goes in as JSON, so no text is ever read as markup."""

from __future__ import annotations

import json
import shutil
import tempfile
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from geopipe.errors import Problem, RecipeError
from geopipe.host import bundled
from geopipe.report import text
from geopipe.wording import marks

# Keys of the page.
SENTENCES = {
    "alternative", "caption", "cautions", "error", "heading", "headline", "level", "message", "methods", "notes",
    "null", "paragraphs", "title", "troubles",
}  # fmt: skip


def require_typst() -> None:
    if find_spec("typst") is None:
        raise RecipeError([Problem('PDF needs an extra. In geopipe\'s folder, run: pip install ".[pdf]"')])


def _prose(source: str) -> Any:
    """The author's Markdown as a tree."""
    from markdown_it.tree import SyntaxTreeNode

    def tree(node: SyntaxTreeNode) -> Any:
        if node.is_root:
            return {"kind": "root", "text": "", "children": list(map(tree, node.children))}
        words = str(node.attrs.get("href", "")) if node.children else node.content
        return {"kind": node.type, "text": words, "children": list(map(tree, node.children))}

    return tree(SyntaxTreeNode(text.markdown_parser().parse(source)))


def _printable(value: Any, is_sentence: bool = False) -> Any:
    """Each sentence becomes a list of its runs."""
    if isinstance(value, dict):
        return {key: _printable(item, key in SENTENCES) for key, item in value.items()}
    if isinstance(value, list):
        return [_printable(item, is_sentence) for item in value]
    if not isinstance(value, str):
        return value
    return [(run.kind, text.printable(run.text)) for run in marks.runs(value)] if is_sentence else text.printable(value)


def render(page: Mapping[str, Any], figures: Mapping[str, bytes], width_mm: float) -> bytes:
    import typst

    steps = {key: [step | {"note": _prose(step["note"])} for step in page[key]] for key in ("steps", "preparation")}
    content = _printable({**page, "description": _prose(page["description"]), **steps})

    with tempfile.TemporaryDirectory(prefix="geopipe-") as scratch:
        root = Path(scratch)
        # Numbered, since a file system may not take the letters of an id.
        numbers = {path: f"{number}.svg" for number, path in enumerate(figures) if path.endswith(".svg")}
        for path, name in numbers.items():
            (root / name).write_bytes(figures[path])
        (root / "page.json").write_text(json.dumps(content | {"files": numbers, "width": width_mm}), encoding="utf-8")
        shutil.copyfile(bundled.folder("templates") / "report.typ", root / "report.typ")
        return bytes(typst.compile(str(root / "report.typ"), root=scratch))
