"""Ten times CMU: the time and memory of indexing, opening, searching, adding a take and moving the folder.

Each CMU take is written ten times, each at a speed of its own and with one number changed, so that no two
files give the same motion. Memory is the sum over the command and its workers, mapped pages included.

    python benchmarks/collection_scale.py [--features pose] [--keep FOLDER]
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from motrellis.core.features.choices import DEFAULT_FEATURE, load_feature
from motrellis.core.motion.loading import find_takes
from motrellis.core.retrieval.index import open_index
from motrellis.core.retrieval.library import Library
from support import empty_user_folders, median_seconds, real_data, report

TIMES = 10
MOTRELLIS = [sys.executable, "-m", "motrellis.main"]


def write_library(folder):
    chance, cmu = random.Random(0), real_data() / "mocap/cmu"
    for path in find_takes(cmu):
        head, frame_time, rows = re.split(r"(?<=Frame Time: )(\S+)", path.read_text(), maxsplit=1)
        *first, last = rows.rstrip().split("\n")
        x, rest = last.split(" ", 1)
        for number in range(TIMES):
            copy = folder / str(number) / path.relative_to(cmu)
            copy.parent.mkdir(parents=True, exist_ok=True)
            slowed = float(frame_time) * chance.uniform(0.8, 1.2)
            lines = [*first, f"{float(x) + chance.random():.6f} {rest}"]
            copy.write_text(f"{head}{slowed:.7f}" + "\n".join(lines) + "\n")


def measured(name, *arguments, target=""):
    """Run a command, report its time and memory, and return what it printed."""
    started, peak, cpu = time.perf_counter(), 0, {}
    with psutil.Popen([*MOTRELLIS, *map(str, arguments)], stdout=subprocess.PIPE, text=True) as command:
        while command.poll() is None:
            with suppress(psutil.Error):
                family = [command, *command.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
                cpu |= {each.pid: sum(each.cpu_times()[:2]) for each in family}
            time.sleep(0.05)
        assert command.returncode == 0
        spent = f"{time.perf_counter() - started:.1f} s ({sum(cpu.values()):.1f} s of CPU)"
        report(name, f"{spent}, {peak / 1e6:,.0f} MB", target)
        return command.stdout.read()


def main(folder, features):
    options = ["--features", features]
    if not folder.exists():
        write_library(folder)
    print(measured("indexing from the files", "index", folder, *options, target="2,000 MB"), end="")

    def opened():
        return open_index(Library.open(folder), feature=load_feature(features))

    library = opened().library
    samples = sum({take.motion: len(library.body(take)) for take in library.takes}.values())
    report("distinct motion", f"{samples / 24 / 3600:.1f} hours")
    started = time.process_time()
    spent = f"{median_seconds(opened):.2f} s ({(time.process_time() - started) / 5:.2f} s of CPU)"
    report("opening the library and its index", spent, "1 s")

    query = [real_data() / "mocap/cmu/02/02_01.bvh", "--frames", "1:49", "--json", "--no-paths", *options]
    printed = measured(
        "the search command, 2 s query", "search", *query, "--library", folder, target="2,000 MB"
    )
    report("of which the search", f"{json.loads(printed)['seconds']:.2f} s")

    added, moved = folder / "added.bvh", folder.with_name("moved")
    added.write_bytes(query[0].read_bytes())
    measured("indexing after adding a take", "index", folder, *options)
    added.unlink()
    folder.rename(moved)
    measured("indexing after moving the folder", "index", moved, *options)
    moved.rename(folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--features", default=DEFAULT_FEATURE)
    parser.add_argument("--keep", type=Path, help="Keep the takes and the cache here, for another run.")
    given = parser.parse_args()
    with empty_user_folders() as scratch:
        if given.keep:
            os.environ["MOTRELLIS_CACHE_DIR"] = str(given.keep / "cache")
        main((given.keep or scratch) / "takes", given.features)
