"""Following boxed people: beside OpenCV's trackers and MediaPipe, and on sheets for counting slips.

    MEDIAPIPE_PYTHON=../mediapipe/bin/python python benchmarks/people.py [speed] [otb] [sheets]

`speed` takes about a minute and a half. `sheets` writes pictures into the current folder. See tracking.py for
the peers' environment.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

import cv2
import numpy as np

from motrellis.core.court.clicks import read_clicks
from motrellis.core.court.propagation.calibrate import calibrate_video
from motrellis.core.court.template import load_court
from motrellis.core.downloads.pose_model import model_folder
from motrellis.core.evaluation.pose_sets import find_sets
from motrellis.core.geometry.body import JOINTS
from motrellis.core.people.blazepose import NAMES
from motrellis.core.people.boxes import read_boxes
from motrellis.core.people.corrections import Corrections, Swap
from motrellis.core.people.doubts import doubts
from motrellis.core.people.tracking import track_video
from motrellis.core.people.tracks import Box, boxes_around, intersection_over_union
from motrellis.core.video.reader import open_video
from motrellis.core.video.writer import write_video
from support import empty_user_folders, real_data, report, seconds

CLIPS = real_data() / "court/clips"
GAME, GAME_FRAMES = CLIPS / "nba_nyk_bos.mp4", (0, 500)
TILE, MOSAIC_FRAMES, MOSAIC_FPS = 360, 90, 30
LIMBS = JOINTS[3:]


def peer(*task):
    python = os.environ.get("MEDIAPIPE_PYTHON") or sys.exit(__doc__)
    command = [python, Path(__file__).with_name("people_peer.py"), json.dumps(task, default=str)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def timed(work):
    started = time.perf_counter(), time.process_time()
    return work(), (time.perf_counter() - started[0], time.process_time() - started[1])


def otb():
    corners = np.loadtxt(CLIPS / "otb_basketball.vot_groundtruth.txt", delimiter=",").reshape(-1, 4, 2)
    truth = np.hstack([corners.min(axis=1), np.ptp(corners, axis=1)])
    path, first = CLIPS / "otb_basketball.mp4", truth[0].tolist()
    found = {"Motrellis": track_video(path, [Box(0, 1, *first)]).boxes[0]} | peer("boxes", path, first)
    for name, boxes in found.items():
        overlap = np.nan_to_num(intersection_over_union(np.array(boxes), truth))
        share = f"{(overlap > 0.5).mean():.1%}; mean IoU {overlap.mean():.2f}"
        report(f"otb_basketball, frames with IoU over 0.5: {name}", share, "90%" * (name == "Motrellis"))


def mosaic(path):
    """The eight views that have true 2D, side by side in one video. Short ones play forth and back."""
    clips = find_sets(real_data() / "video/truth3d")["video"]
    film, truth, windows = np.zeros((MOSAIC_FRAMES, 2 * TILE, 4 * TILE, 3), np.uint8), [], []
    for index, clip in enumerate(clips):
        left, top = index % 4 * TILE, index // 4 * TILE
        points = clip.true_2d[:, 3:]
        low, high = np.nanmin(points[clip.scored], axis=(0, 1)), np.nanmax(points[clip.scored], axis=(0, 1))
        scale = TILE / (1.45 * (high - low).max())
        matrix = np.column_stack([np.eye(2) * scale, TILE * np.array([0.5, 0.54]) - scale * (low + high) / 2])
        with open_video(clip.video) as video:
            usable = np.flatnonzero(clip.scored[: video.frame_count])
            forth = np.arange(usable[0], usable[-1] + 1, round(video.fps / MOSAIC_FPS))[:MOSAIC_FRAMES]
            tiles = [
                cv2.warpAffine(cv2.blur(video.frame(each), (3, 3)), matrix, (TILE, TILE)) for each in forth
            ]
        order = np.pad(np.arange(len(forth)), (0, MOSAIC_FRAMES - len(forth)), "reflect")
        film[:, top : top + TILE, left : left + TILE] = np.array(tiles)[order]
        placed = points * scale + matrix[:, 2] + np.array([left, top])
        truth.append(np.where(clip.scored[:, None, None], placed, np.nan)[forth[order]])
        windows.append((left, top, left + TILE, top + TILE))
    write_video(path, film, MOSAIC_FPS)
    return np.array(truth), windows


def box_round(joints, person):
    x, y, width, height = boxes_around(joints).tolist()
    return Box(0, person, x, y - 0.15 * height, width, 1.15 * height)


def speed(scratch):
    path = scratch / "mosaic.mp4"
    truth, windows = mosaic(path)
    tracks, spent = timed(
        lambda: track_video(path, [box_round(own[0], row) for row, own in enumerate(truth)])
    )
    theirs = peer("poses", path, windows)
    runs = {
        "Motrellis": (tracks.keypoints[..., :2], spent),
        "MediaPipe": (theirs["keypoints"], theirs["seconds"]),
    }
    limbs = [NAMES.index(name) for name in LIMBS]
    heights = np.nanmedian(np.ptp(truth[..., 1], axis=2), axis=1)[:, None, None]
    errors = {
        name: np.linalg.norm(np.array(points)[:, :, limbs] - truth, axis=-1) / heights
        for name, (points, _) in runs.items()
    }
    both, scored = np.isfinite(sum(errors.values())), np.isfinite(truth[..., 0])
    rates = {name: truth[..., 0, 0].size / np.array(spent) for name, (_, spent) in runs.items()}
    for name, error in errors.items():
        report(f"Eight people, {name}: poses a second; a CPU second", "{:.0f}; {:.0f}".format(*rates[name]))
        report("  error where both have a pose, of shoulder-to-ankle height", f"{error[both].mean():.2%}")
        report(
            "  joints within 5% of that height, a loss counting as a miss",
            f"{(error[scored] < 0.05).mean():.1%}",
        )
    report("Against MediaPipe", "{:.2f}×; {:.2f}×".format(*rates["Motrellis"] / rates["MediaPipe"]), "2×")

    boxes, calibration = game()
    tracks, spent = timed(lambda: track_video(GAME, boxes, GAME_FRAMES, calibration=calibration))
    rate = np.isfinite(tracks.boxes[..., 0]).sum() / np.array(spent)
    report("Nine players, 500 frames: poses a second; a CPU second", "{:.0f}; {:.0f}".format(*rate))
    report("  against MediaPipe's rate above", "{:.2f}×; {:.2f}×".format(*rate / rates["MediaPipe"]), "2×")
    report("  in all", "{:.1f} s; {:.1f} CPU s".format(*spent))
    added = Box(400, boxes[0].person, *tracks.boxes[0, 400].tolist())
    _, spent = timed(lambda: track_video(GAME, [*boxes, added], GAME_FRAMES, calibration=calibration))
    report("  again with one more box, on frame 400", "{:.1f} s; {:.1f} CPU s".format(*spent))
    swap = Corrections((Swap(1, 2, 300),))
    again = seconds(lambda: track_video(GAME, boxes, GAME_FRAMES, calibration=calibration, corrections=swap))
    report("  again with a swap", f"{again * 1000:.0f} ms")


def game():
    court = load_court("nba")
    calibration = calibrate_video(GAME, court, read_clicks(GAME.with_suffix(".clicks.csv"), court))
    return read_boxes(GAME.with_suffix(".boxes.csv")), calibration


def sheets(every=10, across=17):
    """A row for each player, cut out on every tenth frame. A frame with no pose is black."""
    boxes, calibration = game()
    tracks = track_video(GAME, boxes, GAME_FRAMES, calibration=calibration)
    columns = []
    with open_video(GAME) as video:
        for frame in range(*GAME_FRAMES, every):
            picture = video.frame(frame)[..., ::-1].copy()
            columns.append(np.vstack([cut_out(picture, tracks, person, frame) for person in tracks.people]))
    for start in range(0, len(columns), across):
        cv2.imwrite(f"sheet-{start * every:03}.png", np.hstack(columns[start : start + across]))
    report("Frames with a pose", f"{np.isfinite(tracks.boxes[:, slice(*GAME_FRAMES), 0]).mean():.1%}")
    for doubt in doubts(tracks):
        report(f"  {doubt.start}:{doubt.stop}", doubt.reason)


def cut_out(picture, tracks, person, frame, size=(84, 130)):
    joints = tracks.body(person)[frame, :, :2]
    if np.isnan(joints).any():
        return np.zeros((*size[::-1], 3), np.uint8)
    scale = size[1] / (1.35 * np.nanmedian(tracks.boxes[tracks.row(person), :, 3]))
    shift = np.array(size) / 2 - scale * joints[JOINTS.index("pelvis")]
    tile = cv2.warpAffine(picture, np.column_stack([np.eye(2) * scale, shift]), size)
    for point in (joints * scale + shift).astype(int).tolist():
        cv2.circle(tile, point, 1, (0, 255, 255), -1)
    return cv2.putText(tile, f"{person}:{frame}", (0, 10), 0, 0.35, (255, 255, 255))


def main():
    parts = sys.argv[1:] or ["speed", "otb", "sheets"]
    with (
        mock.patch.dict(os.environ, MOTRELLIS_POSE_MODEL=str(model_folder())),
        empty_user_folders() as scratch,
    ):
        for part in parts:
            {"speed": lambda: speed(scratch), "otb": otb, "sheets": sheets}[part]()


if __name__ == "__main__":
    main()
