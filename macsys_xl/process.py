"""Tuning for a process that is macsys-xl's own. The Python API leaves its caller's as it is."""

import gc
import os
import signal
import sys
from importlib import import_module

MOST_PROCESSES = 8


def prepare_process() -> None:
    sys.modules.setdefault("hypothesis", None)  # type: ignore[arg-type]  # or pandera imports it, if it is installed
    gc.set_threshold(1_000_000)  # a roster is millions of objects without cycles


def prepare_worker() -> None:
    prepare_process()
    import_module("polars")  # it sets a handler of its own
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C ends it at once, and not after the shares that are queued


def usable_cores() -> int:
    return min(os.cpu_count() or 1, MOST_PROCESSES)
