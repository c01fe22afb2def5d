import os

import pytest

from motrellis.core import cache


@pytest.fixture
def entries(tmp_path, monkeypatch):
    """Three of 1,000 bytes, oldest first, in a cache that holds two."""
    monkeypatch.setenv("MOTRELLIS_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("MOTRELLIS_CACHE_GB", "2.5e-6")
    folders = [cache.entry("kind", key) for key in "abc"]
    for age, folder in enumerate(folders):
        (folder / "result").write_bytes(bytes(1000))
        os.utime(folder, (age, age))
    return folders


def test_trimming_removes_the_oldest_entry_that_is_not_in_use(entries):
    cache.trim(keep=entries[0])
    assert [folder.exists() for folder in entries] == [True, False, True]


def test_trimming_passes_over_a_file_that_other_work_has_just_replaced(entries, monkeypatch):
    monkeypatch.setattr(os, "walk", lambda folder: [(folder, [], ["result", ".partial"])])
    cache.trim(keep=entries[2])
    assert [folder.exists() for folder in entries] == [False, True, True]


def test_clearing_spares_the_downloads(entries):
    (cache.download_folder() / "take.amc").touch()
    cache.clear()
    assert (cache.size(), (cache.download_folder() / "take.amc").exists()) == (0, True)
