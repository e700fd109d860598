"""Reads charts from the parent until it closes the pipe, and answers each with 0, or the errno of a failed save."""

import errno
import gc
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress

from pipeline.present.charts.chart import Chart
from pipeline.present.charts.dashboard import Dashboard
from pipeline.present.charts.drawing import axis, bars, pie, table
from pipeline.present.charts.drawing.canvas import Canvas
from pipeline.present.charts.drawing.dashboard import dashboard

KINDS: dict[str, Callable[[Canvas, Chart], None]] = {
    "bars": bars.bars,
    "waterfall": bars.waterfall,
    "lines": axis.plot,
    "columns": axis.plot,
    "pie": pie.pie,
    "table": table.table,
}


def main() -> None:
    gc.freeze()  # So that the collections below skip the libraries.
    with suppress(EOFError, BrokenPipeError):
        while True:
            chart, path = pickle.load(sys.stdin.buffer)
            canvas = Canvas(chart.subtitle)
            (dashboard if isinstance(chart, Dashboard) else KINDS[chart.kind])(canvas, chart)
            canvas.footer(chart.footer)
            try:
                canvas.save(path)
            except OSError as error:
                print(error.errno or errno.EIO, flush=True)
            else:
                print(0, flush=True)
            gc.collect()  # A figure is a cycle that holds megabytes of pixels.


if __name__ == "__main__":
    main()
