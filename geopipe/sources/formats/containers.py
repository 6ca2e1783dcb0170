"""Takes a file out of its compression, and says what kind of file it is."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import IO, Any

from geopipe import wording
from geopipe.dataset.selectors import match_name
from geopipe.errors import Refusal, suggest
from geopipe.sources.formats.shapefile_parts import SHAPEFILE_PARTS, bundled
from geopipe.sources.reading import Doubt
from geopipe.sources.spec import Format

MOST_UNPACKED = 2_000_000_000
EXTENSIONS: dict[Format, tuple[str, ...]] = {
    "excel": (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    "las": (".las",),
    "mat": (".mat",),
    "parquet": (".parquet", ".pq"),
    "json": (".json", ".jsonl", ".ndjson", ".geojson"),
    "shapefile": (".shp",),
}
SIGNATURES: dict[bytes, Format] = {
    b"SQLite format 3\0": "sqlite",
    b"PAR1": "parquet",
    b"MATLAB ": "mat",
    b"\xd0\xcf\x11\xe0": "excel",
}
COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
# What is not read, by how it starts.
OTHERS = {
    (b"CDF\x01", b"CDF\x02", b"CDF\x05"): "a NetCDF file",
    (b"\x89HDF",): "an HDF5 or NetCDF-4 file",
    (b"\x0e\x03\x13\x01",): "an HDF4 file",
    (b"GRIB",): "a GRIB file",
    (b"LASF",): "a lidar point cloud, not a LAS well log",
    (b"II*\0", b"MM\0*", b"II+\0"): "a TIFF or GeoTIFF image",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8"): "a picture",
    (b"%PDF",): "a PDF document",
    (b"RDX", b"X\n\0\0"): "a file of R objects",
    (b"\x93NUMPY",): "a NumPy array",
    (b"ARROW1",): "an Arrow or Feather file",
    (b"\0\x01\0\0Standard ",): "an Access database",
    (b"7z\xbc\xaf", b"Rar!", b"\x28\xb5\x2f\xfd"): "a 7z, RAR or Zstandard archive",
}


def chosen(names: list[str], wanted: str | None, plural: str) -> str:
    """The one that `layer` names, which is needed only if there are several."""
    if wanted is None and len(names) == 1:
        return names[0]
    if wanted is None:
        listed = wording.listing(map(repr, names), most=50)
        message = f"It holds several {plural}: {listed}. Choose one with `layer` under `data`."
        raise Doubt(message, {"layer": names[0]}, f"the first of {wording.listing(names, 12)}")
    if (found := match_name(wanted, names)) is None:
        raise Refusal(f"It holds no '{wanted}'. {suggest(wanted, names, f'Its {plural} are')}", "layer")
    return found


def format_of(name: str, content: bytes = b"") -> Format:
    if signed := next((form for start, form in SIGNATURES.items() if content.startswith(start)), None):
        return signed
    other = next((kind for starts, kind in OTHERS.items() if content.startswith(starts)), None)
    if other or content[257:262] == b"ustar":
        raise Refusal(f"It is {other or 'a tar archive'}, which geopipe does not read. Save its table as CSV.")
    suffix = PurePosixPath(name).suffix.lower()
    return next((form for form, suffixes in EXTENSIONS.items() if suffix in suffixes), "text")


def opened(name: str, content: bytes, layer: str | None) -> tuple[Format, bytes, str | None]:
    """The format, the content without its compression, and `layer` unless it chose a member of a zip."""
    try:
        if opener := next((opener for start, opener in COMPRESSIONS.items() if content.startswith(start)), None):
            name, content = PurePosixPath(name).stem, _within_limit(opener(io.BytesIO(content)))
        if not content.startswith(b"PK\x03\x04") or format_of(name) == "excel":
            return format_of(name, content), content, layer
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return _member(archive, content, layer)
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, RuntimeError, ValueError) as error:
        raise Refusal(f"It cannot be unpacked ({error}). Fetch it again, or unpack it yourself.") from None


def _within_limit(stream: IO[bytes]) -> bytes:
    unpacked = io.BytesIO()
    while unpacked.write(stream.read(1 << 24)):
        if unpacked.tell() > MOST_UNPACKED:
            raise _too_large()
    return unpacked.getvalue()


def _too_large() -> Refusal:
    return Refusal(f"Unpacked, it is over {MOST_UNPACKED // 10**9} GB. Unpack it yourself, to read it anyway.")


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.file_size > MOST_UNPACKED:
        raise _too_large()
    return _within_limit(archive.open(member))


def _member(archive: zipfile.ZipFile, content: bytes, layer: str | None) -> tuple[Format, bytes, str | None]:
    members = {PurePosixPath(i.filename): i for i in archive.infolist() if i.filename and not i.is_dir()}
    paths = [path for path in members if not any(part.startswith((".", "__MACOSX")) for part in path.parts)]
    if {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"} & set(archive.namelist()):
        return "excel", content, layer
    if "word/document.xml" in archive.namelist():
        raise Refusal("It is a Word document, which geopipe does not read. Copy its table into a spreadsheet.")
    shapes = [path for path in paths if path.suffix.lower() == ".shp"]
    tables = [p for p in paths if p in shapes or not any(p.name.startswith(f"{shape.stem}.") for shape in shapes)]
    if not tables:
        raise Refusal("The archive is empty.")
    short = [path for path in tables if layer in (path.name, path.stem)]
    path = short[0] if len(short) == 1 else PurePosixPath(chosen(list(map(str, tables)), layer, "files"))
    if path not in shapes:
        content = _unpacked(archive, members[path])
        return format_of(path.name, content), content, None
    parts = {p.suffix.lower(): p for p in paths if p.with_suffix("") == path.with_suffix("")}
    held = {suffix: _unpacked(archive, members[parts[suffix]]) for suffix in SHAPEFILE_PARTS if suffix in parts}
    return "shapefile", bundled(held), None
