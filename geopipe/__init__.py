"""From a geoscience data file to conclusions that you can defend, by a YAML recipe."""

from typing import TYPE_CHECKING, Any

from geopipe.errors import RecipeError

if TYPE_CHECKING:
    from geopipe.api import Run, run

__version__ = "0.2.0"
__all__ = ["RecipeError", "Run", "__version__", "run"]


def __getattr__(name: str) -> Any:
    # Deferred, so that the command line and the drawing process load only what they use.
    if name in ("run", "Run"):
        from geopipe import api

        return getattr(api, name)
    raise AttributeError(f"module 'geopipe' has no attribute {name!r}")
