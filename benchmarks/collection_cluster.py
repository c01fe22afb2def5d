"""The six commands on a loopback Dask cluster that loses a worker in each, against local runs.

The local run, the cluster's client and its workers each have a cache of their own.
"""

import json
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

from motrellis.core.motion.loading import find_takes
from motrellis.core.retrieval.index import open_index
from motrellis.core.retrieval.library import Library
from support import empty_user_folders, real_data, report

CLUSTERS = Path(__file__).parents[1] / "tests/support/clusters.py"
COURT = "nba_phx_mil_10fps"


def gather(folder):
    """Clips of one name in two folders, a file that is no video, and a small library."""
    for day, clip in {"monday": "sit_05", "tuesday": "run_01"}.items():
        videos, courts = folder / "videos" / day, folder / "courts" / day
        videos.mkdir(parents=True)
        courts.mkdir(parents=True)
        shutil.copy(real_data() / f"video/queries/{clip}.avi", videos / "clip.avi")
        shutil.copy(real_data() / f"court/clips/{COURT}.mp4", courts)
        shutil.copy(Path(__file__).parent / f"court_labels/{COURT}.clicks.csv", courts)
    (folder / "videos/bad.mp4").write_text("not a video")
    (folder / "library").mkdir()
    for take in find_takes(real_data() / "mocap/cmu")[::60]:
        shutil.copy(take, folder / "library")


def results(name, folder, printed):
    """Every number and text that a run gave."""
    if name == "search":
        assert '"matches"' in printed
        return {
            "lines": np.array(
                [json.dumps(json.loads(line) | {"seconds": 0}) for line in printed.splitlines()]
            )
        }
    if name == "index":
        index = open_index(Library.open(folder.parents[1] / "library"))
        return {take.file: index.stored[take.motion].copy() for take in index.library.takes}
    found = {}
    for path in folder.rglob("*.npz"):
        with np.load(path) as arrays:
            found |= {(path.relative_to(folder), key): arrays[key] for key in arrays.files}
    return found


def difference(first, second):
    if first.dtype.kind not in "fiu":
        return 0 if np.array_equal(first, second) else np.inf
    if first.shape != second.shape or not np.array_equal(np.isnan(first), np.isnan(second)):
        return np.inf
    return np.nanmax(np.abs(first.astype(float) - second), initial=0)


def main(scratch, address):
    commands = {
        "index": "library",
        "convert": "library {out}/convert --to npz",
        "track": "videos -o {out}/track",
        "search": "videos --library library --json",
        "calibrate": "courts --court nba --clicks courts -o {out}/calibrate --to npz",
        "reconstruct": "videos --library library --tracks {out}/track -o {out}/reconstruct",
    }
    for name in sys.argv[1:] or commands:
        runs = []
        for out, more in ("local", []), ("remote", ["--cluster", address]):
            os.environ["MOTRELLIS_CACHE_DIR"] = str(scratch / f"{out}-cache")
            (scratch / "workers/kill").touch()
            command = [sys.executable, "-m", "motrellis.main", name, *commands[name].format(out=out).split()]
            done = subprocess.run([*command, *more], cwd=scratch, capture_output=True, text=True)
            assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr
            runs.append((done.returncode, results(name, scratch / out / name, done.stdout)))
        (local_status, local), (status, remote) = runs
        assert not (scratch / "workers/kill").exists(), "no worker was killed"
        assert local and local.keys() == remote.keys() and status == local_status
        worst = max(difference(local[key], remote[key]) for key in local)
        report(f"{name}: status {status}, {len(local)} arrays; largest difference", f"{worst:g}", "0")


if __name__ == "__main__":
    with empty_user_folders() as scratch:
        gather(scratch)
        (scratch / "workers").mkdir()
        with runpy.run_path(str(CLUSTERS))["loopback_cluster"](scratch / "workers") as address:
            main(scratch, address)
