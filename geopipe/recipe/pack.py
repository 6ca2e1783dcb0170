"""Opens a pack, which may come from a stranger."""

from __future__ import annotations

import json
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from geopipe import limits
from geopipe.errors import Problem, RecipeError
from geopipe.host.written import PACK_INDEX
from geopipe.recipe import loading
from geopipe.recipe.model import Recipe
from geopipe.records import frozen
from geopipe.sources.files import escapes

FORMAT = 1
RESULTS = "results"


@frozen
class Pack:
    path: Path
    folder: Path
    recipe_name: str

    def recipe(self, params: Mapping[str, Any] | None = None, given_tables: Collection[str] = ()) -> Recipe:
        loaded = loading.load(self.folder / self.recipe_name, params, f"{self.path}/{self.recipe_name}", given_tables)
        return replace(loaded, path=self.path, confined=True)


@contextmanager
def unpacked(path: Path) -> Iterator[Pack]:
    with tempfile.TemporaryDirectory(prefix="geopipe-") as scratch:
        folder = Path(scratch)
        try:
            with zipfile.ZipFile(path) as archive:
                _extract(archive, folder)
            name = _recipe_name(folder)
        except (OSError, ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            reason = getattr(error, "strerror", None) or error
            raise RecipeError([Problem(f"The pack cannot be opened: {reason}.", str(path))]) from None
        yield Pack(path, folder, name)


def _extract(archive: zipfile.ZipFile, folder: Path) -> None:
    members = archive.infolist()
    # zipfile never yields more than a member's declared size, so these sizes can be relied on.
    if len(members) > limits.PACK_FILES or sum(member.file_size for member in members) > limits.PACK_BYTES:
        raise ValueError(
            f"it unpacks past the limit of {limits.PACK_BYTES // 10**6:,} MB or {limits.PACK_FILES:,} files"
        )
    for member in members:
        if escapes(member.filename):
            raise ValueError(f"'{member.filename}' would lie outside it")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(f"'{member.filename}' is compressed by a method whose memory cannot be bounded")
    for member in members:
        if not member.is_dir():
            target = folder / member.filename
            target.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(member) as source, target.open("wb") as file:  # always a plain file, never a link
                shutil.copyfileobj(source, file)


def _recipe_name(folder: Path) -> str:
    index = json.loads((folder / PACK_INDEX).read_bytes()) if (folder / PACK_INDEX).is_file() else None
    if not isinstance(index, dict) or not isinstance(name := index.get("recipe"), str) or escapes(name):
        raise ValueError("it was not made by `geopipe pack`")
    if index.get("format") != FORMAT:
        raise ValueError(
            f"it is in format {index.get('format')}, and this geopipe reads format {FORMAT}. Upgrade geopipe"
        )
    return name
