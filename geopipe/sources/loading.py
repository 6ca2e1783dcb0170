"""Reads a source: each of its files, stacked by column name."""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

import numpy as np

from geopipe import wording
from geopipe.dataset import selectors, units
from geopipe.dataset.column import TEXT, Column, Labels, stack
from geopipe.dataset.spelling import fold
from geopipe.dataset.table import Dataset, Rows, Sampling
from geopipe.errors import Refusal
from geopipe.sources import fetching, presentation
from geopipe.sources.cells import qualifying, tokens
from geopipe.sources.cells.declarations import Declarations
from geopipe.sources.cells.raw import RawTable
from geopipe.sources.files import File, hash_mismatch
from geopipe.sources.formats import reader
from geopipe.sources.reading import Reading
from geopipe.sources.spec import Source

if TYPE_CHECKING:
    import pandas as pd


def read(source: Source, files: Sequence[File], typed: Collection[str] = ()) -> tuple[Dataset, list[Reading]]:
    """`typed` names the columns whose numbers must also be kept as text, since they serve as labels or keys."""
    declarations = Declarations(source, typed)
    readings = [Reading(file.name) for file in files]
    parts, rows, places = [], [], set()
    for file, reading in zip(files, readings, strict=True):
        try:
            table = _read_file(file, source, reading, declarations)
        except Refusal as refusal:
            refusal.message = f"In {file.name}: {refusal.message}"
            raise
        places.add((table.coordinates, table.crs))
        parts.append(declarations.columns(table))
        reading.rows = len(parts[-1][0])
        rows.append(Rows(np.arange(1, reading.rows + 1, dtype=np.int32), None, table.lines, None, table.line_word))
    if len({crs for coordinates, crs in places if coordinates}) > 1:
        raise Refusal("The files' points are in different coordinate systems. Save them all in one.", "path")
    if len(places) == 1 and table.coordinates and source.coordinates in (None, table.coordinates):
        source = source.model_copy(update={"coordinates": table.coordinates, "crs": source.crs or table.crs})
    many = len(files) > 1 or source.stacks
    columns, all_rows = _stacked(parts, rows, [file.name for file in files]) if many else (parts[0], rows[0])
    return _assemble(columns, all_rows, source, declarations), readings


def read_frame(source: Source, frame: pd.DataFrame, typed: Collection[str] = ()) -> tuple[Dataset, list[Reading]]:
    from geopipe.sources.formats import frames

    declarations = Declarations(source, typed)
    try:
        columns = declarations.columns(frames.from_frame(frame))
    except UnicodeError:
        raise Refusal(
            "The DataFrame holds text that is not valid Unicode. Read its file with the right encoding."
        ) from None
    digest = hashlib.sha256()
    for column in columns:
        digest.update(repr((column.name, column.scale, declarations.specs[column.name].levels)).encode())
        for array in (column.values if column.numeric else None, column.state):
            digest.update(b"" if array is None else np.ascontiguousarray(array).data)
        for labels in filter(None, (column.labels, column.stray)):
            digest.update(labels.codes.tobytes() + "\0".join(labels.names.tolist()).encode(errors="replace"))
    reading = Reading("a DataFrame", digest.hexdigest(), "given in Python", len(frame))
    return _assemble(columns, Rows(np.arange(1, len(frame) + 1)), source, declarations), [reading]


def _read_file(file: File, source: Source, reading: Reading, declarations: Declarations) -> RawTable:
    fetch = fetching.take(file)
    if source.sha256 and fetch.sha256.result() != source.sha256.lower():
        raise Refusal(hash_mismatch(fetch.sha256.result()), "sha256")
    table = reader.read(file.name, fetch.content.result(), source, reading, declarations.keeps_text)
    reading.sha256 = fetch.sha256.result()
    return table


def _stacked(parts: list[list[Column]], rows: list[Rows], names: list[str]) -> tuple[list[Column], Rows]:
    by_name: dict[str, dict[int, Column]] = {}
    for index, columns in enumerate(parts):
        own = {column.name for column in columns}
        for column in columns:
            # CU in one file is Cu in the next, but Co is not CO in a file that has both.
            same = (
                [name for name in by_name.keys() - own if fold(name) == fold(column.name)]
                if column.name not in by_name
                else []
            )
            by_name.setdefault(same[0] if len(same) == 1 and index not in by_name[same[0]] else column.name, {})[
                index
            ] = column
    sizes = [len(part) for part in rows]
    columns = [_stack_one(name, pieces, sizes, names) for name, pieces in by_name.items()]
    columns = _flawed_if_split_by_unit(columns, by_name)
    files = Labels(np.repeat(np.arange(len(names), dtype=np.int32), sizes), np.array(names, dtype=TEXT))
    columns.append(Column.of_text("file" if "file" not in by_name else "source file", files))
    lines = np.concatenate([part.numbers if part.lines is None else part.lines for part in rows])
    return columns, Rows(np.arange(1, sum(sizes) + 1), None, lines, files, rows[0].line_word)


def _flawed_if_split_by_unit(columns: list[Column], files_of: dict[str, dict[int, Column]]) -> list[Column]:
    """`Cu (ppm)` in one file and `Cu (ppb)` in the next are one column, and a step must not see half of it."""
    alike: dict[str, list[str]] = {}
    for column in columns:
        if label := tokens.split_unit(column.name)[0]:
            alike.setdefault(fold(label), []).append(column.name)
    flaws: dict[str, str] = {}
    for names in alike.values():
        holders = [index for name in names for index in files_of[name]]
        if len(names) > 1 and len(set(holders)) == len(holders):
            listed = wording.listing(map(repr, names))
            flaws |= dict.fromkeys(names, f"{listed} are in different files. Give them one heading and one unit there.")
    return [
        column.but(flaw=column.flaw or flaws[column.name]) if column.name in flaws else column for column in columns
    ]


def _stack_one(name: str, pieces: dict[int, Column], sizes: list[int], files: list[str]) -> Column:
    holding = {index: piece for index, piece in pieces.items() if not piece.missing.all()} or pieces
    first = next(iter(holding.values()))
    column = stack([holding[index] if index in holding else first.blank(size) for index, size in enumerate(sizes)])
    known = {units.canonical(piece.unit): (piece.unit, index) for index, piece in holding.items() if piece.unit}
    flaws = [f"In {files[index]}: {piece.flaw}" for index, piece in holding.items() if piece.flaw]
    if len(known) > 1:
        listed = wording.listing(f"{unit} in {files[index]}" for unit, index in known.values())
        flaws.append(
            f"'{name}' is in {listed}. Give it one `unit` under `data.columns`, and `derive` a new column that "
            "converts one file's rows, as in `Cu * (1 + 9999 * (file == 'b.csv'))`."
        )
    kinds = {piece.scale: index for index, piece in holding.items()}
    if len(kinds) > 1:
        listed = wording.listing(
            f"{'text' if s == 'nominal' else 'dates' if s == 'time' else 'numbers'} in {files[i]}"
            for s, i in kinds.items()
        )
        flaws.append(f"'{name}' holds {listed}. List codes in `missing` or `below`, or declare its `scale`.")
    return column.but(
        name=name,
        unit=next((unit for unit, _ in known.values()), None),
        scale=first.scale if column.numeric else "nominal",
        limit=first.limit if len({piece.limit for piece in holding.values()}) == 1 else None,
        flaw=flaws[0] if flaws else "",
    )


def _assemble(columns: list[Column], rows: Rows, source: Source, declarations: Declarations) -> Dataset:
    declarations.refuse_unmatched()
    names = [column.name for column in columns]
    special: dict[str, str | None] = {}
    for key in ("id", "order", "series"):
        wanted = getattr(source, key)
        special[key] = wanted and selectors.match_name(wanted, names)
        if wanted and not special[key]:
            if key == "id":
                raise selectors.unknown_column(wanted, names).under(key)
            special[key] = wanted  # a transform may add it
    for name in source.compositions.keys() & set(names):
        raise Refusal(f"'{name}' is already a column. Give the composition another name.", "compositions", name)
    finished = {c.name: declarations.finish(c, c.name == special["id"] != special["order"]) for c in columns}
    placing = {*special.values(), *(source.coordinates or ())}
    finished = qualifying.qualified(finished, declarations.specs, placing)
    finished = presentation.presented(finished, declarations.specs)
    ids = finished[special["id"]].as_labels() if special["id"] else None
    rows = Rows(rows.numbers, ids, rows.lines, rows.files, rows.line_word)
    sampling = Sampling(
        tuple(source.nested_in or ()),
        source.coordinates or (),
        source.crs,
        bool(source.independent),
        source.distances,
        gaps_settled=source.fill is not None,
    )
    return Dataset(
        finished, rows, dict(source.compositions), special["id"], special["order"], special["series"], sampling=sampling
    )
