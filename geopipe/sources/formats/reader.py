"""Reads one file, of any format, as far as a table of raw cells."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from geopipe import wording
from geopipe.errors import Refusal
from geopipe.sources.cells.raw import RawTable
from geopipe.sources.formats import containers, declared, text
from geopipe.sources.layout import extraction
from geopipe.sources.reading import Reading
from geopipe.sources.spec import Format, Source

LAYOUT_KEYS = ("range", "header", "units", "limits", "rows", "skip", "comment", "transpose")
ONLY_FOR: dict[str, tuple[Format, ...]] = {
    "sheet": ("excel",),
    "variables": ("mat",),
    "records": ("json",),
    "widths": ("text",),
    "layer": ("sqlite", "las"),
    **dict.fromkeys(LAYOUT_KEYS, ("text", "excel")),
}


def read(name: str, content: bytes, source: Source, reading: Reading, keeps_text: Callable[[str], bool]) -> RawTable:
    if not (source.format == "text" and content.isascii()):  # a heading may start as a binary format does
        form, content, layer = containers.opened(name, content, source.layer)
        source = source.model_copy(update={"layer": layer, "format": source.format or form})
    for key, forms in ONLY_FOR.items():
        is_for_others = key in ("sheet", "layer") and len(source.path or ()) > 1
        if getattr(source, key) and source.format not in forms and not is_for_others:
            raise Refusal(f"`{key}` does not apply to the format '{source.format}'. Remove it.", key)
    table = _parse(content, source, reading, keeps_text)
    if source.names and source.format not in ("text", "excel"):
        if len(source.names) != len(table.names):
            count = wording.count(len(table.names), "column")
            raise Refusal(f"It has {count}, but {len(source.names):,} are named.", "names")
        table.names = list(source.names)
    return table


def _parse(content: bytes, source: Source, reading: Reading, keeps_text: Callable[[str], bool]) -> RawTable:
    """Each format's library is loaded only when it is needed."""
    if source.format in ("text", "las", "json"):
        content = text.normalised(content, source.encoding if source.table is None else "utf-8")
    match source.format:
        case "excel":
            from geopipe.sources.formats import workbook

            return extraction.extract(workbook.read(content, source.sheet, reading), source, reading, keeps_text)
        case "las":
            from geopipe.sources.formats import las

            return las.read(content, source, reading, keeps_text)
        case "mat":
            from geopipe.sources.formats import matlab

            return matlab.read(content, source.variables, reading)
        case "json":
            from geopipe.sources.formats import json_tables

            reading.how = "JSON records"
            return json_tables.read(content, source.records, source.names)
        case "sqlite" | "shapefile":
            from geopipe.sources.formats import databases

            if source.format == "shapefile":
                return databases.from_shapefile(content, reading)
            return databases.from_sqlite(content, source.layer, reading)
        case "outline":
            from geopipe.sources.formats import geojson

            reading.how = "a GeoJSON outline"
            return geojson.outline(content)
        case "parquet":
            from geopipe.sources.formats import frames

            reading.how = "Parquet"
            return frames.from_parquet(content)
    return _text(content, source, reading, keeps_text)


def _text(content: bytes, source: Source, reading: Reading, keeps_text: Callable[[str], bool]) -> RawTable:
    """The recipe's keys stand before those that a format declares."""
    own = None if source.header or source.range or source.transpose else declared.recognise(content)
    if own is None:
        return extraction.extract(text.TextGrid(content, source), source, reading, keeps_text)
    source = source.model_copy(update={key: value for key, value in own.keys.items() if getattr(source, key) is None})
    reading.how = own.name
    table = extraction.extract(text.TextGrid(content, source), source, reading, keeps_text, declared=True)
    return replace(table, units=own.units | table.units, labels=own.labels, missing=own.missing)
