"""`motrellis calibrate` on one minute and on ten minutes of 720p video: time, memory and error.

The video repeats a rendered loop: a pan there and back, then a cut to another camera. Only the first
frame is clicked, so every later shot has to be recognised. Takes about a quarter of an hour.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import av
import numpy as np
from propagation_shots import FPS, SIZE, error_px, noisy_clicks, render, ubc_cameras

from motrellis.core.court.camera import Camera, FrameCalibration
from motrellis.core.court.clicks import write_clicks
from support import empty_user_folders, report

OTHER_CAMERA = Camera.looking_at(np.array([-16.0, -9, 3]), np.array([4.0, 0, 0.5]), 1400, SIZE)


def repeat(source, path, times, frame_count):
    """Join copies of a video without encoding it again."""
    with av.open(str(path), "w") as output:
        stream = None
        for turn in range(times):
            with av.open(str(source)) as container:
                original = container.streams.video[0]
                stream = stream or output.add_stream_from_template(original)
                shift = round(turn * frame_count / FPS / original.time_base)
                for packet in container.demux(original):
                    if packet.dts is not None:
                        packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, stream
                        output.mux(packet)


def run(*arguments):
    """Seconds, CPU seconds and peak megabytes of one command."""
    started = time.perf_counter()
    process = subprocess.Popen([Path(sys.executable).with_name("motrellis"), *map(str, arguments)])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The command failed.")
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def measure(folder, loop, minutes):
    path, output = folder / f"{minutes}.mp4", folder / "out.json"
    turns = minutes * 60 * FPS // len(loop)
    repeat(folder / "loop.mp4", path, turns, len(loop))
    command = ("calibrate", path, "--court", "nba", "--clicks", folder / "clicks.csv", "-o", output)
    for title, target in (("empty cache", f"under {60 * minutes} s"), ("solved again", "")):
        report(
            f"{minutes} min, {title}", "{:.0f} s ({:.0f} s of CPU), {:.0f} MB".format(*run(*command)), target
        )
    frames = json.loads(output.read_text())["frames"]
    pairs = [(frame["homography"], camera) for frame, camera in zip(frames, loop * turns, strict=True)]
    errors = [error_px(FrameCalibration(np.array(found)), camera) for found, camera in pairs if found]
    missed = sum(not found for found, camera in pairs if camera is not OTHER_CAMERA)
    report(f"{minutes} min, error", f"mean {np.mean(errors):.2f} px, worst frame {np.max(errors):.2f}")
    report(f"{minutes} min, frames of the clicked camera left unknown", f"{missed} of {len(frames)}")


if __name__ == "__main__":
    with empty_user_folders() as scratch:
        there = ubc_cameras(420)
        cameras = there + there[::-1] + [OTHER_CAMERA] * 60
        render(scratch / "loop.mp4", cameras)
        write_clicks(scratch / "clicks.csv", noisy_clicks(cameras[0], 0))
        measure(scratch, cameras, 1)
        measure(scratch, cameras, 10)
