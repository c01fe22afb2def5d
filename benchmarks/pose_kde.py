"""Kernel dependency estimation on HumanEva's Validate split, from its true 2D, with each output kernel."""

import numpy as np

from motrellis.core.comparison.metric import learn_from_folder
from motrellis.core.evaluation.pose_methods import Estimator
from motrellis.core.evaluation.pose_scores import Score
from motrellis.core.evaluation.pose_sets import humaneva
from motrellis.core.progress import no_progress
from motrellis.core.retrieval.library import Library
from support import real_data, report


def main():
    metric = learn_from_folder(real_data() / "mocap/hdm05", ("bd", "mm"))
    estimator = Estimator(Library.open(real_data() / "mocap/cmu"), metric)
    clips, totals = list(humaneva(real_data() / "video/truth3d/humaneva")), []
    for method in ("kde-gaussian", "kde-perceptual"):
        errors = [clip.errors(estimator.estimate(method, clip, no_progress), metric) for clip in clips]
        figures = Score.of(zip((clip.view for clip in clips), errors, strict=True)).figures()
        report(
            method,
            "{mpjpe_mm:.1f} mm, PA {pa_mpjpe_mm:.1f} mm, perceptual {perceptual_distance:.3f}".format(
                **figures
            ),
        )
        totals.append([(each.joints_mm.mean(axis=1).sum(), len(each.lost)) for each in errors])

    # The chunks and cameras of one subject's action are not independent, so they are drawn together.
    _, actions = np.unique([clip.name.partition(" chunk")[0] for clip in clips], return_inverse=True)
    gaussian, perceptual = np.array(totals)
    gains, frames = (
        np.bincount(actions, gaussian[:, 0] - perceptual[:, 0]),
        np.bincount(actions, gaussian[:, 1]),
    )
    drawn = np.random.default_rng(0).integers(len(gains), size=(2000, len(gains)))
    low, high = np.percentile(gains[drawn].sum(axis=1) / frames[drawn].sum(axis=1), [2.5, 97.5])
    report(
        f"gain in MPJPE over {len(gains)} recordings",
        f"{gains.sum() / frames.sum():.1f} mm ({low:.1f} to {high:.1f})",
    )


if __name__ == "__main__":
    main()
