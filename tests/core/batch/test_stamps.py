from functools import partial

from motrellis.core.batch.stamps import Stamps
from motrellis.core.downloads.pose_model import _DETECTOR_NAMES, _LANDMARK_NAMES


def test_another_pose_model_outdates_videos_but_not_takes(tmp_path, monkeypatch):
    monkeypatch.setenv("MOTRELLIS_POSE_MODEL", str(tmp_path))
    stamps = []
    for content in (b"one", b"two"):
        for name in (_DETECTOR_NAMES[0], _LANDMARK_NAMES[0]):
            (tmp_path / name).write_bytes(content)
        stamps.append([Stamps().of(partial(print, tmp_path / name)) for name in ("a.mp4", "a.bvh")])
    assert [before == after for before, after in zip(*stamps, strict=True)] == [False, True]
