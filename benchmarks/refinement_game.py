"""A generated game of ten players: the error on the ground, and what each constraint contributes.

Arguments: `validation` for the games on which settings may be chosen; `timing` for the speed alone.
"""

import sys

import numpy as np
from refinement_scenes import Cmu, game

from motrellis.core.evaluation.pose_scores import Motion, Score, measure
from motrellis.core.geometry.body import PELVIS
from motrellis.core.trellis.choices import Choices
from motrellis.core.trellis.pipeline import reconstruct
from motrellis.core.trellis.refinement.refine import refine
from motrellis.core.trellis.refinement.settings import Settings
from motrellis.core.trellis.refinement.volumes import overlaps
from support import median_seconds, report, report_table

SEEDS = range(2)
WITHOUT = ("ground", "feet", "smoothness", "volume", "bones", "trellis")


def ground_errors(positions, truth, aligned=False):
    """Of the pelvis, in metres. With no court, the scene is first turned, moved and scaled onto the truth."""
    found, true = (each[..., PELVIS, 0] + 1j * each[..., PELVIS, 1] for each in (positions, truth))
    found, true = found[np.isfinite(found)], true[np.isfinite(found)]
    if aligned:
        found, true = found - found.mean(), true - true.mean()
        found = found * np.vdot(found, true) / np.vdot(found, found)
    return np.abs(found - true)


def figures(staged, positions, cameras, aligned=False):
    seen = np.isfinite(staged.tracks.keypoints[..., 0]).any(axis=-1)
    errors = [
        measure(
            Motion.seen_by(found, cameras), Motion.seen_by(true, staged.cameras), staged.tracks.times, own
        )
        for found, true, own in zip(positions, staged.truth, seen, strict=True)
    ]
    pose = Score.of(("", each) for each in errors).figures()
    ground = ground_errors(np.where(seen[..., None, None], positions, np.nan), staged.truth, aligned)
    depths = [
        overlaps(one, other).max(axis=(1, 2)) for n, one in enumerate(positions) for other in positions[:n]
    ]
    heights, true_heights = (each[..., 2].min(axis=-1)[seen] for each in (positions, staged.truth))
    in_flight = true_heights > 0.25
    return {
        "ground error, cm": 100 * ground.mean(),
        "its 95th percentile": 100 * np.percentile(ground, 95),
        "MPJPE, mm": pose["mpjpe_mm"],
        "PA-MPJPE, mm": pose["pa_mpjpe_mm"],
        "acceleration error, m/s²": pose["acceleration_error_m_s2"],
        "foot slide, mm/s": pose["foot_slide_mm_s"],
        "overlaps": np.sum(np.array(depths) > 0.03),
        "height of jumps, %": 100 * np.nanmean(heights[in_flight] / true_heights[in_flight])
        if in_flight.any()
        else np.nan,
        "lost frames": pose["lost_frames"],
    }


def summary(results):
    means = {name: np.array([each[name] for each in results], float) for name in results[0]}
    return {name: np.nanmean(each) for name, each in means.items() if np.isfinite(each).any()}


def accuracy(cmu):
    results = {}
    for seed in SEEDS:
        staged, scene = game(cmu, seed), None
        variants = {
            "refined": {},
            **{f"  without {name}": {"settings": Settings(**{name: 0})} for name in WITHOUT},
            "  without all four of the scene's": {
                "settings": Settings(ground=0, feet=0, smoothness=0, volume=0)
            },
            "the trellis's path alone": {"choices": Choices(method="trellis")},
            "refined with no court, aligned to the truth": {"calibration": None, "size": staged.size},
        }
        for name, options in variants.items():
            options = {"calibration": staged.calibration, **options}
            scene = reconstruct(staged.tracks, cmu.library, takes=cmu.training, previous=scene, **options)
            found = figures(staged, scene.positions, scene.cameras, options["calibration"] is None)
            results.setdefault(name, []).append(found)
    report_table({name.strip(): summary(each) for name, each in results.items()})
    report(
        "the default's ground error",
        f"{summary(results['refined'])['ground error, cm']:.1f} cm",
        "under 15 cm",
    )


def timing(cmu):
    for players, frames in ((1, 150), (10, 500)):
        staged = game(cmu, 0, players, frames)
        for name, cameras in (("a court", staged.cameras), ("no court", None)):
            given = (staged.tracks.keypoints, staged.tracks.times, staged.size, cameras, staged.truth)
            took = median_seconds(lambda given=given: refine(*given), 3)
            report(f"refining {players} × {frames} frames, with {name}", f"{took:.2f} s")


if __name__ == "__main__":
    source = Cmu("validation" if "validation" in sys.argv else "test")
    (timing if "timing" in sys.argv else accuracy)(source)
