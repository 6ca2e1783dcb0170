"""Finds and fetches the files that a source names."""

from __future__ import annotations

import glob
import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from urllib.parse import urlsplit

from geopipe.errors import Refusal, suggest
from geopipe.host import user_cache, written
from geopipe.host.process import errors_only
from geopipe.records import frozen
from geopipe.sources.formats.shapefile_parts import SHAPEFILE_PARTS, bundled
from geopipe.sources.spec import Source

INLINE = "the recipe's table"
RETRIES, BUSY = 4, (429, 500, 502, 503, 504)


@frozen
class File:
    name: str  # as shown; never a path of this machine
    path: Path | None = None
    held: bytes = b""  # the content, where there is no path

    def in_memory(self) -> File:
        return File(self.name, held=self.content())

    @property
    def paths(self) -> list[Path]:
        """A shapefile is several."""
        if self.path is None or self.path.suffix.lower() != ".shp":
            return [self.path] if self.path else []
        cased = str.upper if self.path.suffix.isupper() else str.lower
        return [path for suffix in SHAPEFILE_PARTS if (path := self.path.with_suffix(cased(suffix))).is_file()]

    def content(self) -> bytes:
        try:
            if len(paths := self.paths) > 1:
                return bundled({path.suffix.lower(): path.read_bytes() for path in paths})
            return self.path.read_bytes() if self.path else self.held
        except OSError as error:
            raise Refusal(f"{self.name} cannot be read: {error.strerror}.", "path") from None

    def sha256(self) -> str:
        if self.path is None or len(self.paths) > 1:
            return hashlib.sha256(self.content()).hexdigest()
        try:
            with self.path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise Refusal(f"{self.name} cannot be read: {error.strerror}.", "path") from None


def is_pattern(name: str, folder: Path) -> bool:
    return bool(re.search(r"[*?[]", name)) and not os.path.exists(folder / name)


def matching(pattern: str, folder: Path) -> list[Path]:
    """In natural order (week-2 before week-10), without Office's lock files or anything that geopipe wrote."""
    found = (folder / name for name in glob.iglob(pattern, root_dir=folder, recursive=True))
    paths = written.not_ours(path for path in found if path.is_file() and not path.name.startswith("~$"))
    return sorted(paths, key=lambda path: (re.sub(r"\d+", lambda m: m[0].zfill(20), path.as_posix()), path))


def distinct_names(paths: list[Path]) -> list[str]:
    """Each path below the folder that they all share."""
    whole = [os.path.abspath(path) for path in paths]
    shared = os.path.commonpath([os.path.dirname(path) for path in whole])
    return [shown(Path(os.path.relpath(path, shared)).as_posix()) for path in whole]


def locate(source: Source, folder: Path, confined: bool = False) -> list[File]:
    """A confined recipe, one from a pack, can reach nothing outside its folder."""
    if source.table is not None:
        return [File(INLINE, held=source.table.encode(errors="replace"))]
    if confined and (source.url or any(map(escapes, source.path or ()))):
        raise Refusal("A packed recipe may read only the files in its pack.", "url" if source.url else "path")
    if source.url and source.sha256:
        name = urlsplit(source.url).path.rpartition("/")[2] or "download"
        return [File(name, _fetch(source.url, source.sha256.lower()))]
    if not source.path:
        raise Refusal("No data are given. Set `path`, `table` or `url`, or run with --data FILE.")
    paths = list(dict.fromkeys(path for name in source.path for path in _paths(name, folder)))
    if confined and not (paths := [path for path in paths if path != folder / written.PACK_INDEX]):
        raise Refusal("No file in the pack matches.", "path")
    return [File(name, path) for name, path in zip(distinct_names(paths), paths, strict=True)]


def shown(name: str) -> str:
    """A file's name with any bytes that are not UTF-8 written out."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def public_path(name: str) -> str:
    """An absolute path is cut to its last part, as is one that climbs far enough to name the machine's own folders."""
    path = PureWindowsPath(name)
    return f"…/{path.name}" if path.anchor or name.startswith("~/") or path.parts.count("..") > 2 else name


def public_url(url: str) -> str:
    """Without its query, where a key or a token goes."""
    return re.split("[?#]", url)[0]


def escapes(name: str) -> bool:
    path = PureWindowsPath(name)  # the stricter reading: either slash divides, and drives count
    return bool(path.anchor) or ":" in name or any(not part.strip(". ") for part in path.parts)


def _paths(name: str, folder: Path) -> list[Path]:
    name = name.replace("\\", "/")  # so that a recipe from Windows runs anywhere
    if os.path.isfile(folder / name):
        return [folder / name]
    if is_pattern(name, folder) and "\0" not in name:
        if found := matching(name, folder):
            return found
        raise Refusal(
            f"No file matches '{public_path(name)}'. Paths are relative to the recipe, and a pattern never matches "
            "geopipe's own output.",
            "path",
        )
    refusal = Refusal(f"There is no file '{public_path(name)}' (paths are relative to the recipe).", "path")
    with suppress(OSError, ValueError):
        refusal.private = suggest(Path(name).name, sorted(os.listdir((folder / name).parent))[:2000], "That folder has")
    raise refusal


def _download(url: str, target: str, _: object) -> None:
    import requests
    from requests.adapters import HTTPAdapter, Retry

    retry = Retry(RETRIES, connect=1, backoff_factor=0.5, status_forcelist=BUSY, respect_retry_after_header=False)
    with requests.Session() as session, open(target, "wb") as file:
        session.mount("http://", HTTPAdapter(max_retries=retry))
        session.mount("https://", HTTPAdapter(max_retries=retry))
        response = session.get(url, stream=True, timeout=60)
        response.raise_for_status()
        file.writelines(response.iter_content(1 << 20))


def _fetch(url: str, sha256: str) -> Path:
    import pooch

    try:
        with errors_only(pooch.get_logger()):
            folder = user_cache.folder() / "downloads"
            return Path(pooch.retrieve(url, f"sha256:{sha256}", sha256, folder, downloader=_download))
    except (OSError, ValueError) as error:
        if found := re.search(r"but got (\w+)", str(error)):
            raise Refusal(hash_mismatch(found[1]), "sha256") from None
        refusal = Refusal(f"The data could not be fetched from {public_url(url)}.", "url")
        refusal.private = re.sub(r"\?\S+", "", str(error))  # a build's log is seen by others too
        raise refusal from None


def hash_mismatch(found: str) -> str:
    return f"The data have the hash {found}, not the recipe's. If the change is intended, update `sha256`."
