"""How well bodies are found without names and from markers, and how fast each format is read and written.

Run with `--timings` for the speeds alone.
"""

import json
import sys
import time
from collections import Counter
from dataclasses import replace

import numpy as np

from motrellis.core.errors import FileError
from motrellis.core.geometry.body import JOINTS
from motrellis.core.motion.formats.c3d import read_c3d
from motrellis.core.motion.identifying import examined_frames
from motrellis.core.motion.loading import WRITABLE_SUFFIXES, find_takes, load_take, save_take
from motrellis.core.motion.points import find_body
from motrellis.core.motion.retime import resample
from motrellis.core.motion.shape import match_shape
from support import empty_user_folders, real_data, report

MOCAP = real_data() / "mocap"
PLUG_IN_GAIT_CENTRES = ("HUP", "HUO", "RAO", "FEP", "FEO", "TIO")


def shapes():
    """Each rig with its names hidden, against the joints that its name table gives."""
    sets = {
        "dialects and originals": [*find_takes(MOCAP / "dialects"), *find_takes(MOCAP / "originals")],
        "every tenth CMU take": find_takes(MOCAP / "cmu")[5::10],
        "every fifth HDM05 cut": find_takes(MOCAP / "hdm05")[3::5],
    }
    for title, paths in sets.items():
        outcomes = Counter()
        for path in (path for path in paths if path.suffix in (".bvh", ".amc", ".glb")):
            take = load_take(path)
            skeleton, poses = take.skeleton, take.positions()[examined_frames(take.frame_count)]
            match = match_shape([""] * len(skeleton.names), skeleton.parents, poses)
            if match is None or match.doubt:
                outcomes["asked"] += 1
                continue
            found, true = ([rig.head, *rig.limbs] for rig in (match.rig, skeleton.rig))
            worst = np.linalg.norm(poses[:, found] - poses[:, true], axis=-1).mean(axis=0).max()
            outcomes["the same" if worst < 0.001 else "within 12 cm" if worst < 0.12 else "wrong"] += 1
        report(
            f"body by shape alone, {title}", ", ".join(f"{n} {what}" for what, n in outcomes.most_common())
        )


def by_joint(first, second):
    errors = np.linalg.norm(first - second, axis=-1).mean(axis=0) * 1000
    pairs = (errors[[3, 4, 5, 9, 10, 11]] + errors[[6, 7, 8, 12, 13, 14]]) / 2
    names = (JOINTS[joint].removeprefix("left_") for joint in (3, 4, 5, 9, 10, 11))
    return (
        f"{pairs.mean():.0f} mm ("
        + ", ".join(f"{a} {b:.0f}" for a, b in zip(names, pairs, strict=True))
        + ")"
    )


def markers():
    for path in sorted((MOCAP / "dialects" / "c3d_plugin_gait").glob("*.c3d")):
        points = read_c3d(path)
        bare = tuple("" if name[1:] in PLUG_IN_GAIT_CENTRES else name for name in points.names)
        ours, theirs = (find_body(each, path).body / 1000 for each in (replace(points, names=bare), points))
        report(f"joints from markers against Plug-in Gait's, {path.stem}", by_joint(ours, theirs))
    path = MOCAP / "dialects" / "c3d_cmu" / "02_01.c3d"
    fitted = load_take(MOCAP / "originals" / "cmu_amc" / "02" / "02_01.amc").body()
    # The two files' X axes are a quarter turn apart.
    fitted = fitted[..., [1, 0, 2]] * [-1, 1, 1]
    report("joints from markers against CMU's own skeleton, 02_01", by_joint(load_take(path).body(), fitted))

    points, random = read_c3d(path), np.random.default_rng(0)
    whole = find_body(points, path).body
    for frames in (12, 60):
        errors = []
        for _ in range(20):
            hidden = points.positions.copy()
            for marker in random.choice(len(points.names), 10, replace=False):
                start = random.integers(len(hidden) - frames)
                hidden[start : start + frames, marker] = np.nan
            moved = np.linalg.norm(find_body(replace(points, positions=hidden), path).body - whole, axis=-1)
            errors.append(moved[moved > 0.5])
        errors = np.concatenate(errors)
        report(
            f"joints that move when 10 markers vanish for {frames / 120:.1f} s each",
            f"{errors.mean():.0f} mm, 95% under {np.quantile(errors, 0.95):.0f} mm",
        )


def arrays(scratch):
    outcomes = Counter()
    for path in sorted((MOCAP / "nucla").glob("*/*.json")):
        np.save(scratch / "a.npy", np.array(json.loads(path.read_text())["skeletons"]))
        try:
            reading = load_take(scratch / "a.npy").reading
            outcomes[f"{reading.rig}, {reading.unit_name}, {reading.up_axis} up"] += 1
        except FileError:
            outcomes["asked"] += 1
    report("Northwestern-UCLA as bare arrays", "; ".join(f"{n} {what}" for what, n in outcomes.most_common()))


def timings(scratch):
    walk = load_take(MOCAP / "originals" / "cmu_amc" / "02" / "02_01.amc")
    save_take(walk, scratch / "warm.bvh")
    for seconds in (3, 600):
        take = resample(walk, np.arange(seconds * 120) % walk.frame_count, 120)
        for suffix in WRITABLE_SUFFIXES:
            path, started = scratch / f"take{suffix}", time.process_time()
            save_take(take, path)
            written = time.process_time()
            if suffix != ".csv":
                load_take(path)
            read = "" if suffix == ".csv" else f", read in {(time.process_time() - written) * 1000:,.0f} ms"
            report(
                f"{seconds} s at 120 fps as {suffix}",
                f"written in {(written - started) * 1000:,.0f} ms{read}",
            )


if __name__ == "__main__":
    with empty_user_folders() as folder:
        if "--timings" not in sys.argv:
            shapes()
            markers()
            arrays(folder)
        timings(folder)
