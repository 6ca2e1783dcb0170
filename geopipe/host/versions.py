"""The versions that results depend on, found without importing the libraries."""

import platform
import re
from functools import cache
from importlib.metadata import PackageNotFoundError, distribution

from geopipe import __version__

CORE = ("numpy", "scipy", "pandas", "matplotlib")
OTHERS = (
    "fastcluster",
    "python-calamine",
    "lasio",
    "pydantic",
    "Jinja2",
    "XlsxWriter",
    "pyarrow",
    "pyogrio",
    "pyproj",
    "rasterio",
    "typst",
)


def _installed(names: tuple[str, ...]) -> dict[str, str]:
    found = {}
    for name in names:
        try:
            own = distribution(name)
        except PackageNotFoundError:
            continue
        # `own.version` parses every field, and SciPy's hold hundreds of lines of licences.
        stated = re.search(r"(?m)^Version: (\S+)", own.read_text("METADATA") or "")
        found[name] = stated[1] if stated else own.version
    return found


@cache
def core() -> dict[str, str]:
    return {"geopipe": __version__, "Python": platform.python_version()} | _installed(CORE)


@cache
def everything() -> dict[str, str]:
    return core() | _installed(OTHERS)
