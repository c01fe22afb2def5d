from types import SimpleNamespace

import numpy as np
import pytest

from motrellis.core.motion.loading import save_take
from motrellis.core.motion.retime import resample
from motrellis.core.project.project import Project
from motrellis.gui import dialogs, playhead
from support.driving import wait_until
from support.labelling import open_label_workspace
from support.libraries import SEQUENCES, performance


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """Takes of 120 frames at 24 fps: kick, pick, punch, sit and throw."""
    folder = tmp_path_factory.mktemp("takes")
    for name in SEQUENCES:
        take = performance(name).take
        save_take(resample(take, np.linspace(0, take.frame_count - 1, 120), 24.0), folder / f"{name}.bvh")
    (folder / "descriptions.csv").write_text("take,description\nsit,<b>rest</b> on a chair\nkick,football\n")
    return folder


@pytest.fixture
def workspace(window, library, tmp_path):
    project = Project.create(tmp_path / "work.motrellis")
    project.library = library
    workspace = open_label_workspace(window, project)
    yield workspace
    assert window.problems.text == ""


@pytest.fixture
def play_for(window, monkeypatch):
    """Playback follows a clock that moves only when this is called."""
    clock = SimpleNamespace(now=0.0, readings=0)

    def read():
        clock.readings += 1
        return clock.now

    def advance(seconds):
        clock.now += seconds + 1e-6
        readings = clock.readings
        wait_until(lambda: clock.readings > readings, 20)

    monkeypatch.setattr(playhead, "time", SimpleNamespace(perf_counter=read))
    return advance


@pytest.fixture
def answer(monkeypatch):
    """Give the next file dialog its answer."""

    def give(path, kind=""):
        monkeypatch.setattr(dialogs, "ask_file", lambda *_: path)
        monkeypatch.setattr(dialogs, "ask_output", lambda *_: (path, kind))

    return give
