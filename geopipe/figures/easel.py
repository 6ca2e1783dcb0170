"""Where figures get drawn: here, or for PDF and PNG in a second process, which loads matplotlib meanwhile."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from geopipe.figures.spec import Figure
    from geopipe.figures.theme import Theme

Drawing = Callable[[], bytes]  # waits for the file's content


def _draw_here(*job: Any) -> bytes:
    from geopipe.figures.drawing import draw

    return draw(*job)


class Easel:
    """Draws in this process, when the result is asked for."""

    def submit(self, figure: Figure, form: str, width_mm: float, dpi: int, theme: Theme) -> Drawing:
        return cache(partial(_draw_here, figure, form, width_mm, dpi, theme))

    def warm_up(self) -> None:
        """Says that PDF or PNG will be asked for."""

    def close(self) -> None:
        pass


class ProcessEasel(Easel):
    """A plain child process, so it needs neither fork nor a `__main__` guard. It ends when its input closes."""

    def __init__(self) -> None:
        self.child: subprocess.Popen[bytes] | None = None

    def warm_up(self) -> None:
        if self.child:
            return
        # -P keeps the current folder, which may hold a stranger's files, off the child's import path.
        home = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
        start = "import sys; sys.path.append(sys.argv[1]); from geopipe.figures.worker import serve; serve()"
        self.child = subprocess.Popen(
            [sys.executable, "-P", "-c", start, home],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )
        self.jobs: SimpleQueue[bytes] = SimpleQueue()
        self.submitted = 0
        self.answers: list[bytes | None] = []
        threading.Thread(target=self._send, daemon=True).start()

    def _send(self) -> None:
        assert self.child and self.child.stdin
        with suppress(OSError), self.child.stdin as pipe:
            for job in iter(self.jobs.get, b""):
                pipe.write(job)
                pipe.flush()

    def submit(self, figure: Figure, form: str, width_mm: float, dpi: int, theme: Theme) -> Drawing:
        if form == "svg" or not self.child:
            return super().submit(figure, form, width_mm, dpi, theme)
        self.jobs.put(pickle.dumps((figure, form, width_mm, dpi, theme)))
        self.submitted += 1
        return partial(self._collect, self.submitted - 1, super().submit(figure, form, width_mm, dpi, theme))

    def _collect(self, index: int, fallback: Drawing) -> bytes:
        assert self.child and self.child.stdout
        with suppress(EOFError, pickle.UnpicklingError):
            while len(self.answers) <= index:
                self.answers.append(pickle.load(self.child.stdout))
        # If the child failed, drawing here either works or raises the error where it can be reported.
        return (self.answers[index] if index < len(self.answers) else None) or fallback()

    def close(self) -> None:
        if not self.child:
            return
        assert self.child.stdout
        self.jobs.put(b"")
        self.child.kill()
        self.child.wait()
        self.child.stdout.close()
