"""Text formats that declare their own layout. Each hands it over as the keys that a recipe would give."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import field
from typing import Any

from geopipe.errors import Refusal
from geopipe.records import frozen

END = 2**31  # a line past the last
HEAD_BYTES = 300_000
SEA_BIRD_WIDTH = 11


@frozen
class Declared:
    name: str
    keys: dict[str, Any]
    missing: tuple[str, ...] = ()
    units: dict[int, str] = field(default_factory=dict)  # these two by column
    labels: dict[int, str] = field(default_factory=dict)


def recognise(content: bytes) -> Declared | None:
    """`content` is UTF-8, with one line feed after each line."""
    lines = content[:HEAD_BYTES].decode(errors="ignore").split("\n")[:-1]
    return next(filter(None, (reader(lines, content) for reader in READERS)), None) if len(lines) > 2 else None


def _geoeas(lines: list[str], _: bytes) -> Declared | None:
    """A title; the number of columns, perhaps with a grid's sizes; a line for each name; then the rows."""
    if (
        not (match := re.fullmatch(r"\s*(\d{1,4})(\s+[-+.\deE]+)*\s*", lines[1]))
        or not 0 < int(match[1]) < len(lines) - 2
    ):
        return None
    count = int(match[1])
    names, first = [line.strip() for line in lines[2 : 2 + count]], lines[2 + count].replace(",", " ").split()
    if (
        len(first) != count
        or not all(re.match(r"[^\W\d]", name) for name in names)
        or not re.match(r"[-+.\d]", first[0])
    ):
        return None
    parts = [re.split(r"\s{2,}|\t", name) for name in names]  # a unit may follow, after a gap
    keys = {"names": [part[0] for part in parts], "rows": (count + 3, END)}
    keys |= {"delimiter": "," if "," in lines[2 + count] else " "}
    return Declared("a GeoEAS file", keys, units={at: part[1] for at, part in enumerate(parts) if len(part) > 1})


def _sea_bird(lines: list[str], _: bytes) -> Declared | None:
    if not lines[0].startswith("*") or "*END*" not in (head := [line.strip() for line in lines]):
        return None
    end = head.index("*END*")
    text = "\n".join(head[:end])
    if not (columns := re.findall(r"(?m)^# name \d+ = ([^:\n]+):? *([^\[\n]*)(?:\[([^\]\n]*)\])?", text)):
        return None
    if re.search(r"(?m)^# file_type = binary", text):
        raise Refusal("It is a binary Sea-Bird file. Convert it to ASCII with SBE Data Processing's Translate.")
    keys: dict[str, Any] = {"names": [name.strip() for name, _, _ in columns], "rows": (end + 2, END)}
    is_fixed = len("".join(lines[end + 1 : end + 2]).rstrip()) == SEA_BIRD_WIDTH * len(columns)  # wide numbers touch
    keys |= {"widths": [SEA_BIRD_WIDTH] * len(columns)} if is_fixed else {"delimiter": " "}
    return Declared(
        "a Sea-Bird cast",
        keys,
        tuple(re.findall(r"(?m)^# bad_flag = (\S+)", text)),
        {at: unit.rpartition(",")[2].strip() for at, (_, _, unit) in enumerate(columns) if unit},
        {at: label.strip() for at, (_, label, _) in enumerate(columns)},
    )


def _toa5(lines: list[str], _: bytes) -> Declared | None:
    if not re.match(r'"?TOA5"?,', lines[0]):
        return None
    return Declared("a Campbell TOA5 table", {"delimiter": ",", "header": 2, "units": 3, "rows": (5, END)})


def _rdb(lines: list[str], _: bytes) -> Declared | None:
    """After the comments come the names, and then each column's width and type."""
    at = next((index for index, line in enumerate(lines[:-1]) if line.strip() and not line.startswith("#")), 0)
    if not re.fullmatch(r"\d*[sdn](\t\d*[sdn])+\s*", lines[at + 1], re.IGNORECASE):
        return None
    keys = {"delimiter": "\t", "header": at + 1, "rows": (at + 3, END), "comment": "#"}
    return Declared("a USGS RDB table", keys)


def _woce(lines: list[str], content: bytes) -> Declared | None:
    if not re.match(r"(CTD|BOTTLE),\d{6,8}", lines[0]):
        return None
    at = next((i for i, line in enumerate(lines) if i and not line.startswith("#") and "=" not in line), 0)
    end = content.rfind(b"\nEND_DATA")
    last = content.count(b"\n", 0, end) + 1 if end > 0 else END
    keys = {"delimiter": ",", "header": at + 1, "units": at + 2, "rows": (at + 3, last)}
    return Declared("a WOCE exchange file", keys, ("-999",))


READERS: tuple[Callable[[list[str], bytes], Declared | None], ...] = (_toa5, _sea_bird, _woce, _rdb, _geoeas)
