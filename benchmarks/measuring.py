"""Clocks and gauges that the benchmarks share."""

import shutil
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

HERE = Path(__file__).resolve().parent
GEOPIPE = shutil.which("geopipe", path=Path(sys.executable).parent)


def timed(action):
    """Its seconds, and what it returned."""
    started = time.perf_counter()
    result = action()
    return time.perf_counter() - started, result


def command(*words):
    return lambda: subprocess.run(list(map(str, words)), check=True, stdout=subprocess.DEVNULL)


def medians(actions, runs):
    """After a warm-up, and in turns, so that a busy moment slows every side."""
    rounds = [[timed(action)[0] for action in actions] for _ in range(runs + 1)]
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


def gauged(*words):
    """Seconds, and the peak of the resident memory of all its processes in MiB, read every 10 ms."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, words)), stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
        time.sleep(0.01)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, words)
    return time.perf_counter() - started, peak / 2**20


def row(*cells):
    """A line of a Markdown table."""
    print("| " + " | ".join(cells) + " |", flush=True)


def header(*names):
    print()
    row(*names)
    row(*["---"] * len(names))
