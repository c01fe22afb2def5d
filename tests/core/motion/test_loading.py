import tomllib

import numpy as np
import pytest

from motrellis.core.errors import FileError
from motrellis.core.files import RESOURCES
from motrellis.core.motion.loading import find_takes, load_take
from support.motion_files import bvh_text, written

TABLES = tomllib.loads((RESOURCES / "joints" / "rigs.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("title", TABLES)
def test_each_name_table_finds_the_same_body(tmp_path, title):
    table = TABLES[title]
    names = dict(zip(["Hips", "Spine"], table.get("marks", []), strict=False)) | {"Head": table["head"]}
    for ours, theirs in zip(["Left", "Right"], table["sides"], strict=True):
        for part, name in zip(
            ["Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot"], table["arm"] + table["leg"], strict=True
        ):
            names[ours + part] = name.format(theirs)
    take = load_take(
        written(tmp_path / "a.bvh", bvh_text(rename=lambda name: f"Bip01 {names.get(name, name)}"))
    )
    assert take.reading.rig == title
    np.testing.assert_array_equal(take.body(), load_take(written(tmp_path / "b.bvh", bvh_text())).body())


def test_names_that_fit_but_are_not_chained_as_limbs_yield_to_the_shape(tmp_path):
    swapped = {"LeftArm": "LeftHand", "LeftHand": "LeftArm"}
    take = load_take(written(tmp_path / "a.bvh", bvh_text(rename=lambda name: swapped.get(name, name))))
    np.testing.assert_array_equal(take.body(), load_take(written(tmp_path / "b.bvh", bvh_text())).body())


def test_takes_are_found_at_any_depth_and_only_once(tmp_path):
    for name in ["b.BVH", "a/1.amc", "a/1.asf", "a/._1.amc", ".trash/c.bvh", "notes.txt", "d.bvh/e.bvh"]:
        written(tmp_path / name, "")
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    found = [path.relative_to(tmp_path).as_posix() for path in find_takes(tmp_path)]
    assert found == ["a/1.amc", "b.BVH", "d.bvh/e.bvh"]


@pytest.mark.parametrize(
    ("name", "reason"),
    [("gone.bvh", "cannot be read"), ("a.fbx", "in Blender choose"), ("a.asf", "one of the .amc")],
)
def test_what_is_not_a_take_says_what_to_do(tmp_path, name, reason):
    with pytest.raises(FileError, match=reason):
        load_take(tmp_path / name)
