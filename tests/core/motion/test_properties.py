"""Every writer's round trip, and every parser on damaged files."""

import os
import tracemalloc
from dataclasses import replace

import ezc3d
import numpy as np
import pygltflib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from motrellis.core.errors import FileError
from motrellis.core.motion.formats.c3d import read_c3d
from motrellis.core.motion.loading import is_take, load_take, save_take
from motrellis.core.motion.retime import resample
from motrellis.core.motion.take import Overrides
from support.motion_files import RIG, amc_text, asf_text, bvh_text, written
from support.rig_files import trc_text, walking_markers

WRITTEN_AND_READ = [".bvh", ".glb", ".trc", ".c3d", ".npz"]
AS_WRITTEN = {".bvh": "Y", ".glb": "Y", ".trc": "Y", ".c3d": "Z", ".npz": "Z"}
NASTY = [
    b"\xff\xff\xff\xff",
    b"\xff\xff\xff\x7f",
    b"\0\0\0\0",
    b"1e38",
    b"-1",
    b"nan",
    b"99999999999",
    b"\n",
    b"}",
    b"0",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


@pytest.fixture(scope="module")
def samples(folder):
    take = load_take(written(folder / "sample.bvh", bvh_text()))
    for suffix in (".glb", ".c3d", ".npz"):
        save_take(take, folder / f"sample{suffix}")
    np.save(folder / "sample.npy", take.body())
    written(folder / "sample.trc", trc_text(walking_markers(5)))
    written(folder / "sample.amc", amc_text())
    written(folder / "sample.asf", asf_text())
    return {path.suffix: path.read_bytes() for path in folder.glob("sample.*")}


@pytest.mark.parametrize("suffix", [*WRITTEN_AND_READ, ".csv"])
@settings(max_examples=12)
@given(
    seed=some.integers(0, 10**6),
    frames=some.integers(3, 30),
    fps=some.sampled_from([12.0, 24.0, 29.97, 59.94, 100.0, 240.0, 1000.0]),
    size=some.floats(0.6, 1.3),
)
def test_any_motion_survives_each_writer(folder, suffix, seed, frames, fps, size):
    angles = np.random.default_rng(seed).uniform(-180, 180, (frames, len(RIG), 3))
    take = load_take(
        written(folder / "any.bvh", bvh_text(angles, scale=size)), Overrides(0.01, "Y", False, fps)
    )
    save_take(take, folder / f"out{suffix}")
    if suffix == ".csv":
        table = np.loadtxt(folder / "out.csv", delimiter=",", skiprows=1)
        np.testing.assert_allclose(table[:, 2:].reshape(-1, 15, 3), take.body(), atol=1e-5)
        np.testing.assert_allclose(table[:, 1], np.arange(frames) / fps, atol=1e-5)
        return
    back = load_take(folder / f"out{suffix}", Overrides(up_axis=AS_WRITTEN[suffix]))
    np.testing.assert_allclose(back.body(), take.body(), atol=1e-4)
    assert back.fps == pytest.approx(fps, rel=1e-5)


def test_other_libraries_read_our_c3d_and_glb(samples, folder):
    take, c3d = load_take(folder / "sample.bvh"), ezc3d.c3d(str(folder / "sample.c3d"))
    np.testing.assert_allclose(c3d["data"]["points"][:3].T / 1000, take.body(), atol=1e-6)
    assert c3d["parameters"]["POINT"]["LABELS"]["value"][5] == "left_wrist"
    assert c3d["header"]["points"]["frame_rate"] == 30
    model = pygltflib.GLTF2().load(folder / "sample.glb")
    assert [model.nodes[joint].name for joint in model.skins[0].joints] == list(take.skeleton.names)
    assert model.accessors[model.animations[0].samplers[0].input].max == [pytest.approx(5 / 30)]


def test_c3d_holds_more_frames_than_its_header_can_count(samples, folder):
    take = resample(load_take(folder / "sample.bvh"), np.linspace(0, 5, 66_000), 30)
    save_take(replace(take, fps=120), folder / "long.c3d")
    assert read_c3d(folder / "long.c3d").positions.shape == (66_000, 15, 3)


@pytest.mark.parametrize("suffix", [".bvh", ".amc", ".asf", ".glb", ".trc", ".c3d", ".npz", ".npy"])
@settings(max_examples=int(os.environ.get("MOTRELLIS_DAMAGED_FILES", 40)))
@given(seed=some.integers(0, 2**32))
def test_a_damaged_file_is_read_or_refused_within_a_little_memory(samples, folder, suffix, seed):
    random, data = np.random.default_rng(seed), bytearray(samples[suffix])
    for _ in range(random.integers(1, 4)):
        # Headers are short, and damage there matters most.
        at = int(len(data) * random.random() ** 3)
        patch = NASTY[random.integers(len(NASTY))] if random.random() < 0.6 else random.bytes(1)
        data[at : at + (len(patch) if random.random() < 0.8 else random.integers(30))] = patch
    if random.random() < 0.15:
        del data[random.integers(len(data)) :]
    for part in (".amc", ".asf"):
        (folder / f"damaged{part}").write_bytes(samples[part])
    (folder / f"damaged{suffix}").write_bytes(data)
    path = folder / f"damaged{'.amc' if suffix == '.asf' else suffix}"
    tracemalloc.start()
    try:
        is_take(path)
        assert np.isfinite(load_take(path).body()).all()
    except FileError as error:
        assert error.path == path
    finally:
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < 100e6


@pytest.mark.parametrize("suffix", [".bvh", ".glb", ".trc", ".c3d", ".npz", ".npy"])
def test_a_file_that_is_cut_short_or_mislabelled_is_refused(samples, folder, suffix):
    whole = samples[suffix]
    others = [data for other, data in samples.items() if other != suffix]
    for data in [*(whole[: int(len(whole) * share)] for share in (0, 0.001, 0.1, 0.5, 0.8)), *others]:
        (folder / f"bad{suffix}").write_bytes(data)
        with pytest.raises(FileError):
            load_take(folder / f"bad{suffix}")


@pytest.mark.parametrize(
    ("start", "reason"),
    [
        (b"Kaydara FBX Binary  \0", "in Blender choose"),
        (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        (b"glTF\2\0\0\0", r"a \.glb file under another suffix"),
        (b"\0\0\0\0", "not text"),
        (b"date,price\n" * 100, "does not start as"),
    ],
)
def test_a_huge_impostor_is_named_from_its_first_bytes(tmp_path, start, reason):
    with (tmp_path / "a.bvh").open("wb") as file:
        file.write(start)
        file.truncate(1 << 32)
    with pytest.raises(FileError, match=reason):
        load_take(tmp_path / "a.bvh")
