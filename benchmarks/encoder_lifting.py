"""The lifter's PA-MPJPE over the 12 limb joints: on HumanEva's true 2D, and on tracked real video.

Give `Train` as an argument for the HumanEva split on which settings may be chosen, and nothing else.
"""

import sys

import numpy as np

from motrellis.core.features.lifting import lift
from motrellis.core.geometry.body import JOINTS
from motrellis.core.geometry.timing import sample_frames, sample_frames_at
from motrellis.core.people.tracking import track_video
from support import real_data, report

LIMBS = slice(3, None)
HUMANEVA_ORDER = [14, 1, 0, *range(2, 14)]
LEG_BONES = [(6, 7), (7, 8), (9, 10), (10, 11)]


def aligned_errors(poses, truth):
    """Each frame's mean distance in mm after the best rotation, scale and shift."""
    poses, truth = (each - each.mean(axis=1, keepdims=True) for each in (poses, truth))
    left, sizes, right = np.linalg.svd(poses.mT @ truth)
    handed = np.sign(np.linalg.det(left @ right))
    left[..., -1] *= handed[:, None]
    sizes[:, -1] *= handed
    scale = sizes.sum(axis=1) / (poses**2).sum(axis=(1, 2))
    return 1000 * np.linalg.norm(scale[:, None, None] * poses @ left @ right - truth, axis=-1).mean(axis=1)


def humaneva(split):
    folder = real_data() / "video/truth3d/humaneva"
    truths, pictures = np.load(folder / "humaneva_3d.npz"), np.load(folder / "humaneva_2d_gt.npz")
    by_view = [[], [], []]
    for name in (name for name in truths.files if name.startswith(split)):
        truth = truths[name][:, HUMANEVA_ORDER]
        sampled = sample_frames(len(truth), 60)
        for errors, points in zip(by_view, pictures[name], strict=True):
            poses = lift(np.insert(points[sampled][:, HUMANEVA_ORDER], 2, 1, axis=-1)).poses
            errors.extend(aligned_errors(poses[:, LIMBS], truth[sampled, LIMBS]))
    return np.mean(by_view)


def limb_markers(path):
    lines = path.read_text().splitlines()
    names = [name for name in lines[3].split("\t")[2:] if name]
    rows = np.array([line.split()[2 : 2 + 3 * len(names)] for line in lines[5:] if line.strip()], float)
    wanted = [joint[0].upper() + joint.split("_")[1].title() for joint in JOINTS[LIMBS]]
    return rows.reshape(len(rows), -1, 3)[:, [names.index(name) for name in wanted]]


def real_views():
    """Each video with its truth, and the frames in which the truth can be trusted."""
    folder = real_data() / "video/truth3d"
    for markers in sorted(folder.glob("opencap/*/*.trc")):
        truth = limb_markers(markers)
        legs = np.stack([np.linalg.norm(truth[:, a] - truth[:, b], axis=-1) for a, b in LEG_BONES], axis=1)
        sound = (np.abs(legs - np.median(legs, axis=0)) <= 0.08).all(axis=1)
        yield from ((video, truth, sound) for video in sorted(markers.parent.glob("*.mov")))
    truth = limb_markers(next(folder.glob("pose2sim/*_filt_butterworth.trc")))
    yield from (
        (video, truth, np.ones(len(truth), bool)) for video in sorted(folder.glob("pose2sim/videos/*"))
    )


def main():
    split = sys.argv[1] if sys.argv[1:] else "Validate"
    report(f"HumanEva {split}, from true 2D", f"{humaneva(split):.1f} mm")
    if sys.argv[1:]:
        return
    means = []
    for video, truth, sound in real_views():
        tracks = track_video(video)
        sampled = sample_frames_at(tracks.times[: len(truth)])
        poses = lift(tracks.body()[sampled]).poses[sound[sampled], LIMBS]
        lost = np.isnan(poses).any(axis=(1, 2))
        # A frame without a pose is scored with the view's mean pose, never dropped.
        poses[lost] = poses[~lost].mean(axis=0)
        means.append(aligned_errors(poses, truth[sampled][sound[sampled]]).mean())
        report(
            f"  {video.parent.name}/{video.name}", f"{means[-1]:.1f} mm; {lost.sum()} frames without a pose"
        )
    report(
        "8 real views, from the tracker's 2D",
        f"{np.mean(means):.1f} mm",
        "0.7 × MediaPipe's own 3D, of about 86",
    )


if __name__ == "__main__":
    main()
