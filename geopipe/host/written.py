"""Knows the files that geopipe wrote, by the run.json in their output folder."""

from __future__ import annotations

import json
import re
import zipfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

MANIFEST = "run.json"
PACK_INDEX = "pack.json"
# A manifest can come from a stranger, so it may name only what a run could have written.
OURS = re.compile(
    r"report\.(html|md|pdf|docx)|results\.json|recipe\.resolved\.yaml|index\.html|summary\.csv"
    r"|figures/[\w.-]+\.(svg|pdf|png)|tables/[\w.-]+\.(csv|xlsx|parquet|geojson|gpkg|tif)"
)


def read_manifest(folder: Path) -> dict[str, Any] | None:
    try:
        listed = json.loads((folder / MANIFEST).read_bytes())
    except (OSError, ValueError, RecursionError):
        return None
    ours = isinstance(listed, dict) and listed.get("written_by") == "geopipe"
    return listed if ours and isinstance(listed.get("files"), dict) else None


def is_pack(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return PACK_INDEX in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False


def not_ours(paths: Iterable[Path]) -> list[Path]:
    """Those that are neither in a run's output nor a pack."""
    manifest_of = cache(read_manifest)

    def is_ours(path: Path) -> bool:
        if path.suffix.lower() == ".zip":
            return is_pack(path)
        path = path.resolve()
        folder = path.parent.parent if path.parent.name in ("figures", "tables") else path.parent
        listed, name = manifest_of(folder), path.relative_to(folder).as_posix()
        return listed is not None and (name == MANIFEST or name in listed["files"])

    return [path for path in paths if not is_ours(path)]
