import json
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

from motrellis.core.batch import cluster as cluster_module
from motrellis.core.court.clicks import write_clicks
from motrellis.core.people.tracks import save_tracks
from motrellis.core.retrieval.index import open_index
from motrellis.core.retrieval.library import Library
from support.clusters import LOOPBACK, loopback_cluster
from support.court_shots import clicks_on, film, pan, pictures_from
from support.libraries import filmed, performance, write_library
from support.motion_files import written

COMMAND = """
import signal, sys, typer
from functools import partial
from pathlib import Path
sys.path.insert(0, sys.argv[1])
from motrellis.cli.batch import Batch
from motrellis.core.batch.inputs import TAKES
from support.clusters import obey

signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    Batch([Path("in")], TAKES, Path("out"), [".txt"]).run("Working", lambda source: partial(obey), workers=1)
except typer.Exit as stop:
    sys.exit(stop.exit_code)
"""


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def workers_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("cluster")


@pytest.fixture(scope="module")
def address(workers_folder):
    with loopback_cluster(workers_folder) as address:
        yield address


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def contents(folder):
    files = (path for path in Path(folder).rglob("*.*") if path.is_file() and "/." not in path.as_posix())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize(("stop", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_an_interrupted_run_leaves_no_worker_or_half_file_and_goes_on(stop, status):
    Path("in").mkdir()
    for name, text in {"a": "1", "b": "wait 2", "c": "3"}.items():
        Path(f"in/{name}.bvh").write_text(text)
    command = [sys.executable, "-c", COMMAND, Path(__file__).parents[1]]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        assert "[1/3] in/a.bvh -> out/a.txt" in run.stderr.readline()
        until(lambda: Path("in/b.started").exists() and Path("in/b.started").read_text())
        worker = psutil.Process(int(Path("in/b.started").read_text()))
        run.send_signal(getattr(signal, stop))
        assert run.wait() == status
        assert stop == "SIGKILL" or "1 done, 0 failed, 2 left" in run.stderr.read()
    psutil.wait_procs([worker], 5)
    assert not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE
    assert contents("out") == {"a.txt": b"1"}

    Path("in/b.go").touch()
    again = subprocess.run(command, stderr=subprocess.PIPE, text=True)
    assert again.returncode == 0 and "2 done, 1 done earlier, 0 failed" in again.stderr
    assert contents("out") == {"a.txt": b"1", "b.txt": b"2", "c.txt": b"3"}


def test_converting_on_a_cluster_that_loses_a_worker_equals_a_local_run(cli, address, workers_folder):
    write_library(Path("takes/a"))
    write_library(Path("takes/b"), ["kick"])
    written(Path("takes/bad.bvh"), "not a take")
    (workers_folder / "kill").touch()
    remote = cli("convert", "takes", "remote", "--to", "trc", "--cluster", address)
    local = cli("convert", "takes", "local", "--to", "trc")
    assert not (workers_folder / "kill").exists()
    for outcome in remote, local:
        assert outcome.status == 1 and "6 done, 1 failed.\n  takes/bad.bvh" in outcome.err
    assert contents("remote") == contents("local") and len(contents("local")) == 6


def test_indexing_and_searching_on_a_cluster_equal_a_local_run(cli, address):
    takes = write_library(Path("takes"))
    assert cli("index", takes, "--cluster", address).status == 0
    built = []
    remote = open_index(
        Library.open(takes, progress=lambda *step: built.append(step)), lambda *step: built.append(step)
    )
    local = open_index(Library.open(shutil.copytree(takes, Path("copy"))))
    assert not built and remote.library.takes == local.library.takes
    for take in local.library.takes:
        np.testing.assert_allclose(remote.stored[take.motion], local.stored[take.motion], atol=1)

    save_tracks(filmed(performance("kick").take), Path("clip.npz"))
    search = ["search", "./clip.npz", "absent.bvh", "copy", "--library", takes, "--json"]
    here, there = (
        [json.loads(line) | {"seconds": 0} for line in cli(*search, *more).out.splitlines()]
        for more in ([], ["--cluster", address])
    )
    assert here == there and [line["query"] for line in here[:3]] == [
        "./clip.npz",
        "absent.bvh",
        "copy/kick.bvh",
    ]


def test_each_video_is_calibrated_from_its_own_clicks(cli, address):
    Path("games").mkdir()
    for name, cameras in {"a": pan(-9, -8, 2), "b": pan(-6, -5, 2), "c": pan(-6, -5, 2)}.items():
        film(Path(f"games/{name}.mp4"), pictures_from(cameras))
        write_clicks(Path(f"games/{name}.clicks.csv"), clicks_on(cameras, 0))
    Path("games/c.clicks.csv").unlink()
    options = ["--court", "nba", "--no-paint", "--clicks"]
    outcome = cli(
        "calibrate", "games", *options, "games", "-o", "out", "--overlay", "court.mp4", "--cluster", address
    )
    assert outcome.status == 1 and "add c.clicks.csv" in outcome.err
    assert sorted(contents("out")) == ["a.court.mp4", "a.json", "b.court.mp4", "b.json"]
    alone = json.loads(cli("calibrate", "games/b.mp4", *options, "games/b.clicks.csv").out)
    among = json.loads(Path("out/b.json").read_text())
    np.testing.assert_allclose(among["frames"][1]["homography"], alone["frames"][1]["homography"], rtol=1e-5)


def test_many_libraries_are_indexed_past_one_that_fails(cli):
    first, second = write_library(Path("first"), ["kick", "sit"]), write_library(Path("second"), ["pick"])
    outcome = cli("index", first / "kick.bvh", first / "sit.bvh", "absent", second)
    assert [line[:16] for line in outcome.out.splitlines()] == ["first: Takes: 2 ", "second: Takes: 1"]
    assert outcome.status == 1 and "2 done, 1 failed" in outcome.err


@pytest.mark.parametrize("output", ["one.npz", "takes/sit.bvh"])
def test_many_inputs_are_never_written_to_one_file(cli, output):
    takes = write_library(Path("takes"), ["kick", "pick", "sit"])
    before = contents(".")
    outcome = cli("convert", takes / "kick.bvh", takes / "pick.bvh", output)
    assert outcome.status == 1 and "need a folder" in outcome.err and contents(".") == before


def test_an_address_with_no_scheduler_gets_one_line(cli, monkeypatch):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind((LOOPBACK, 0))
        outcome = cli(
            "index",
            write_library(Path("takes"), ["kick"]),
            "--cluster",
            f"{LOOPBACK}:{unused.getsockname()[1]}",
        )
    assert (outcome.status, outcome.err.count("\n")) == (1, 1) and "no Dask scheduler" in outcome.err
