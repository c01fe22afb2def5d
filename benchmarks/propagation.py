"""Propagation of one clicked frame through a shot, beside chained KLT homographies.

Errors are those of the exported `homography` alone, which is all that the peer has. The clicks and check
points in court_labels/ are model-labelled; see the README there.
"""

import json
import time
from pathlib import Path

import cv2
import numpy as np
from propagation_shots import NBA, SIZE, error_px, floor_in_view, noisy_clicks, render, ubc_cameras

from motrellis.core.court.camera import FrameCalibration
from motrellis.core.court.camera_recovery import camera_from_homography
from motrellis.core.court.clicks import Click, by_frame, read_clicks
from motrellis.core.court.export import calibration_json
from motrellis.core.court.fitting import fit_clicks
from motrellis.core.court.propagation.calibrate import calibrate_video
from motrellis.core.court.template import load_court
from motrellis.core.court.viewpoint import viewpoint_at
from motrellis.core.video.reader import open_video
from support import empty_user_folders, real_data, report, seconds

LABELS = Path(__file__).parent / "court_labels"


def chained_klt(path, court, clicks):
    """The peer: each frame's homography to the next, from tracked corners and RANSAC, multiplied up."""
    with open_video(path) as video:
        start = fit_clicks(clicks, court, video.size).homography
        pictures = video.frames(gray=True)
        before, chain = next(pictures), [np.eye(3)]
        for after in pictures:
            step = None
            corners = cv2.goodFeaturesToTrack(before, 1000, 0.01, 8)
            if corners is not None:
                moved, found, _ = cv2.calcOpticalFlowPyrLK(before, after, corners, None)
                if found.sum() >= 4:
                    step, _ = cv2.findHomography(corners[found == 1], moved[found == 1], cv2.RANSAC, 1.0)
            chain.append(chain[-1] if step is None else step @ chain[-1])
            before = after
    origin = np.linalg.inv(chain[clicks[0].frame]) @ start
    return [FrameCalibration(each @ origin) for each in chain]


def exported(calibration, court):
    frames = json.loads(calibration_json(calibration, court))["frames"]
    return [each["homography"] and FrameCalibration(np.array(each["homography"])) for each in frames]


def check_error(frame, checks, court):
    if frame is None:
        return np.nan
    return np.mean([np.linalg.norm(frame.to_pixels(each.on_court(court)) - each.pixel) for each in checks])


def with_speed(work):
    wall, cpu = time.perf_counter(), time.process_time()
    frames = work()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    return frames, f"{len(frames) / wall:.0f} frames/s ({1000 * cpu / len(frames):.0f} ms of CPU each)"


def real_clip(name, court, labels, target=""):
    path = real_data() / "court/clips" / f"{name}.mp4"
    clicks = read_clicks(labels / f"{name}.clicks.csv", court)
    _, our_speed = with_speed(lambda: calibrate_video(path, court, clicks).frames)
    peer, peer_speed = with_speed(lambda: chained_klt(path, court, clicks))
    ours = calibrate_video(path, court, clicks)
    plain = exported(ours, court)
    for frame, checks in by_frame(read_clicks(labels / f"{name}.check.csv", court)).items():
        errors = [check_error(frames[frame], checks, court) for frames in (plain, ours.frames, peer)]
        value = "{:.2f} px ({:.2f} with the lens); chained KLT {:.1f}".format(*errors)
        report(f"{name}, frame {frame}, {len(checks)} check points", value, target)
    count = len(ours.frames)
    report(f"{name}, frames known", f"{ours.known_count} of {count}")
    speeds = f"{our_speed}, plays at {ours.fps:.0f}; chained KLT {peer_speed}"
    report(
        f"{name}, {ours.size[1]}p, empty cache", speeds, "faster than it plays" if ours.size[1] == 720 else ""
    )
    # The added click is where the result already puts a landmark, so no check point is ever fitted.
    position = tuple(ours.frames[-1].to_court(np.divide(ours.size, 2)))
    added = [*clicks, Click(count - 1, *np.divide(ours.size, 2), position=position)]
    report(
        f"{name}, solved again after a click", f"{seconds(lambda: calibrate_video(path, court, added)):.1f} s"
    )


def viewpoint_error_deg(frame, camera):
    """The mean angle between the estimated and the true direction to the camera, over the floor in view."""
    if frame is None:
        return np.nan
    positions = floor_in_view(camera)[0]
    elevation, azimuth = np.radians(viewpoint_at(frame, positions))
    found = (
        np.column_stack([np.cos(azimuth), np.sin(azimuth), np.tan(elevation)]) * np.cos(elevation)[:, None]
    )
    true = camera.position - np.pad(positions, ((0, 0), (0, 1)))
    cosines = (found * true).sum(axis=1) / np.linalg.norm(true, axis=1)
    return np.degrees(np.arccos(np.minimum(cosines, 1))).mean()


def rendered_shot(scratch):
    cameras, path = ubc_cameras(500), scratch / "rendered.mp4"
    render(path, cameras)
    clicks = noisy_clicks(cameras[0], 0)
    peer = [
        FrameCalibration(each.homography, camera_from_homography(each.homography, SIZE))
        for each in chained_klt(path, NBA, clicks)
    ]
    results = {
        "ours": calibrate_video(path, NBA, clicks).frames,
        "ours without the painted lines": calibrate_video(path, NBA, clicks, use_paint=False).frames,
        "chained KLT": peer,
    }
    for name, frames in results.items():
        for measure, unit, target in (
            (error_px, "px", "mean under 1 px"),
            (viewpoint_error_deg, "°", "within 1°"),
        ):
            errors = [measure(*pair) for pair in zip(frames, cameras, strict=True)]
            title = f"rendered along ubc_ptz, {'floor' if unit == 'px' else 'viewpoint'}, {name}"
            value = f"mean {np.mean(errors):.2f} {unit}, worst frame {np.max(errors):.2f}"
            report(title, value, target if name == "ours" else "")


if __name__ == "__main__":
    with empty_user_folders() as folder:
        real_clip("nba_nyk_bos", NBA, real_data() / "court/clips", "at most 3 px")
        real_clip("nba_phx_mil_10fps", NBA, LABELS)
        real_clip("tennis_clay_moving", load_court("tennis"), LABELS)
        rendered_shot(folder)
