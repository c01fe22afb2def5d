"""Choose the settings of kernel dependency estimation on HumanEva's Train split. It takes a few minutes."""

from dataclasses import replace

import numpy as np
from cmu_splits import Cmu

from motrellis.core.comparison.distances import aligned_joint_errors, joint_errors
from motrellis.core.comparison.metric import learn_from_folder
from motrellis.core.evaluation.pose_kde import Kde, Settings
from motrellis.core.evaluation.pose_scores import Motion
from motrellis.core.evaluation.pose_sets import humaneva
from motrellis.core.geometry.timing import sample_frames_at

INPUTS = [(0.15, 0.1), (0.25, 0.1), (0.25, 0.3), (0.5, 0.1), (0.5, 0.3), (1, 0.03), (2, 0.003), (2, 0.03)]
OUTPUT_WIDTHS = (0.25, 0.5, 1, 2)
SAMPLES_A_CLIP = 16


def main():
    cmu = Cmu()
    motions = [cmu.library.body(take) for take in cmu.library.takes if take.copy_of is None]
    metric = learn_from_folder(cmu.mocap / "hdm05", ("bd", "mm"))
    keypoints, truth = [], []
    for clip in humaneva(cmu.mocap.parent / "video/truth3d/humaneva", "Train"):
        if len(clip.times) > 200:
            frames = sample_frames_at(clip.times)[40 : 40 + SAMPLES_A_CLIP + 8]
            keypoints.append(clip.true_2d[frames])
            truth.append(Motion.seen_by(clip.truth[frames], clip.camera).poses)
    inner = np.tile(np.pad(np.ones(SAMPLES_A_CLIP, bool), 4), len(truth))
    keypoints, truth = np.concatenate(keypoints), np.concatenate(truth)[inner]
    for input_width, ridge in INPUTS:
        kde = Kde(motions, Settings(input_width=input_width, ridge=ridge))
        for width in OUTPUT_WIDTHS:
            kde.settings = replace(kde.settings, gaussian_width=width, perceptual_width=width)
            line = f"input width {input_width}, ridge {ridge}, output width {width}:"
            for name, kernel in (("Gaussian", None), ("perceptual", metric)):
                poses = kde.estimate(keypoints, kernel)[inner]
                errors = (1000 * each(poses, truth).mean() for each in (joint_errors, aligned_joint_errors))
                line += " {} {:.1f} / {:.1f} mm".format(name, *errors)
            print(line, flush=True)


if __name__ == "__main__":
    main()
