import csv

import ezc3d
import numpy as np
import pytest

from motrellis.core.errors import FileError
from motrellis.core.motion.loading import load_take
from motrellis.core.trellis.export import SCENE_SUFFIXES, save_scene
from motrellis.core.trellis.scene import Scene
from support.motion_files import written
from support.rig_files import walk

ABSENT = slice(10, 14)


@pytest.fixture
def make_scene(tmp_path):
    body = load_take(written(tmp_path / "source" / "walk.bvh", walk()[0])).body()

    def make(*labels):
        positions = np.array([body + np.array([2 * row, 0, 0]) for row in range(len(labels))])
        positions[1:, ABSENT] = np.nan
        none, times = np.full(positions.shape[:2], -1), np.arange(30) / 30
        people = tuple(range(1, len(labels) + 1))
        return Scene(people, labels, positions, times, 30.0, (0, 0), (), True, (), none, none, none > 0)

    return make


@pytest.mark.parametrize("suffix", [".bvh", ".glb", ".trc", ".c3d", ".npz"])
@pytest.mark.parametrize("fps", [None, 60])
def test_each_person_comes_back_in_place_and_in_time(make_scene, tmp_path, suffix, fps):
    scene = make_scene("Ann", "Bö")
    files = save_scene(scene, tmp_path / f"game{suffix}", fps)
    apart = suffix in (".bvh", ".trc")
    assert [file.stem for file in files] == (["game-Ann", "game-Bö"] if apart else ["game"])
    for row, label in enumerate(scene.labels):
        take = load_take(files[row]) if apart else load_take(files[0], part=label)
        present = scene.present(scene.people[row])
        assert take.fps == (fps or 30)
        np.testing.assert_allclose(
            take.body()[:: 2 if fps else 1][present], scene.positions[row, present], atol=2e-3
        )


def test_absence_is_kept_where_the_format_can_say_it(make_scene, tmp_path):
    scene = make_scene("Ann", "=Bo")
    absent = np.isnan(scene.positions[1, :, 0, 0])
    for suffix in SCENE_SUFFIXES:
        save_scene(scene, tmp_path / f"game{suffix}")
    with np.load(tmp_path / "game.npz") as arrays:
        np.testing.assert_allclose(arrays["positions"], scene.positions, atol=1e-6)
        assert (arrays["people"].tolist(), arrays["labels"].tolist()) == ([1, 2], ["Ann", "=Bo"])
    points = ezc3d.c3d(str(tmp_path / "game.c3d"))["data"]["points"]
    np.testing.assert_array_equal(np.isnan(points[0, 15]), absent)
    np.testing.assert_array_equal(load_take(tmp_path / "game-Bo.trc").reading.bridged, absent)
    with (tmp_path / "game.csv").open(encoding="utf-8-sig") as file:
        frames = [int(row["frame"]) for row in csv.DictReader(file) if row["person"] == "'=Bo"]
    assert frames == np.flatnonzero(~absent).tolist()


def test_one_person_goes_to_the_named_file_and_names_stay_in_its_folder(make_scene, tmp_path):
    assert save_scene(make_scene("Ann"), tmp_path / "a.bvh") == [tmp_path / "a.bvh"]
    files = save_scene(make_scene("../ann", "Ann", ""), tmp_path / "b.bvh")
    assert files == [tmp_path / f"b-{name}.bvh" for name in ("ann_1", "Ann_2", "person_3")]


def test_twenty_people_fit_in_a_c3d_file(make_scene, tmp_path):
    scene = make_scene(*(f"P{number}" for number in range(20)))
    save_scene(scene, tmp_path / "a.c3d")
    assert ezc3d.c3d(str(tmp_path / "a.c3d"))["data"]["points"].shape == (4, 300, 30)
    np.testing.assert_allclose(
        load_take(tmp_path / "a.c3d", part="P19").body()[0], scene.positions[19, 0], atol=1e-3
    )


def test_no_file_is_written_if_one_would_replace_an_input(make_scene, tmp_path):
    mine = written(tmp_path / "out" / "game-Bo.bvh", "mine")
    with pytest.raises(FileError, match="also an input"):
        save_scene(make_scene("Ann", "Bo"), mine.with_stem("game"), inputs=[mine])
    assert (list(mine.parent.iterdir()), mine.read_text()) == ([mine], "mine")
