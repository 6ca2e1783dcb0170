"""The drawing process: figures in from its parent, files' contents out."""

import gc
import os
import pickle
import sys
import threading
from importlib import import_module
from queue import SimpleQueue


def serve() -> None:
    gc.disable()
    import_module("geopipe.figures.sheet")
    from geopipe.figures.drawing import draw

    gc.freeze()
    gc.enable()
    answers: SimpleQueue[bytes | None] = SimpleQueue()
    # The parent collects only at the end, and a full pipe must not hold up the next figure.
    threading.Thread(target=_answer, args=(answers,), daemon=True).start()
    while True:
        try:
            job = pickle.load(sys.stdin.buffer)
        except (EOFError, pickle.UnpicklingError):
            os._exit(0)
        try:
            answers.put(draw(*job))
        except Exception:
            answers.put(None)


def _answer(answers: SimpleQueue[bytes | None]) -> None:
    while True:
        pickle.dump(answers.get(), sys.stdout.buffer)
        sys.stdout.buffer.flush()
