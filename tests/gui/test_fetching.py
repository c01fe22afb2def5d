import pytest

from motrellis.core.downloads.catalogue import downloaded
from support.driving import open_paths, settle
from support.hosts import loopback_hosts, zipped


@pytest.fixture
def hosts(monkeypatch, tmp_path):
    with loopback_hosts(monkeypatch, tmp_path / "cache") as hosts:
        yield hosts


def offer_everything(hosts, real_data):
    subject = real_data / "mocap/originals/cmu_amc/02"
    takes = {f"all_asfamc/subjects/02/{path.name}": path.read_bytes() for path in subject.iterdir()}
    model = dict.fromkeys(["pose_detector.tflite", "pose_landmarks_detector.tflite"], b"....TFL3")
    hosts.offer("pose model", zipped(model))
    hosts.offer("v3dr labels", (real_data / "mocap/v3dr/cmu-annotation-24fps.csv").read_bytes())
    hosts.offer("v3dr takes", (real_data / "mocap/v3dr/cmu-2000-shortest-files.csv").read_bytes())
    hosts.offer("cmu descriptions", (real_data / "mocap/cmu-mocap-index.csv").read_bytes())
    return hosts.offer("cmu takes", zipped(takes))


def test_the_demo_s_button_leads_to_the_real_library_with_its_labels(hosts, window, demo, real_data):
    offer_everything(hosts, real_data)
    open_paths(window, demo)
    for expected in ("generated", "CMU library is downloaded", "V3DR labels are downloaded"):
        assert expected in window.note.text
        window.note.button.click()
        settle(window)
    bench = window.view.bench
    assert bench.project.path != demo
    walk = bench.library.takes[0]
    assert (walk.name, walk.description) == ("02_01", "walk")
    labelled = [each for each in bench.project.labels.label_set().intervals if each.take == walk.file]
    assert [interval.action for interval in labelled] == ["walk"]


def test_a_broken_download_is_reported_and_keeps_those_before_it(hosts, window, real_data):
    hosts.broken.add(offer_everything(hosts, real_data))
    window.commands["download_all"].trigger()
    settle(window)
    assert "allasfamc.zip" in window.problems.text
    assert [bool(downloaded(name)) for name in ("pose-model", "v3dr", "cmu")] == [True, True, False]
    assert window.commands["download_all"].isEnabled()
