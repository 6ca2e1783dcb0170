"""The `geopipe` command."""

from __future__ import annotations

import atexit
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress

from geopipe.host import tuning

BUG = 3
INTERRUPTED = 130


def invoke(arguments: Sequence[str]) -> int:
    """Run a command, and return its exit status."""
    import click

    from geopipe.cli import console
    from geopipe.cli.commands import geopipe
    from geopipe.errors import RecipeError

    try:
        return int(geopipe.main(list(arguments), "geopipe", standalone_mode=False, windows_expand_args=False) or 0)
    except RecipeError as error:
        console.complain(error.problems)
        return 2
    except click.ClickException as error:
        error.show()
        if "--each" in arguments and "extra argument" in error.message:
            console.say("Quote the pattern, so that the shell leaves it alone.", error=True)
        return 2
    except (click.Abort, KeyboardInterrupt):
        console.say("Interrupted. Any earlier output is unchanged.", error=True)
        return INTERRUPTED
    except MemoryError:
        console.say("There is not enough memory for these data. Use fewer rows or columns.", error=True)
        return 2
    except Exception:
        import traceback

        console.say(f"{traceback.format_exc()}\nThis is a bug in geopipe or a plugin, not in your recipe.", error=True)
        return BUG


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":  # the bare C locale, where no file could be named δ18O
        os.execve(
            sys.executable, [sys.executable, "-P", "-m", "geopipe", *sys.argv[1:]], os.environ | {"PYTHONUTF8": "1"}
        )
    tuning.at_start()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # tidy up, as for Ctrl-C
    status = invoke(sys.argv[1:])
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            stream.flush()
    os._exit(status)  # unloading the libraries in order would add a tenth of a second
