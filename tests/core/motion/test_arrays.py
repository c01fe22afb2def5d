import io
import zipfile

import numpy as np
import pytest

from motrellis.core.errors import FileError
from motrellis.core.geometry.body import JOINTS
from motrellis.core.motion.conventions import TO_Z_UP
from motrellis.core.motion.loading import find_takes, is_take, load_take
from motrellis.core.motion.rigs import joint_table
from support.rig_files import walk, walking_joints

TRUTH = walk()[1]
LAYOUTS = [(title, count) for title, table in joint_table("layouts").items() for count in table["joints"]]


def laid_out(title="SMPL", count=24):
    """The joints that the body does not use lie along the spine."""
    table, joints = joint_table("layouts")[title], walking_joints()
    pelvis = TRUTH[:, [6, 9]].mean(axis=1, keepdims=True)
    array = pelvis + np.linspace(0, 0.4, count)[:, None] * [0, 0, 1]
    array[:, table["arms"] + table["legs"]] = TRUTH
    array[:, table["head"]] = joints["head"][:, None]
    return array


@pytest.fixture
def load(tmp_path):
    def saved(array):
        np.save(tmp_path / "a.npy", array)
        return load_take(tmp_path / "a.npy")

    return saved


@pytest.mark.parametrize(("title", "count"), LAYOUTS)
def test_each_layout_is_told_from_the_others_of_its_size(load, title, count):
    take = load(laid_out(title, count))
    assert take.reading.rig == title
    np.testing.assert_allclose(take.body()[:, 3:], TRUTH, atol=1e-5)


@pytest.mark.parametrize(
    "stored",
    [
        lambda array: array.reshape(30, -1),
        lambda array: array[None],
        lambda array: np.stack([0 * array, array]),
        lambda array: array.transpose(1, 2, 0)[None],
        lambda array: array.transpose(2, 0, 1)[..., None],
        lambda array: np.concatenate([array, np.ones((30, 24, 1))], axis=-1),
        lambda array: np.asfortranarray(array * 1000).round().astype(">i4"),
        lambda array: array @ TO_Z_UP["Y"] * 100,
        lambda array: array @ TO_Z_UP["-Y"],
    ],
    ids=[
        "flat",
        "a batch",
        "two people",
        "time last",
        "ST-GCN",
        "confidences",
        "whole mm",
        "cm, Y up",
        "Y down",
    ],
)
def test_shapes_units_and_axes_make_no_difference(load, stored):
    np.testing.assert_allclose(load(stored(laid_out())).body()[:, 3:], TRUTH, atol=1e-3)


def test_a_cameras_or_an_engines_axes_give_a_person_on_the_floor_with_the_same_left_side(load):
    take = load(laid_out() * [-1, 1, 1] - [0, 0, 1.2])
    np.testing.assert_allclose(take.body()[:, 3:], TRUTH, atol=0.06)
    assert "left-handed" in take.reading.summary()


def test_a_kinect_that_saw_someones_back_has_its_sides_swapped(load):
    array = laid_out("Kinect", 20)
    swapped = array[:, np.r_[0:4, 8:12, 4:8, 16:20, 12:16]]
    np.testing.assert_allclose(load(swapped).body()[:, 3:], TRUTH, atol=1e-5)


def test_someone_who_lies_on_the_floor_stays_there(load):
    lying = laid_out()[:1].repeat(5, axis=0) @ TO_Z_UP["Y"]
    lying[..., 2] += 0.05 - lying[..., 2].min()
    lying[..., 1] += 3
    assert load(lying).reading.up_axis == "Z"


def test_names_and_a_rate_in_the_file_are_used(tmp_path):
    order = np.random.default_rng(0).permutation(12)
    np.savez(
        tmp_path / "a.npz", joints=TRUTH[:, order], joint_names=np.array(JOINTS[3:])[order], frame_rate=50
    )
    take = load_take(tmp_path / "a.npz")
    np.testing.assert_allclose(take.body()[:, 3:], TRUTH, atol=1e-5)
    assert take.fps == 50


@pytest.mark.parametrize(
    ("arrays", "reason"),
    [
        ({"keypoints": np.ones((1, 30, 17, 3)), "boxes": np.ones((1, 30, 4))}, "2D tracks"),
        ({"poses": np.ones((30, 156)), "trans": np.ones((30, 3))}, "body model's parameters"),
        ({"positions": np.array({"a": 1}, object)}, "pickled"),
        ({"mean": np.ones(263)}, r"only \(263,\)"),
        (
            {"features": np.random.default_rng(0).normal(size=(200, 72)), "labels": np.ones(200)},
            "no known order",
        ),
        ({"a": np.dstack([laid_out()[..., ::2] * 300 + 400, np.full((30, 24), 0.9)])}, "2D keypoints"),
    ],
    ids=["tracks", "SMPL", "objects", "statistics", "features", "pixels"],
)
def test_other_arrays_are_passed_over_in_a_folder_and_explained_if_opened(tmp_path, arrays, reason):
    np.savez(tmp_path / "other.npz", **arrays)
    np.save(tmp_path / "walk.npy", laid_out())
    (tmp_path / "labels.csv").write_text("take,action,start,stop\n")
    assert find_takes(tmp_path) == [tmp_path / "walk.npy"]
    with pytest.raises(FileError, match=reason):
        load_take(tmp_path / "other.npz")


def test_a_headers_claim_and_a_zip_bomb_are_refused(tmp_path):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "<f8", "fortran_order": False, "shape": (10**6, 24, 3)}
    )
    (tmp_path / "a.npy").write_bytes(header.getvalue() + bytes(100))
    with zipfile.ZipFile(tmp_path / "b.npz", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("positions.npy", header.getvalue() + bytes(70 << 20))
    for name, reason in (("a.npy", "fewer numbers follow"), ("b.npz", "packed more tightly")):
        assert is_take(tmp_path / name)
        with pytest.raises(FileError, match=reason):
            load_take(tmp_path / name)
