"""LAS well logs, versions 1.2 to 3.0. lasio reads each line of the header; a data section is an ordinary table."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from lasio.reader import read_header_line

from geopipe.errors import Refusal
from geopipe.records import frozen
from geopipe.sources.cells import tokens
from geopipe.sources.cells.raw import Raw, RawTable
from geopipe.sources.formats import containers
from geopipe.sources.formats.text import TextGrid
from geopipe.sources.layout import extraction
from geopipe.sources.reading import Reading
from geopipe.sources.spec import Source

DELIMITERS = {"COMMA": ",", "TAB": "\t"}
UNMATCHED = "Its ~C section does not list one curve for each column of its ~A section. Correct the file."
RUN_ON = re.compile(rb"(\.\d+)-(?=\d)")


@frozen
class Section:
    title: str
    definition: str  # the title of the section that lists its curves, if it says
    first: int  # positions of its lines, after the title's
    last: int

    @property
    def holds_data(self) -> bool:
        return bool(re.fullmatch(r"a(scii.*)?|.*_data(\[\d+\])?", self.title, re.IGNORECASE))

    def items(self, grid: TextGrid) -> list[dict[str, str]]:
        """Each with its `name`, `unit` and `value`."""
        found = []
        for index in range(self.first, self.last + 1):
            if (line := grid.text(index).strip()) and not line.startswith("#"):
                try:
                    found.append(read_header_line(line))
                except AttributeError:  # lasio's pattern did not match
                    found.append({"name": "", "unit": "", "value": ""})
        return found


def read(content: bytes, source: Source, reading: Reading, keeps_text: Callable[[str], bool]) -> RawTable:
    grid = TextGrid(content, Source(delimiter=" "), quotes=False)
    sections = _sections(grid)
    facts = {
        item["name"].upper(): item["value"]
        for section in sections
        if section.title[:1].upper() in "VW"
        for item in section.items(grid)
    }
    data = _chosen(sections, source.layer)
    curves = _curves(sections, data).items(grid)
    if not curves or not all(curve["name"] for curve in curves):
        raise Refusal(UNMATCHED)
    if data.first > data.last:
        raise Refusal(f"There are no rows of data in its ~{data.title} section.")
    grid.delimiter = DELIMITERS.get(facts.get("DLM", "").upper(), " ")
    wrapped = facts.get("WRAP", "").upper() == "YES"
    if wrapped or (grid.delimiter == " " and _runs_on(grid, data, len(curves))):
        grid = TextGrid(_mended(grid, data, len(curves), wrapped), Source(delimiter=grid.delimiter), quotes=False)
    keys = {"names": [curve["name"] for curve in curves], "rows": (data.first + 1, data.last + 1), "comment": "#"}
    try:
        table = extraction.extract(grid, source.model_copy(update=keys), reading, keeps_text, declared=True)
    except Refusal as refusal:
        if refusal.key == ("names",):
            raise Refusal(UNMATCHED) from None
        raise
    reading.how = "a LAS well log, its NULL value read as missing"
    null = tokens.read_number(facts.get("NULL", ""), "," if "," in facts.get("NULL", "") else ".")
    if null:
        table.columns[1:] = [_without(column, null[1]) for column in table.columns[1:]]
    return replace(table, units={at: curve["unit"] for at, curve in enumerate(curves) if curve["unit"]})


def _sections(grid: TextGrid) -> list[Section]:
    starts = grid.starting_with("~")
    if not starts:
        raise Refusal("It cannot be read as a LAS file: no line starts a section with ~.")
    titles = [re.match(r"\s*~\s*([^\s|]*)[^|]*\|?\s*(\S*)", grid.text(index)) for index in starts]
    ends = [*starts[1:], len(grid.lines)]
    return [Section(t[1], t[2], start + 1, end - 1) for t, start, end in zip(titles, starts, ends, strict=True) if t]


def _chosen(sections: list[Section], wanted: str | None) -> Section:
    layers: dict[str, Section] = {}
    for section in (section for section in sections if section.holds_data):
        same = sum(other.title == section.title for other in layers.values())
        layers[f"{section.title}[{same + 1}]" if same else section.title] = section
    if not layers:
        raise Refusal("There are no rows of data: it has no ~A section.")
    return layers[containers.chosen(list(layers), wanted, "sections of data")]


def _curves(sections: list[Section], data: Section) -> Section:
    above = [section for section in reversed(sections) if section.first < data.first]
    wanted = (data.definition or re.sub("(?i)_data", "_definition", data.title)).lower()
    named = [section for section in (*above, *sections) if section.title.lower() == wanted and section is not data]
    usual = [s for s in above if re.fullmatch(r"c(urve.*)?|log_definition.*", s.title, re.IGNORECASE)]
    if not (found := [section for section in (*named, *usual) if not section.holds_data]):
        raise Refusal(f"No section lists the curves of ~{data.title}. Correct the file.")
    return found[0]


def _runs_on(grid: TextGrid, data: Section, width: int) -> bool:
    """Whether a negative number touches the one before it."""
    octets = np.frombuffer(grid.content, np.uint8)[grid.starts[data.first] : grid.ends[data.last]]
    before = octets[np.flatnonzero(octets[1:] == ord("-"))]
    return width > 1 and bool(((before >= ord("0")) & (before <= ord("9"))).any())


def _mended(grid: TextGrid, data: Section, width: int, wrapped: bool) -> bytes:
    """The file with numbers parted, and with each wrapped row on its first line. Every line keeps its number."""
    start, end = int(grid.starts[data.first]), int(grid.ends[data.last])
    body = RUN_ON.sub(rb"\1 -", grid.content[start:end])
    if wrapped:
        lines, row, at, mark = body.split(b"\n"), list[bytes](), 0, grid.delimiter.encode()
        for index, line in enumerate(lines):
            if line.strip() and not line.lstrip().startswith(b"#"):
                at = at if row else index
                row += line.split() if mark == b" " else line.rstrip().removesuffix(mark).split(mark)
                lines[index], lines[at] = b"", mark.join(row)
                row = row if len(row) < width else []
        body = b"\n".join(lines)
    return grid.content[:start] + body + grid.content[end:]


def _without(column: Raw, null: float) -> Raw:
    numbers, text = column.numbers, column.text
    if numbers is not None:
        numbers[numbers == null] = np.nan
    if text is not None:
        read = (tokens.read_number(name, "," if "," in name else ".") for name in text.names.tolist())
        text = text.renamed(
            None if one and one[1] == null else name for one, name in zip(read, text.names, strict=True)
        )
    return Raw(numbers, text)
