"""How fast ten players are solved and refined with all of CMU as the library, and how fast a pin is.

Under a minute once CMU is indexed. `long` adds one person over five minutes.
"""

import multiprocessing
import statistics
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from motrellis.core.retrieval.index import open_index
from motrellis.core.retrieval.library import Library
from motrellis.core.trellis.choices import Choices, Weights
from motrellis.core.trellis.pipeline import reconstruct, resolve
from support import real_data, report


def timed(work):
    """The result, with the seconds on the clock and of the processor."""
    wall, cpu = time.perf_counter(), time.process_time()
    return work(), time.perf_counter() - wall, time.process_time() - cpu


def measure(name, tracks, calibration):
    """In a new process, so that loading the library counts, and the memory is this work's alone."""

    def first():
        library = Library.open(real_data() / "mocap/cmu")
        return library, reconstruct(tracks, library, calibration)

    (library, scene), wall, cpu = timed(first)
    plays = f"under {scene.frame_count / scene.fps:.1f} s"
    report(f"{name}: solved and refined", f"{wall:.1f} s ({cpu:.1f} s of processor)", plays)
    trellis = scene.trellises[1]
    windows = np.linspace(0, len(trellis.windows) - 1, 9).astype(int)
    pins = [Choices().pinning(trellis.pick(window, 20)) for window in windows]
    pinned = resolve(scene, pins[0])
    keypoints = tracks.keypoints.copy()
    keypoints[0, 200:205, 5, 0] += 9
    corrected = replace(tracks, keypoints=keypoints)
    for step, works, target in (
        ("a pin", [lambda pin=pin: resolve(scene, pin) for pin in pins], "under 100 ms"),
        ("a weight", [lambda n=n: resolve(scene, Choices(weights=Weights(n))) for n in (1, 2, 3)], ""),
        (
            "refined after a pin",
            [lambda: reconstruct(tracks, library, calibration, choices=pins[0], previous=pinned)],
            "",
        ),
        ("a corrected joint", [lambda: reconstruct(corrected, library, calibration, previous=scene)], ""),
    ):
        _, walls, cpus = zip(*map(timed, works), strict=True)
        wall, cpu = (1000 * statistics.median(each) for each in (walls, cpus))
        report(f"  {step}", f"{wall:.0f} ms ({cpu:.0f} ms of processor)", target)
    report("  most memory", f"{peak_memory() / 1e9:.2f} GB", "under 2 GB")


def peak_memory():
    """`getrusage` would count the parent's too."""
    return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


def back_and_forth(staged, frames):
    """The first player, forwards and backwards by turns, with fresh noise so that no window repeats."""
    count = staged.tracks.frame_count
    order = count - 1 - np.abs(np.arange(frames) % (2 * count - 2) - count + 1)
    tracks, times = staged.tracks, np.arange(frames) / staged.calibration.fps
    keypoints = tracks.keypoints[:1, order]
    keypoints[..., :2] += np.random.default_rng(0).normal(0, 0.3, keypoints[..., :2].shape)
    return (
        replace(tracks, people=(1,), boxes=tracks.boxes[:1, order], keypoints=keypoints, times=times),
        replace(staged.calibration, frames=[staged.calibration.frames[n] for n in order], times=times),
    )


def main():
    from refinement_scenes import Cmu, game

    cmu = Cmu("validation")
    staged = game(cmu)
    open_index(cmu.library)
    # Compiled here, as it is once for each installation.
    reconstruct(staged.tracks, cmu.library, staged.calibration, takes=cmu.library.takes[:3])
    cases = [("10 players, 500 frames", staged.tracks, staged.calibration)]
    if "long" in sys.argv:
        cases.append(("1 player, 9,000 frames", *back_and_forth(staged, 9000)))
    for case in cases:
        worker = multiprocessing.get_context("spawn").Process(target=measure, args=case)
        worker.start()
        worker.join()


if __name__ == "__main__":
    main()
