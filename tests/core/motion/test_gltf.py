import base64
import json

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from motrellis.core.errors import FileError
from motrellis.core.motion.loading import find_takes, load_take, save_take, take_files
from support.motion_files import NAMES, RIG, true_positions, wobbling

ANGLES = wobbling(frames=9)
TRUTH = true_positions(ANGLES)


def model(times=None, keys=slice(None), interpolation="LINEAR", quantised=False):
    """As Blender writes a Mixamo figure: under a scaled and turned node, with joints that rest turned."""
    times = np.arange(9) / 25 + 0.5 if times is None else times
    rests = dict(zip(NAMES, Rotation.random(len(RIG), rng=0), strict=True))
    rests[None] = Rotation.from_euler("X", 90, degrees=True)
    data, tree = bytearray(), {"nodes": [], "accessors": [], "bufferViews": []}

    def accessor(values, kind):
        view = {"buffer": 0, "byteOffset": len(data), "byteLength": values.nbytes}
        data.extend(values.tobytes())
        component = 5122 if values.dtype == np.int16 else 5126
        number = len(tree["accessors"])
        tree["bufferViews"].append(view)
        tree["accessors"].append(
            {"bufferView": number, "componentType": component, "count": len(values), "type": kind}
        )
        return number

    clock, channels, samplers = accessor(np.float32(times[keys]), "SCALAR"), [], []
    for joint, (name, parent, offset) in enumerate(RIG):
        undo = rests[parent].inv()
        tree["nodes"].append(
            {
                "name": f"mixamorig:{name}",
                "children": [child for child, each in enumerate(RIG) if each[1] == name],
                "translation": undo.apply(offset if parent else (0, 91, 0)).tolist(),
                "rotation": (undo * rests[name]).as_quat().tolist(),
            }
        )
        turns = (undo * Rotation.from_euler("ZXY", ANGLES[:, joint], degrees=True) * rests[name]).as_quat()
        if interpolation == "CUBICSPLINE":
            slopes = np.gradient(turns, times, axis=0)
            turns = np.stack([slopes, turns, slopes], axis=1)
        turns = turns[keys].reshape(-1, 4)
        output = accessor(np.int16(turns * 32767) if quantised else np.float32(turns), "VEC4")
        channels.append({"sampler": joint, "target": {"node": joint, "path": "rotation"}})
        samplers.append({"input": clock, "output": output, "interpolation": interpolation})
    matrix = np.eye(4)
    matrix[:3, :3] = rests[None].as_matrix() / 100
    tree["nodes"].append({"name": "Armature", "children": [0], "matrix": matrix.T.ravel().tolist()})
    tree["skins"] = [{"joints": list(range(len(RIG)))}, {"name": "hat", "joints": [2]}]
    tree["animations"] = [{"name": "T-pose"}, {"name": "Wave", "channels": channels, "samplers": samplers}]
    tree["buffers"] = [{"uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}]
    return tree


@pytest.fixture
def load(tmp_path):
    def saved(tree, **options):
        (tmp_path / "a.gltf").write_text(json.dumps(tree))
        return load_take(tmp_path / "a.gltf", **options)

    return saved


@pytest.mark.parametrize(
    ("options", "tolerance"),
    [
        ({}, 1e-5),
        ({"interpolation": "STEP"}, 1e-5),
        ({"quantised": True}, 3e-4),
        ({"keys": [0, 1, 2, 5, 8]}, 1e-3),
        ({"keys": [0, 1, 2, 8], "interpolation": "CUBICSPLINE"}, 1e-3),
    ],
    ids=["linear", "step", "quantised", "keys dropped", "cubic"],
)
def test_a_skinned_model_is_read_on_its_own_frames(load, tmp_path, options, tolerance):
    take = load(model(**options))
    assert (take.fps, take.frame_count, take.reading.unit_m) == (25, 9, 1)
    save_take(take, tmp_path / "b.bvh")
    for each in (take, load_take(tmp_path / "b.bvh")):
        expected = np.stack([TRUTH[name] for name in NAMES], axis=1)
        np.testing.assert_allclose(each.positions()[:, : len(RIG)], expected, atol=tolerance + 1e-5)


def test_keys_set_by_an_animator_are_sampled_at_the_right_speed(load):
    take = load(model(times=np.array([0, 0.3, 0.5, 1.1, 1.25, 1.7, 2.2, 2.9, 4])))
    assert (take.frame_count - 1) / take.fps == pytest.approx(4, abs=0.04)
    np.testing.assert_allclose(take.body()[-1, 5], TRUTH["LeftHand"][-1], atol=2e-3)


def test_the_longest_animation_is_read_unless_another_is_named(load):
    assert "the animation 'Wave' was read, of T-pose, Wave" in load(model()).reading.summary()
    assert load(model(), part="T-pose").frame_count == 1
    with pytest.raises(FileError, match="T-pose, Wave"):
        load(model(), part="Run")


def test_data_may_lie_beside_the_file_and_nowhere_else(load, tmp_path):
    tree = model()
    (tmp_path / "a b.bin").write_bytes(base64.b64decode(tree["buffers"][0]["uri"].partition(",")[2]))
    assert load(tree | {"buffers": [{"uri": "a%20b.bin"}]}).frame_count == 9
    assert take_files(tmp_path / "a.gltf")[1:] == [tmp_path / "a b.bin"]
    for uri in (f"../{tmp_path.name}/a b.bin", str(tmp_path / "a b.bin")):
        with pytest.raises(FileError, match="outside its own folder"):
            load(tree | {"buffers": [{"uri": uri}]})
    with pytest.raises(FileError, match=r"put gone\.bin beside it"):
        load(tree | {"buffers": [{"uri": "gone.bin"}]})


def test_claims_and_loops_are_refused(load):
    tree = model()
    tree["accessors"][0]["count"] = 2_000_000_000
    with pytest.raises(FileError, match="damaged"):
        load(tree)
    with pytest.raises(FileError, match="9 keys span 80,000 s"):
        load(model(times=np.arange(9) * 1e4))
    tree = model()
    tree["nodes"][2]["children"] = [len(RIG)]
    with pytest.raises(FileError, match="loop"):
        load(tree)


def test_a_prop_is_no_take(load, tmp_path):
    with pytest.raises(FileError, match="no skeleton"):
        load({"nodes": [{"mesh": 0}]})
    assert find_takes(tmp_path) == []
