"""The versions that results depend on, found without importing the libraries."""

import platform
from functools import cache
from importlib.metadata import PackageNotFoundError, version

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
            found[name] = version(name)
        except PackageNotFoundError:
            continue
    return found


@cache
def core() -> dict[str, str]:
    return {"geopipe": __version__, "Python": platform.python_version()} | _installed(CORE)


@cache
def everything() -> dict[str, str]:
    return core() | _installed(OTHERS)
