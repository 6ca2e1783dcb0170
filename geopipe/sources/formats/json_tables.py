"""Tables in JSON: lists of records, a record to each line, objects of columns, and the layouts of pandas."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, zip_longest
from operator import itemgetter
from typing import Any

import numpy as np
from pydantic_core import from_json

from geopipe import wording
from geopipe.errors import Refusal, suggest
from geopipe.sources.cells.raw import Raw, RawTable
from geopipe.sources.reading import Doubt

CHUNK_BYTES = 250_000  # its records stay in the processor's cache
BREAKS = re.compile(rb"\n\s*")
BETWEEN_RECORDS = re.compile(rb"\}\s*(,)\s*\{")
DEEPEST = 10
WRONG_SHAPE = 'A JSON table is a list of records, such as [{"depth": 1, "toc": 2.5}].'


def read(content: bytes, records: str | None, names: list[str] | None) -> RawTable:
    """`content` is UTF-8."""
    table = None if records else _in_stretches(content)
    if table is None:
        values = list(_documents(content))
        table = _table(_follow(values[0] if len(values) == 1 else values, records), names, records or "")
    if not table.names:
        raise Refusal("There are no rows of data.")
    return table


def _in_stretches(content: bytes) -> RawTable | None:
    """So that few records are ever held as objects. None unless it is a list of records, or each line is one."""
    if content.startswith(b"[") and content[-1000:].rstrip().endswith(b"]"):
        stretches = _of_list(content)
    elif content.startswith(b"{") and b"\n{" in content and content[: content.find(b"\n{")].rstrip().endswith(b"}"):
        stretches = _of_lines(content)
    else:
        return None
    pieces, sizes = [], []
    for stretch in stretches:
        try:
            rows = from_json(b"[%b]" % stretch, cache_strings="keys")
        except ValueError:
            return None
        if set(map(type, rows)) - {dict}:
            return None
        pieces.append(dict(_columns(rows, "")))
        sizes.append(len(rows))
    names = list(dict.fromkeys(chain.from_iterable(pieces)))
    return RawTable(names, [Raw.joined([piece.pop(name, None) for piece in pieces], sizes) for name in names])


def _of_list(content: bytes) -> Iterator[bytes]:
    """A cut inside a text or an inner list leaves a stretch that is not valid, and the file is then read whole."""
    start = 1
    while cut := BETWEEN_RECORDS.search(content, start + CHUNK_BYTES):
        yield content[start : cut.start(1)]
        start = cut.end(1)
    yield content[start : content.rindex(b"]")]


def _of_lines(content: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(content):
        end = content.find(b"\n", start + CHUNK_BYTES) + 1 or len(content)
        lines = content[start:end].strip()
        yield BREAKS.sub(b",", lines) if b"\n\n" in lines or b"\n " in lines else lines.replace(b"\n", b",")
        start = end


def _documents(content: bytes) -> Iterator[Any]:
    decoder, position, text = json.JSONDecoder(), 0, content.decode()
    while position < len(text):
        if text[position].isspace():
            position += 1
            continue
        try:
            value, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            raise Refusal(f"It is not valid JSON: {error}.") from None
        yield value


def _follow(value: Any, path: str | None) -> Any:
    for part in path.split(".") if path else ():
        keys = (
            list(value)
            if isinstance(value, dict)
            else list(map(str, range(len(value))))
            if isinstance(value, list)
            else []
        )
        if part not in keys:
            raise Refusal(f"'{path}' leads nowhere at '{part}'. {suggest(part, keys[:200], 'There it has')}", "records")
        value = value[part if isinstance(value, dict) else int(part)]
    return value


def _table(value: Any, names: list[str] | None, path: str) -> RawTable:
    if isinstance(value, dict):
        if table := _from_pandas(value) or _of_columns(value):
            return table
        inner = [(key, rows) for key, rows in value.items() if _is_records(rows)]
        if places := list(_places(value, path, 0)):
            if len(inner) != 1 or (len(places) > 1 and "features" not in value):
                raise _where(places)
        elif any(isinstance(item, list) for item in value.values()):
            raise Refusal(WRONG_SHAPE)
        value = inner[0][1] if inner else [value]
    if isinstance(value, list) and value and all(type(row) is list for row in value):
        return _of_rows(value, names)
    if not _is_records(value):
        raise Refusal(WRONG_SHAPE)
    columns = dict(_columns(value, ""))
    return RawTable(list(columns), list(columns.values()))


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and set(map(type, value)) == {dict}


def _places(value: Any, path: str, depth: int) -> Iterator[tuple[str, int]]:
    """The path to each table inside this, with its number of rows. Of a long list, only its start is searched."""
    inside = value.items() if isinstance(value, dict) else enumerate(value[:3]) if isinstance(value, list) else ()
    for key, item in inside if depth < DEEPEST else ():
        place = f"{path}.{key}".removeprefix(".")
        if _is_records(item):
            yield place, len(item)
        elif isinstance(item, dict) and len(item) > 1 and _are_columns(item):
            yield place, len(next(iter(item.values())))
        if not (_is_records(item) and len(item) > 3):
            yield from _places(item, place, depth + 1)


def _where(places: list[tuple[str, int]]) -> Doubt:
    longest = sorted(places, key=lambda place: -place[1])[:6]
    listed = wording.listing((f"`{path}` ({wording.count(rows, 'row')})" for path, rows in longest), last="or")
    message = f"Its table lies deeper inside. Give the path to it as `records` under `data`: {listed}."
    return Doubt(message, {"records": longest[0][0]}, "the longest list in the file")


def _are_columns(whole: dict[str, Any]) -> bool:
    lengths = {len(cells) if isinstance(cells, list) and not _is_records(cells) else 0 for cells in whole.values()}
    return len(lengths) == 1 and lengths != {0}


def _of_columns(whole: dict[str, Any]) -> RawTable | None:
    return RawTable(list(whole), list(map(Raw.of_objects, whole.values()))) if _are_columns(whole) else None


def _of_rows(rows: list[list[Any]], names: list[str] | None) -> RawTable:
    width = max(map(len, rows))
    if names is None:
        message = f"Its rows are lists, with no names. List the {width:,} `names` under `data`."
        raise Doubt(message, {"names": [f"column {at + 1}" for at in range(width)]}, "put the real names here")
    if any(len(row) != len(names) for row in rows):
        raise Refusal(f"Its rows do not all have {wording.count(len(names), 'value')}, one for each name.")
    return RawTable(list(names), list(map(Raw.of_objects, zip(*rows, strict=True))))


def _from_pandas(whole: dict[str, Any]) -> RawTable | None:
    """The layouts of `DataFrame.to_json` that are not records. An index is kept unless it only counts the rows."""
    names, rows = whole.get("columns"), whole.get("data")
    if isinstance(names, list) and isinstance(rows, list) and rows and all(type(row) is list for row in rows):
        return _indexed(_of_rows(rows, list(map(str, names))), whole.get("index"))
    if isinstance(whole.get("schema"), dict) and _is_records(rows):
        return _table(rows, None, "data")
    keys = {tuple(value) if isinstance(value, dict) else () for value in whole.values()}
    if len(keys) != 1 or not (inner := keys.pop()) or any(_places(whole, "", 0)):
        return None
    if all(map(str.isdecimal, whole)) and not all(map(str.isdecimal, inner)):
        return _indexed(_table(list(whole.values()), None, ""), list(whole))
    by_key = [{type(cell) is str for cell in cells.values() if cell is not None} for cells in whole.values()]
    by_inner = [{type(cells[key]) is str for cells in whole.values() if cells[key] is not None} for key in inner]
    if max(map(len, by_key)) > 1 >= max(map(len, by_inner)):  # text and numbers show which way the columns run
        return _indexed(_table(list(whole.values()), None, ""), list(whole))
    if not all(map(str.isdecimal, inner)) and not max(map(len, by_inner)) > 1 >= max(map(len, by_key)):
        raise Refusal('It is an object of objects, whose rows could run either way. Save it as records: [{"a": 1}].')
    return _indexed(RawTable(list(whole), [Raw.of_objects(list(cells.values())) for cells in whole.values()]), inner)


def _indexed(table: RawTable, index: Any) -> RawTable:
    rows = len(table.columns[0].filled) if table.columns else 0
    if isinstance(index, list | tuple) and len(index) == rows and list(map(str, index)) != list(map(str, range(rows))):
        table.names.insert(0, "index")
        table.columns.insert(0, Raw.of_objects(index))
    return table


def _cells(records: list[dict[str, Any]]) -> dict[str, list[Any]]:
    """By key, with None where a record lacks it."""
    if len(set(map(len, records))) == 1:
        with suppress(KeyError):
            return {name: list(map(itemgetter(name), records)) for name in records[0]}
    return {name: [record.get(name) for record in records] for name in dict.fromkeys(chain.from_iterable(records))}


def _columns(records: list[dict[str, Any]], prefix: str) -> Iterator[tuple[str, Raw]]:
    for name, cells in _cells(records).items():
        kinds = set(map(type, cells)) - {type(None)}
        if kinds == {float}:
            yield prefix + name, Raw(np.array(cells, float))
        elif kinds == {dict} and prefix.count(".") < DEEPEST:
            yield from _columns([cell or {} for cell in cells], f"{prefix}{name}.")
        elif kinds == {list} and {len(cell) for cell in cells if cell is not None} <= {2, 3}:  # a point
            for index, parts in enumerate(zip_longest(*(cell or () for cell in cells)), 1):
                yield f"{prefix}{name}_{index}", Raw.of_objects(parts)
        else:
            yield prefix + name, Raw.of_objects(cells)
