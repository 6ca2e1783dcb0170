"""Tables in JSON: lists of records, a record to each line, objects of columns, and the layouts of pandas."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, zip_longest
from typing import Any

import numpy as np
from pydantic_core import from_json

from geopipe import wording
from geopipe.errors import Refusal, suggest
from geopipe.sources.cells.raw import Raw, RawTable
from geopipe.sources.formats import geojson, pieces
from geopipe.sources.reading import Doubt

CHUNK_BYTES = 60_000  # its records stay in the processor's cache
BREAKS = re.compile(rb"\n\s*")
BETWEEN_RECORDS = re.compile(rb"\}\s*(,)\s*\{")
FEATURES = re.compile(rb'"features"\s*:\s*\[')
DEEPEST = 10
WRONG_SHAPE = 'A JSON table is a list of records, such as [{"depth": 1, "toc": 2.5}].'


def read(content: bytes, records: str | None, names: list[str] | None) -> RawTable:
    """`content` is UTF-8."""
    table = None if records else _in_stretches(content)
    if table is None:
        table = _table(_follow(_whole(content), records), names, records or "")
    if not table.names:
        raise Refusal("There are no rows of data.")
    return table


def _in_stretches(content: bytes) -> RawTable | None:
    """So that few records are ever held as objects. None unless they are a list, a line each, or GeoJSON features."""
    ending = b"".join(content[-1000:].split())
    # A cut inside a text or an inner list leaves a stretch that is not valid, and the file is then read whole.
    with suppress(ValueError):
        if content.startswith(b"[") and ending.endswith(b"]"):
            return _of_records(map(_records_in, _of_list(content, 1)))
        if ending.endswith(b"]}") and (features := FEATURES.search(content, 0, 10_000)):
            collection = from_json(content[: features.end()] + b"]}")
            return geojson.placed(_of_records(map(_records_in, _of_list(content, features.end()))), collection)
        if content.startswith(b"{") and b"\n{" in content and content[: content.find(b"\n{")].rstrip().endswith(b"}"):
            return _of_records(map(_records_in, _of_lines(content)))
    return None


def _records_in(stretch: bytes) -> list[dict[str, Any]]:
    records: list[dict[str, Any]] = from_json(b"[%b]" % stretch)
    if set(map(type, records)) - {dict}:
        raise ValueError(WRONG_SHAPE)
    return records


def _of_list(content: bytes, start: int) -> Iterator[bytes]:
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


def _whole(content: bytes) -> Any:
    """Several documents, one after another, make a list."""
    with suppress(ValueError):
        return from_json(content)
    decoder, position, text, values = json.JSONDecoder(), 0, content.decode(), []
    while position < len(text):
        if text[position].isspace():
            position += 1
            continue
        try:
            value, position = decoder.raw_decode(text, position)
            json.dumps(value, ensure_ascii=False).encode()  # an escape can stand for half a character
        except (ValueError, RecursionError) as error:
            raise Refusal(f"It is not valid JSON: {error}.") from None
        values.append(value)
    return values[0] if len(values) == 1 else values


def _follow(value: Any, path: str | None) -> Any:
    for part in path.split(".") if path else ():
        inside = {str(key): item for key, item in _items(value)}
        if part not in inside:
            hint = suggest(part, list(inside)[:200], "There it has")
            raise Refusal(f"'{path}' leads nowhere at '{part}'. {hint}", "records")
        value = inside[part]
    return value


def _items(value: Any) -> Iterable[tuple[Any, Any]]:
    return value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()


def _table(value: Any, names: list[str] | None, path: str) -> RawTable:
    if isinstance(value, dict):
        if isinstance(features := value.get("features"), list) and set(map(type, features)) <= {dict}:
            return geojson.placed(_of_records([features]), value)
        if table := _from_pandas(value) or _of_columns(value):
            return table
        inner = [rows for rows in value.values() if _is_records(rows)]
        if places := list(_places(value, path, 0)):
            if len(inner) != 1 or len(places) > 1:
                raise _where(places)
        elif any(isinstance(item, list) for item in value.values()):
            raise Refusal(WRONG_SHAPE)
        value = inner[0] if inner else [value]
    if isinstance(value, list) and value and all(type(row) is list for row in value):
        return _of_rows(value, names)
    if value != [] and not _is_records(value):
        raise Refusal(WRONG_SHAPE)
    return _of_records([value])


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and set(map(type, value)) == {dict}


def _places(value: Any, path: str, depth: int) -> Iterator[tuple[str, int]]:
    """The path to each table inside this, with its number of rows. Of a long list, only its start is searched."""
    if depth == DEEPEST or (isinstance(value, dict) and not {dict, list} & set(map(type, value.values()))):
        return
    for key, item in _items(value[:3] if isinstance(value, list) else value):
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
    return RawTable(list(whole), list(map(pieces.whole, whole.values()))) if _are_columns(whole) else None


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
    return _of_objects(whole)


def _of_objects(whole: dict[str, Any]) -> RawTable | None:
    """Objects that all have the same keys, each being a column or else a row."""
    objects = list(whole.values())
    if set(map(type, objects)) != {dict} or not (inner := list(objects[0])):
        return None
    if any(list(other) != inner for other in objects) or any(_places(whole, "", 0)):
        return None
    inner_count = all(map(str.isdecimal, inner))
    are_rows = all(map(str.isdecimal, whole)) and not inner_count
    if not are_rows:  # text and numbers show which way the columns run
        mixed_within = any(_is_mixed(each.values()) for each in objects)
        if mixed_within or not inner_count:
            mixed_across = any(map(_is_mixed, zip(*map(dict.values, objects), strict=True)))
            are_rows = mixed_within and not mixed_across
            if mixed_within == mixed_across and not inner_count:
                raise Refusal(
                    'It is an object of objects, whose rows could run either way. Save it as records: [{"a": 1}].'
                )
    if are_rows:
        return _indexed(_of_records([objects]), list(whole))
    return _indexed(RawTable(list(whole), [pieces.whole(list(each.values())) for each in objects]), inner)


def _is_mixed(cells: Iterable[Any]) -> bool:
    kinds = set(map(type, cells)) - {type(None)}
    return str in kinds and len(kinds) > 1


def _indexed(table: RawTable, index: Any) -> RawTable:
    rows = len(table.columns[0].filled) if table.columns else 0
    if isinstance(index, list) and len(index) == rows and list(map(str, index)) != list(map(str, range(rows))):
        table.names.insert(0, "index")
        table.columns.insert(0, pieces.whole(index))
    return table


def _of_records(stretches: Iterable[list[dict[str, Any]]]) -> RawTable:
    parts = [(len(records), dict(_columns(records, ""))) for records in stretches]
    names = list(dict.fromkeys(name for _, part in parts for name in part))
    columns = ([part.pop(name) if name in part else np.full(size, np.nan) for size, part in parts] for name in names)
    return RawTable(names, list(map(pieces.joined, columns)))


def _by_key(records: list[dict[str, Any]]) -> dict[str, list[Any]]:
    """With None where a record lacks the key."""
    keys, first = list(chain.from_iterable(records)), list(records[0]) if records else []
    if keys != first * len(records):
        return {key: [record.get(key) for record in records] for key in dict.fromkeys(keys)}
    cells = list(chain.from_iterable(map(dict.values, records)))
    return {key: cells[at :: len(first)] for at, key in enumerate(first)}


def _columns(records: list[dict[str, Any]], prefix: str) -> Iterator[tuple[str, pieces.Piece]]:
    for name, cells in _by_key(records).items():
        kinds = set(map(type, cells)) - {type(None)}
        if kinds == {dict} and prefix.count(".") < DEEPEST:
            yield from _columns([cell or {} for cell in cells], f"{prefix}{name}.")
        elif kinds == {list} and {len(cell) for cell in cells if cell is not None} <= {2, 3}:  # a point
            for index, parts in enumerate(zip_longest(*(cell or () for cell in cells)), 1):
                yield f"{prefix}{name}_{index}", pieces.compact(parts)
        else:
            yield prefix + name, pieces.compact(cells, kinds)
