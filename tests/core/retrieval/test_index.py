import os
import shutil
import subprocess
import sys
import threading

import numpy as np
import pytest

from motrellis.core import cache
from motrellis.core.errors import Cancelled, FileError
from motrellis.core.features.choices import load_feature
from motrellis.core.geometry.body import LEFT_WRIST, PELVIS
from motrellis.core.geometry.view import View
from motrellis.core.progress import no_progress
from motrellis.core.retrieval import index as index_module
from motrellis.core.retrieval.index import open_index
from motrellis.core.retrieval.library import Library, cache_entry
from motrellis.core.retrieval.search import search
from motrellis.core.retrieval.store import open_store
from support.libraries import PIXELS_PER_METRE, filmed, performance, query_of, write_library

BUILDER = """
import sys, time
from pathlib import Path
from motrellis.core.retrieval import index, library, store

store._COMMIT_SECONDS, index._SAMPLES_AT_ONCE = 0, 32
def progress(done, total):
    if sys.argv[2] == "hang" and done > total / 2:
        print("half-way", flush=True)
        time.sleep(60)
index.open_index(library.Library.open(Path(sys.argv[1])), progress)
"""


class WristFeature:
    """One view and two numbers, to show that nothing depends on the relational feature."""

    name, version, shape, context, close_distance = "wrist", "1", (1, 2), 0, 0.5

    def __init__(self):
        self.described = 0

    def describe_body(self, body):
        self.described += 1
        height = body[:, LEFT_WRIST, 2] - body[:, PELVIS, 2]
        return np.column_stack([height, np.full(len(body), 0.2)])[:, None]

    def describe_clip(self, clip, progress):
        keypoints = clip.keypoints
        height = (keypoints[:, PELVIS, 1] - keypoints[:, LEFT_WRIST, 1]) / PIXELS_PER_METRE
        return np.column_stack([height, np.full(len(keypoints), 0.2)])


@pytest.fixture
def folder(tmp_path):
    return write_library(tmp_path / "takes")


def assert_right(index):
    for take in index.library.takes:
        described = index.feature.describe_body(index.library.body(take))[:, -1]
        expected = described / np.linalg.norm(described, axis=-1, keepdims=True)
        np.testing.assert_allclose(index.features(take, index.feature.shape[0] - 1), expected, atol=0.01)


def samples_to_describe(folder):
    totals = [0]
    index = open_index(Library.open(folder), lambda done, total: totals.append(total))
    assert_right(index)
    return totals[-1]


def test_long_takes_are_described_in_pieces_with_no_seams(folder, monkeypatch):
    monkeypatch.setattr(index_module, "_SAMPLES_AT_ONCE", 17)
    assert samples_to_describe(folder) > 0
    assert samples_to_describe(folder) == 0


def test_only_new_motion_is_described_and_a_new_version_starts_again(folder):
    feature = WristFeature()
    open_index(Library.open(folder), feature=feature)
    (folder / "kick.bvh").rename(folder / "renamed.bvh")
    shutil.copy(folder / "sit.bvh", folder / "copy.bvh")
    assert_right(open_index(Library.open(folder), feature=feature))
    assert feature.described == 5 + 6

    feature.version, feature.described = "2", 0
    open_index(Library.open(folder), feature=feature)
    assert feature.described == 5


def test_any_feature_can_be_searched(folder):
    index = open_index(Library.open(folder), feature=WristFeature())
    query = query_of(filmed(performance("pick").take, View(0, 90)), (10, 70))
    assert search(index, query, top=1).matches[0].take == "pick"


def test_removed_takes_give_their_space_back_without_disturbing_a_reader(folder):
    before = open_index(Library.open(folder))
    for name in "kick", "pick", "punch", "sit":
        (folder / f"{name}.bvh").unlink()
    after = open_index(Library.open(folder))
    assert after.size_bytes == len(after.library.body(after.library.takes[0])) * np.prod(after.feature.shape)
    assert_right(before)
    assert_right(after)


def test_a_cancelled_build_goes_on_from_where_it_stopped(folder):
    stopped = []

    def cancel_half_way(done, total):
        if done > total / 2:
            stopped.append(total - done)
            raise Cancelled

    with pytest.raises(Cancelled):
        open_index(Library.open(folder), cancel_half_way)
    assert [samples_to_describe(folder)] == stopped


def test_a_killed_build_keeps_its_finished_takes(folder):
    library = Library.open(folder)
    with subprocess.Popen([sys.executable, "-c", BUILDER, folder, "hang"], stdout=subprocess.PIPE) as builder:
        assert builder.stdout.readline().strip() == b"half-way"
        builder.kill()
    assert 0 < samples_to_describe(folder) < sum(len(library.body(take)) for take in library.takes)


def test_two_processes_build_one_index_between_them(folder):
    builders = [subprocess.Popen([sys.executable, "-c", BUILDER, folder, "finish"]) for _ in range(2)]
    assert [builder.wait() for builder in builders] == [0, 0]
    assert samples_to_describe(folder) == 0
    assert len(list(cache_entry(folder).glob("index-*/*.rows"))) == 1


def test_waiting_for_another_writer_can_be_cancelled(tmp_path):
    outcomes = []

    def cancel(done, total):
        raise Cancelled

    def wait():
        with pytest.raises(Cancelled) as outcome, open_store(tmp_path, "1", (1,), np.int8, cancel):
            pass
        outcomes.append(outcome.type)

    with open_store(tmp_path, "1", (1,), np.int8, no_progress):
        (waiter := threading.Thread(target=wait)).start()
        waiter.join()
    assert outcomes == [Cancelled]


@pytest.mark.parametrize("pattern", ["*/manifest.json", "*/*.rows"])
@pytest.mark.parametrize("damage", [os.remove, lambda path: os.truncate(path, 100)])
def test_a_damaged_cache_is_built_again(folder, pattern, damage):
    total = samples_to_describe(folder)
    for path in cache_entry(folder).glob(pattern):
        damage(path)
    assert samples_to_describe(folder) == total


def test_the_least_recently_used_library_makes_room(tmp_path, monkeypatch):
    monkeypatch.setenv("MOTRELLIS_CACHE_DIR", str(tmp_path / "cache"))
    first, second = write_library(tmp_path / "first"), write_library(tmp_path / "second")
    open_index(Library.open(first))
    limit = 1.5 * cache.size()
    monkeypatch.setenv("MOTRELLIS_CACHE_GB", str(limit / 1e9))
    open_index(Library.open(second))
    assert cache.size() < limit
    assert samples_to_describe(second) == 0


def test_a_library_with_no_takes_has_no_index(tmp_path):
    with pytest.raises(FileError, match="no readable takes"):
        open_index(Library.open(tmp_path), feature=load_feature("P"))
