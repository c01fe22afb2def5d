"""What the benchmarks share: the data folder, timing and one way to print a figure."""

import os
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from unittest import mock


def real_data():
    folder = os.environ.get("MOTRELLIS_TEST_DATA")
    if not folder:
        sys.exit("Set MOTRELLIS_TEST_DATA to the folder of real test data.")
    return Path(folder)


@contextmanager
def empty_user_folders():
    """Run with an empty cache and data folder, and yield a scratch folder."""
    with tempfile.TemporaryDirectory() as scratch:
        folders = {"MOTRELLIS_CACHE_DIR": f"{scratch}/cache", "MOTRELLIS_DATA_DIR": f"{scratch}/data"}
        with mock.patch.dict(os.environ, folders):
            yield Path(scratch)


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def median_seconds(work, repeats=5):
    return statistics.median(seconds(work) for _ in range(repeats))


def report(name, value, target=""):
    """The tabs let figures.py make a table of these lines."""
    print(f"{name:<64}\t{value}\t{f'target: {target}' if target else ''}", flush=True)


def report_table(rows):
    """`rows` gives each row's numbers by column."""
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    print(f"| | {' | '.join(columns)} |")
    for name, row in rows.items():
        cells = ("" if row.get(column) is None else f"{row[column]:.1f}" for column in columns)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
