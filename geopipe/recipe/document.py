"""A recipe's YAML as text values, each with its place in the file."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from geopipe import limits
from geopipe.errors import Key, Problem, RecipeError

QUOTE_HINT = "If a value starts with a sign such as % ` * & @ [ or {, or holds ': ', quote the whole value."


@dataclass
class Document:
    """Scalars stay text, so that `NO` and `010` reach the models as typed."""

    file: str = ""
    text: str = ""
    values: Any = None
    keys: dict[Key, tuple[int, int]] = field(default_factory=dict)
    places: dict[Key, tuple[int, int]] = field(default_factory=dict)
    comments: dict[Key, str] = field(default_factory=dict)  # a value and the comment after it, as one string
    problems: list[Problem] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.lines = self.text.split("\n")

    def at(self, message: str, line: int, column: int) -> Problem:
        """Lines and columns count from 0 here, as PyYAML's do."""
        return Problem(message, self.file, line + 1, column + 1, self.lines[min(line, len(self.lines) - 1)])

    def problem(self, message: str, key: Key, at_key: bool = False) -> Problem:
        """At the value of `key`, or of its nearest ancestor that the file has."""
        if at_key and key in self.keys:
            return self.at(message, *self.keys[key])
        while key and key not in self.places:
            key = key[:-1]
        return self.at(message, *self.places[key]) if key in self.places else Problem(message, self.file)


def read(path: Path, shown: str = "") -> Document:
    shown = shown or str(path)
    try:
        with path.open("rb") as file:
            content = file.read(limits.RECIPE_BYTES + 1)
        if len(content) > limits.RECIPE_BYTES:
            message = f"A recipe may have {limits.RECIPE_BYTES:,} bytes. Keep the data in a file of their own."
            raise RecipeError([Problem(message, shown)])
        return parse(content.decode("utf-8-sig"), shown)
    except OSError as error:
        raise RecipeError([Problem(f"The recipe cannot be read: {error.strerror}.", shown)]) from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise RecipeError([Problem("A recipe must be saved in the UTF-8 encoding.", shown, line, 1)]) from None


def parse(text: str, file: str) -> Document:
    # Text copied from a web page has no-break spaces, which look like spaces but are not to YAML.
    document = Document(file, text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " "))
    try:
        _refuse_deep_nesting(document)
        root = yaml.compose(document.text, _LOADER)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line, column = (mark.line, mark.column) if mark else (0, 0)
        start = error.context_mark
        since = f" ({error.context}, from line {start.line + 1})" if start and start.line != line else ""
        tabs = "\t" in document.lines[min(line, len(document.lines) - 1)]
        hint = "Indent with spaces, not tabs." if tabs else f"Check the indentation. {QUOTE_HINT}"
        if "double-quoted" in str(error.context) or "quoted scalar" in str(error.context):
            hint = "Close the quote. Inside double quotes a backslash is special, so write paths with /."
        message = f"This is not valid YAML: {error.problem}{since}. {hint}"
        raise RecipeError([document.at(message, line, column)]) from None
    except (yaml.YAMLError, UnicodeError):
        lines = (n for n, line in enumerate(document.lines) if not line.replace("\t", " ").isprintable())
        message = "The recipe holds a control character, which YAML forbids. Remove it."
        raise RecipeError([document.at(message, next(lines, 0), 0)]) from None
    document.values = None if root is None else _Builder(document).build(root, ())
    return document


_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def _refuse_deep_nesting(document: Document) -> None:
    # Composing recurses, so depth is measured first, on the flat stream of events.
    depth = 0
    for event in yaml.parse(document.text, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > limits.RECIPE_DEPTH and event.start_mark:
            message = f"A recipe may be nested {limits.RECIPE_DEPTH} levels deep."
            raise RecipeError([document.at(message, event.start_mark.line, event.start_mark.column)])


class _Builder:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.values = 0
        self.characters = 0

    def complain(self, message: str, node: yaml.Node) -> None:
        self.document.problems.append(self.document.at(message, node.start_mark.line, node.start_mark.column))

    def build(self, node: yaml.Node, key: Key, depth: int = 0) -> Any:
        self.values += 1
        self.characters += len(node.value)
        if (
            self.values > limits.RECIPE_VALUES
            or self.characters > 2 * limits.RECIPE_BYTES
            or depth > limits.RECIPE_DEPTH
        ):
            self.complain(f"With its aliases expanded, a recipe may hold {limits.RECIPE_VALUES:,} values.", node)
            raise RecipeError(self.document.problems[-1:])
        self.document.places[key] = (node.start_mark.line, node.start_mark.column)
        if not node.tag.startswith("tag:yaml.org,2002:") or "python" in node.tag:
            self.complain("A recipe takes no YAML tags. If this is text that starts with !, quote the value.", node)
        if isinstance(node, yaml.SequenceNode):
            return [self.build(item, (*key, index), depth + 1) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self.mapping(node, key, depth + 1)
        return self.scalar(node, key)

    def scalar(self, node: Any, key: Key) -> str | None:
        if node.style:
            return str(node.value)
        line = self.document.lines[min(node.end_mark.line, len(self.document.lines) - 1)]
        rest = line[node.end_mark.column : node.end_mark.column + 200]
        if rest.lstrip().startswith("#"):
            self.document.comments[key] = node.value + rest
        return None if node.value in ("", "~", "null") else str(node.value)

    def mapping(self, node: yaml.MappingNode, key: Key, depth: int) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for name, value in node.value:
            if not isinstance(name, yaml.ScalarNode):
                self.complain(f"A key must be plain text. {QUOTE_HINT}", name)
            elif name.value == "<<" and not name.style:
                for source in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    if isinstance(source, yaml.MappingNode):
                        merged = self.build(source, key, depth) | merged
                    else:
                        self.complain("`<<` merges a mapping into another.", source)
            elif name.value in own:
                first = self.document.keys[(*key, name.value)][0] + 1
                self.complain(f"The key '{name.value}' is given twice, first on line {first}. Keep one.", name)
            else:
                self.document.keys[(*key, name.value)] = (name.start_mark.line, name.start_mark.column)
                own[name.value] = self.build(value, (*key, name.value), depth)
        return merged | own


def as_text(value: Any) -> Any:
    """Python values as a recipe file would give them."""
    if isinstance(value, Mapping):
        return {str(key): as_text(item) for key, item in value.items()}
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return as_text(value.tolist())
    if isinstance(value, list | tuple | range):
        return [as_text(item) for item in value]
    return str(value).lower() if isinstance(value, bool) else str(value)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar(
            "tag:yaml.org,2002:str", data, style=("|" if not self.default_flow_style else '"') if "\n" in data else None
        )


_Dumper.add_representer(str, _Dumper.represent_str)


class _AsTypedDumper(_Dumper):
    """Quotes only what our own reader needs quoted, since it takes every scalar as text."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        if kind is yaml.ScalarNode and value not in ("", "~", "null", "<<"):
            return "tag:yaml.org,2002:str"
        return super().resolve(kind, value, implicit)


def dump(values: Any, as_typed: bool = False, inline: bool = False) -> str:
    values, dumper = (as_text(values), _AsTypedDumper) if as_typed else (values, _Dumper)
    return yaml.dump(
        values,
        Dumper=dumper,
        sort_keys=False,
        allow_unicode=True,
        width=2**30 if inline else 100,
        default_flow_style=inline or None,
    )
