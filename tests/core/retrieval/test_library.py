import os
import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest

from motrellis.core.batch.executor import IN_PROCESS, Outcome
from motrellis.core.errors import FileError
from motrellis.core.motion.loading import load_take, save_take
from motrellis.core.motion.retime import at_rate
from motrellis.core.motion.take import Overrides
from motrellis.core.retrieval import reading
from motrellis.core.retrieval.library import Library
from motrellis.core.tables import read_table
from support.libraries import performance, write_library
from support.motion_files import amc_text, asf_text, written


@pytest.fixture
def folder(tmp_path):
    return write_library(tmp_path / "takes", ["kick", "sit"])


@pytest.fixture
def parsed(monkeypatch):
    """The names of the files that have been parsed."""
    names = []

    def watched(path, overrides):
        names.append(path.name)
        return load_take(path, overrides)

    monkeypatch.setattr(reading, "load_take", watched)
    return names


def test_bodies_are_the_takes_own_rows_at_24_fps(folder):
    save_take(at_rate(performance("punch").take, 120), folder / "fast.bvh")
    library = Library.open(folder)
    take = library.take("fast.bvh")
    assert take.sample_frames()[:3].tolist() == [0, 5, 10]
    np.testing.assert_allclose(library.body(take), library.load(take).body()[::5], atol=1e-5)


def test_only_new_and_changed_files_are_parsed_again(folder, parsed):
    Library.open(folder)
    parsed.clear()
    assert len(Library.open(folder).takes) == 2
    assert parsed == []

    write_library(folder / "more", ["pick"])
    save_take(performance("throw").take, folder / "kick.bvh")
    (folder / "sit.bvh").unlink()
    library = Library.open(folder)
    assert parsed == ["kick.bvh", "pick.bvh"]
    assert [take.file for take in library.takes] == ["kick.bvh", "more/pick.bvh"]
    assert library.takes[0].frame_count == performance("throw").take.frame_count


def test_a_changed_skeleton_file_changes_its_takes(tmp_path):
    written(tmp_path / "one.amc", amc_text(frames=30))
    assert "skeleton" in Library.open(tmp_path).failures[0].reason
    written(tmp_path / "one.asf", asf_text())
    before = Library.open(tmp_path).takes[0].motion
    written(tmp_path / "one.asf", asf_text().replace("length 17", "length 18.5"))
    assert Library.open(tmp_path).takes[0].motion != before


def test_an_override_applies_to_its_file_alone_and_can_be_taken_back(folder, parsed):
    plain = Library.open(folder)
    parsed.clear()
    slowed = Library.open(folder, {"sit.bvh": Overrides(fps=15)})
    take = slowed.take("sit.bvh")
    assert (parsed, take.fps, take.file_fps) == (["sit.bvh"], 15, 30)
    assert len(slowed.body(take)) == pytest.approx(2 * len(plain.body(plain.take("sit.bvh"))), abs=2)
    assert slowed.load(take).fps == 15
    assert Library.open(folder).takes == plain.takes


def test_a_bad_file_is_listed_with_its_line_and_the_rest_load(folder):
    lines = (folder / "kick.bvh").read_text().splitlines()
    lines[-3] = lines[-3].replace(" ", " oops", 1)
    written(folder / "bad.bvh", "\n".join(lines))
    for _ in range(2):
        library = Library.open(folder)
        assert [take.name for take in library.takes] == ["kick", "sit"]
        assert [(failure.path.name, failure.line) for failure in library.failures] == [
            ("bad.bvh", len(lines) - 2)
        ]


@pytest.mark.skipif(sys.platform != "linux", reason="needs links, and names that are not Unicode")
def test_odd_entries_do_not_stop_the_library(folder):
    (folder / "gone.bvh").symlink_to(folder / "nowhere.bvh")
    shutil.copy(folder / "kick.bvh", folder / os.fsdecode(b"caf\xe9.bvh"))
    for _ in range(2):
        library = Library.open(folder)
        assert (len(library.takes), [failure.path.name for failure in library.failures]) == (3, ["gone.bvh"])


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(FileError, match="nowhere: this is not a folder"):
        Library.open(tmp_path / "nowhere")


def test_copies_point_to_the_first_in_natural_order_even_on_another_skeleton(folder):
    take = performance("punch").take
    save_take(take, folder / "91.bvh")
    shutil.copy(folder / "91.bvh", folder / "105.bvh")
    save_take(replace(take, translations=take.translations * 1.05), folder / "taller.bvh")
    save_take(performance("punch", left_handed=True).take, folder / "other hand.bvh")
    library = Library.open(folder)
    assert {take.name: take.copy_of for take in library.takes if take.copy_of} == {
        "105": "91.bvh",
        "taller": "91.bvh",
    }
    assert library.copies(library.take("105.bvh")) == ("91.bvh", "taller.bvh")


@pytest.mark.parametrize(
    "table",
    [
        "take,description\nkick,a kick\nsit,Unknown\n",
        "\ufeffMy takes;\r\n;\r\nFile;Description\r\nKICK.bvh;a  kick\r\n",
        'Title,,\nMOTION,DESCRIPTION from CMU web database,SUBJECT\n,,\nkick,"a kick",Subject #1\n',
    ],
)
@pytest.mark.parametrize("place", ["takes/descriptions.csv", "cmu-mocap-index.csv"])
def test_descriptions_come_from_a_table_in_or_beside_the_folder(folder, place, table):
    written(folder.parent / place, table)
    assert [take.description for take in Library.open(folder).takes] == ["a kick", ""]


def test_a_bad_table_of_descriptions_is_listed_and_the_takes_load(folder):
    written(folder / "descriptions.csv", "take,description\nkick,one\nkick,two\n")
    library = Library.open(folder)
    assert (len(library.takes), library.failures[0].line) == (2, 3)


def test_cmus_repeated_takes_are_found_from_their_motion(real_data, tmp_path):
    # 64 repeats 63 on another rig and 103 repeats 93; 35 and 39 hold the walks that are most alike.
    for subject in "35", "39", "63", "64", "93", "103":
        shutil.copytree(real_data / "mocap/cmu" / subject, tmp_path / subject)
    library = Library.open(tmp_path)
    table = read_table(real_data / "mocap/cmu_takes.csv", ("take", "same_as"))
    listed = {row.text("take"): row.text("same_as") for row in table} | {"103_01": "93_01"}
    found = {take.name: library.take(take.copy_of).name if take.copy_of else "" for take in library.takes}
    assert found == {name: listed[name] for name in found}
    assert sum(map(bool, found.values())) > 12


def test_a_moved_library_is_not_read_again_and_a_copy_leaves_it_alone(folder, parsed):
    takes = Library.open(folder).takes
    Library.open(shutil.copytree(folder, folder.with_name("copy")))
    parsed.clear()
    assert Library.open(folder.rename(folder.with_name("moved"))).takes == takes
    assert Library.open(folder.with_name("copy")).takes == takes
    assert parsed == []


def test_a_better_named_skeleton_that_arrives_later_is_used(tmp_path):
    written(tmp_path / "one.amc", amc_text(frames=30))
    written(tmp_path / "any.asf", asf_text())
    os.utime(tmp_path, (0, 0))
    before = Library.open(tmp_path).takes[0].motion
    written(tmp_path / "one.asf", asf_text().replace("length 17", "length 18.5"))
    assert Library.open(tmp_path).takes[0].motion != before


def test_a_file_that_kills_its_worker_fails_alone_and_is_never_read_in_process(folder, parsed):
    class Fragile:
        def for_seconds(self, seconds):
            return self

        def run(self, calls, waiting):
            for place, call in enumerate(calls):
                yield Outcome(place, error="died") if "kick" in str(call.args) else Outcome(place, call())

    for executor in Fragile(), IN_PROCESS:
        library = Library.open(folder, executor=executor)
        assert [failure.path.name for failure in library.failures] == ["kick.bvh"]
    assert parsed == ["sit.bvh"]
