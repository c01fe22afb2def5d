"""Tracking one person from the bare file, beside MediaPipe with the same model: speed, and who is found.

uv venv ../mediapipe --python 3.11 && uv pip install --python ../mediapipe mediapipe==0.10.21
MEDIAPIPE_PYTHON=../mediapipe/bin/python python benchmarks/tracking.py
"""

import csv
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

import numpy as np

from motrellis.core.downloads.pose_model import model_folder
from motrellis.core.people.tracking import track_video
from support import empty_user_folders, real_data, report

WHOLE = (0, 10**9)
CLEAR_CLIPS = (
    "truth3d/opencap/walk/cam0.mov",
    "truth3d/opencap/squat/cam1.mov",
    "queries/punch_person01_d1.avi",
)


def track(path, start, stop):
    started = time.perf_counter(), time.process_time()
    tracks = track_video(Path(path), frames=(start, stop))
    found = tracks.present().sum() if tracks.people else 0
    frames = min(stop, tracks.frame_count) - start
    return time.perf_counter() - started[0], time.process_time() - started[1], frames, found


def compare(title, clips, peer_python):
    command = [peer_python, Path(__file__).with_name("tracking_peer.py"), json.dumps(clips)]
    peer = np.array(json.loads(subprocess.run(command, capture_output=True, check=True).stdout))
    ours = np.array([track(*clip) for clip in clips])
    for name, runs in (("Motrellis", ours), ("MediaPipe", peer)):
        seconds, cpu_seconds, frames, found = runs.sum(axis=0)
        report(f"{title}, {name}", f"{frames / seconds:.0f} fps, {frames / cpu_seconds:.0f} a CPU second")
        report("  frames with a pose; clips with nobody", f"{found / frames:.1%}; {(runs[:, 3] == 0).sum()}")
    return peer[:, 0].sum() / ours[:, 0].sum()


def main():
    peer_python = os.environ.get("MEDIAPIPE_PYTHON") or sys.exit(__doc__)
    videos = real_data() / "video"
    with (videos / "queries/queries.csv").open() as table:
        queries = [
            (str(videos / "queries" / row["file"]), int(row["start"] or 0), int(row["stop"] or WHOLE[1]))
            for row in csv.DictReader(table)
        ]
    with mock.patch.dict(os.environ, MOTRELLIS_POSE_MODEL=str(model_folder())), empty_user_folders():
        clear = [(str(videos / name), *WHOLE) for name in CLEAR_CLIPS]
        report("Speed against MediaPipe", f"{compare('One clear person', clear, peer_python):.2f}×", "1×")
        report("Speed against MediaPipe", f"{compare(f'{len(queries)} queries', queries, peer_python):.2f}×")


if __name__ == "__main__":
    main()
