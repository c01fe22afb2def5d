import os
from functools import partial
from pathlib import Path

import pytest

from motrellis.core.batch.answers import answers
from motrellis.core.batch.collection import Collection
from motrellis.core.batch.executor import IN_PROCESS, open_executor
from motrellis.core.batch.inputs import TAKES, VIDEOS, find_inputs
from motrellis.core.errors import FileError
from motrellis.core.progress import no_progress
from motrellis.core.project.search_request import QUERIES
from support.clusters import obey


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(str(text))
    return [Path(name) for name in files]


def run(*given, executor=IN_PROCESS, again=False, folder="out", suffix=".txt", **options):
    collection = Collection(list(map(Path, given)), TAKES, Path(folder), suffix)
    results = collection.run(lambda source: partial(obey, **options), executor, again=again)
    return {each.source.as_posix(): each for each in results}


def redone(*given, **options):
    return sorted(name for name, each in run(*given, **options).items() if not each.resumed)


def outputs(folder="out"):
    files = (path.relative_to(folder) for path in Path(folder).rglob("*.txt"))
    return {file.as_posix(): int((folder / file).read_text()) for file in files}


@pytest.mark.parametrize(
    ("files", "given", "expected"),
    [
        (["in/a/x.bvh", "in/b/x.bvh"], ["in"], ["a/x.txt", "b/x.txt"]),
        (["a/x.bvh", "b/x.bvh"], ["a", "b"], ["a/x.txt", "b/x.txt"]),
        (["a/x.bvh", "b/x.bvh"], ["a/x.bvh", "b/../b/x.bvh", "a"], ["a/x.txt", "b/x.txt"]),
        (["a/x.bvh", "a/x.trc", "a/y.1.bvh"], ["a"], ["x.bvh.txt", "x.trc.txt", "y.1.txt"]),
        (["a/x.bvh", "a/x.bvh.trc", "a/x.trc"], ["a"], ["x.bvh.txt", "x.bvh (2).txt", "x.trc.txt"]),
        (["a/走 る.bvh"], ["a/走 る.bvh"], ["走 る.txt"]),
    ],
)
def test_every_input_gets_a_name_of_its_own(files, given, expected):
    write({file: number for number, file in enumerate(files)})
    assert len(run(*given)) == len(files)
    assert outputs() == {name: number for number, name in enumerate(expected)}


def test_a_later_run_never_takes_the_name_of_another_inputs_output():
    write({"monday/x.bvh": 1, "tuesday/x.bvh": 2})
    run("monday")
    run("tuesday")
    assert redone("monday", "tuesday") == []
    assert outputs() == {"x.txt": 1, "x (2).txt": 2}
    tuesday = Collection([Path("tuesday")], TAKES, Path("next"), ".txt")
    assert tuesday.companions.find(tuesday.sources[0], Path("out"), [".txt"]) == Path("out/x (2).txt")


def test_only_what_is_missing_or_outdated_is_redone():
    write({"in/a.bvh": 1, "in/b.bvh": 2, "in/c.bvh": 3, "in/d.bvh": 4, "table/t": ""})
    everything = redone("in", table=Path("table"))
    assert (len(everything), redone("in", table=Path("table"))) == (4, [])
    write({"in/a.bvh": 10, "out/c.txt": 333})
    Path("out/b.txt").unlink()
    assert redone("in", table=Path("table")) == everything[:3]
    write({"table/u": ""})
    assert redone("in", table=Path("table")) == everything
    assert redone("in", factor=2) == redone("in", factor=2, again=True) == everything
    assert outputs() == {"a.txt": 20, "b.txt": 4, "c.txt": 6, "d.txt": 8}


def test_a_record_that_a_kill_cut_short_costs_only_its_input():
    write({"in/a.bvh": 1, "in/b.bvh": 2})
    run("in")
    (journal,) = Path("out").glob(".*/*.jsonl")
    os.truncate(journal, journal.stat().st_size - 9)
    assert (redone("in"), redone("in")) == (["in/b.bvh"], [])


def test_bad_inputs_and_dead_workers_stop_no_other():
    write({"in/a.bvh": "crash", "in/b.bvh": "once", "in/c.bvh": "text", "in/d.bvh": 4, "none/x.doc": ""})
    with open_executor(2) as executor:
        results = run("in", "absent.bvh", "none", executor=executor)
    errors = {name: each.error for name, each in results.items() if each.error}
    assert outputs() == {"in/b.txt": 7, "in/d.txt": 4}
    assert "worker died" in errors.pop("in/a.bvh") and "ValueError" in errors.pop("in/c.bvh")
    assert errors == {
        "absent.bvh": "absent.bvh: there is no such file or folder",
        "none": "none: this folder holds no takes",
    }


def test_outputs_beside_the_inputs_replace_none_and_become_none():
    write({"in/a.bvh": 1, "in/b.trc": 2})
    for _ in range(2):
        results = run("in", folder="in", suffix=".bvh", factor=5)
        assert list(results) in (["in/a.bvh", "in/b.trc"], ["in/b.trc", "in/a.bvh"])
        assert "also an input" in results["in/a.bvh"].error
    assert results["in/b.trc"].resumed
    assert (Path("in/a.bvh").read_text(), Path("in/b.bvh").read_text()) == ("1", "10")


def test_two_runs_cannot_share_a_folder():
    write({"in/a.bvh": 1})
    first = Collection([Path("in")], TAKES, Path("out"), ".txt").run(lambda source: partial(obey), IN_PROCESS)
    next(first)
    with pytest.raises(FileError, match="another run"):
        run("in")
    first.close()


def test_a_folder_of_frames_is_one_input_and_files_beside_a_video_are_none():
    names = "a.MP4 a.json boxes.csv cover.png .b.mp4 frames/1.png frames/2.png art/logo.png poses/p.json"
    write({f"in/{name}": "" for name in names.split()})
    assert find_inputs([Path("in")], VIDEOS) == [Path("in/a.MP4"), Path("in/frames")]
    assert find_inputs([Path("in")], QUERIES) == [
        Path("in/a.MP4"),
        Path("in/frames"),
        Path("in/poses/p.json"),
    ]


def test_answers_outlast_an_interruption_unless_their_file_changed():
    calls = [partial(Path.read_text, path) for path in write({"a": 1, "b": 2, "c": 3})]

    def ask():
        return answers(calls, IN_PROCESS, no_progress)

    stopped = ask()
    next(stopped), next(stopped), stopped.close()
    write({"b": 20})
    assert [(each.value, earlier) for each, earlier in ask()] == [("1", True), ("20", False), ("3", False)]
    assert not any(earlier for _, earlier in ask())


def test_a_rerun_removes_the_files_that_it_no_longer_makes_unless_they_were_edited():
    def for_each(source, output, progress, people):
        write({output.with_stem(f"{output.stem}-{person}"): person for person in people})
        return []

    def reconstruct(*people):
        collection = Collection([Path("in")], TAKES, Path("out"), ".txt")
        return list(collection.run(lambda source: partial(for_each, people=people), IN_PROCESS))

    write({"in/a.bvh": ""})
    reconstruct(1, 2, 3)
    write({"out/a-3.txt": 333})
    reconstruct(1)
    assert outputs() == {"a-1.txt": 1, "a-3.txt": 333}
