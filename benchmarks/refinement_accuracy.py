"""3D pose against the truth: on eight real views beside MediaPipe's own 3D, on HumanEva, and before phones.

Arguments choose among `views`, `humaneva` and `phones`; with none, all run. `validation` uses the splits on
which settings may be chosen, which leaves out the real views.
Those need MEDIAPIPE_PYTHON: a Python that has mediapipe==0.10.21.
"""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from refinement_game import figures, summary
from refinement_scenes import PHONES, Cmu, phone

from motrellis.core.comparison.distances import LIMBS
from motrellis.core.evaluation.pose_run import evaluate
from motrellis.core.evaluation.pose_scores import Motion, Score
from motrellis.core.evaluation.pose_sets import humaneva, opencap, pose2sim
from motrellis.core.retrieval.library import Library
from motrellis.core.trellis.refinement.refine import refine
from support import real_data, report, report_table

METHODS = ("published", "trellis", "lifter", "lifter-refined", "refined")
ABLATIONS = ("published:top", "published:path", "published:unary")
PHONE_TAKES = 10
COLUMNS = {
    "pa_mpjpe_mm": "PA-MPJPE, mm",
    "mpjpe_mm": "MPJPE, mm",
    "acceleration_error_m_s2": "acceleration error, m/s²",
    "foot_slide_mm_s": "foot slide, mm/s",
    "lost_frames": "lost frames",
}


def scored(clips, methods):
    found = evaluate(clips, methods, Library.open(real_data() / "mocap/cmu"))
    for remark in found.remarks:
        print(remark)
    return found.scores


def show(scores, baseline, target):
    found = {name: score.figures() for name, score in scores.items()}
    report_table({name: {title: row[key] for key, title in COLUMNS.items()} for name, row in found.items()})
    for key in ("pa_mpjpe_mm", "mpjpe_mm"):
        ratio = f"{found['refined'][key] / found[baseline][key]:.2f}×"
        report(f"`refined`, the default, over {baseline}: {COLUMNS[key]}", ratio, target)


def mediapipe(clips):
    python = os.environ.get("MEDIAPIPE_PYTHON") or sys.exit(__doc__)
    command = [python, Path(__file__).with_name("refinement_peer.py"), *(clip.video for clip in clips)]
    found = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    for clip, limbs in zip(clips, found, strict=True):
        poses = np.zeros((len(limbs), 15, 3))
        poses[:, LIMBS] = limbs
        yield clip.view, clip.errors(Motion(poses))


def views(_):
    folder = real_data() / "video/truth3d"
    clips = [*opencap(folder / "opencap"), *pose2sim(folder / "pose2sim")]
    with ThreadPoolExecutor() as pool:
        peer = pool.submit(Score.of, mediapipe(clips))
        scores = scored(clips, ("published:true-2d", *METHODS)) | {"MediaPipe": peer.result()}
    show(scores, "MediaPipe", "0.7× PA-MPJPE; the goal is 0.5×")
    print("PA-MPJPE of each view, in mm:")
    report_table(
        {
            name: {view: errors.aligned_mm.mean() for view, errors in scores[name].views.items()}
            for name in ("refined", "MediaPipe")
        }
    )


def markers(validation):
    clips = list(humaneva(real_data() / "video/truth3d/humaneva", "Train" if validation else "Validate"))
    show(scored(clips, (*ABLATIONS, *METHODS)), "published", "0.5×")


def phones(validation):
    cmu = Cmu("validation" if validation else "test")
    results = {kind: [] for kind in PHONES}
    for kind in PHONES:
        for staged in (phone(cmu, kind, seed) for seed in range(PHONE_TAKES)):
            refined = refine(staged.tracks.keypoints, staged.tracks.times, staged.size)
            results[kind].append(figures(staged, refined.positions, refined.cameras, aligned=True))
    report_table({kind: summary(each) for kind, each in results.items()})


if __name__ == "__main__":
    parts = {"views": views, "humaneva": markers, "phones": phones}
    for part in [name for name in parts if name in sys.argv] or parts:
        if part != "views" or "validation" not in sys.argv:
            print({"views": "Real views:", "humaneva": "HumanEva:", "phones": "Phones:"}[part])
            parts[part]("validation" in sys.argv)
