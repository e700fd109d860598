"""Has charts drawn, one at a time, by a process of their own.

matplotlib is not thread-safe and holds the GIL while it draws, so even in a thread it would slow every other chat.
The process is a plain child on a pipe: unlike a multiprocessing pool, it does not import the caller's main module
again, and it ends when its parent is killed.
"""

import atexit
import os
import pickle
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path

from pipeline.present.charts.chart import Chart

_queue = ThreadPoolExecutor(1, "charts")


class DrawingFailed(Exception):
    """The drawing process died twice over one chart. Its traceback is on the standard error stream."""


def paint(chart: Chart, path: Path) -> Future[Path]:
    return _queue.submit(_paint, chart, path.absolute())


def warm_up() -> None:
    """Starts the process ahead of the first chart. For servers: it takes about a second."""
    _queue.submit(_process)


def _paint(chart: Chart, path: Path) -> Path:
    for _ in range(2):  # It may have been killed while it was idle.
        process = _process()
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError):
            process.stdin.write(pickle.dumps((chart, path)))
            process.stdin.flush()
            if line := process.stdout.readline():
                if code := int(line):
                    raise OSError(code, os.strerror(code))
                return path
        _stop()
    raise DrawingFailed(chart.kind)


@cache
def _process() -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", "-m", "pipeline.present.charts.drawing"]
    # In its own session, Ctrl+C does not reach it while the parent finishes the work in hand.
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)


@atexit.register
def _stop() -> None:
    if _process.cache_info().currsize:
        with suppress(BrokenPipeError), _process() as process:
            process.kill()
        _process.cache_clear()
