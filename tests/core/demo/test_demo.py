import shutil
from collections import Counter

import numpy as np
import pytest

from motrellis.core.demo.library import performances
from motrellis.core.demo.moves import MOVES
from motrellis.core.demo.performances import perform
from motrellis.core.demo.query_clip import query_performance
from motrellis.core.demo.writing import LABELLED_TAKES, write_demo
from motrellis.core.errors import Cancelled
from motrellis.core.geometry import body as joint
from motrellis.core.geometry.body import stature
from motrellis.core.geometry.view import heading
from motrellis.core.labels.files import read_labels
from motrellis.core.people.tracks import load_tracks
from motrellis.core.project.project import Project
from motrellis.core.retrieval.index import open_index
from motrellis.core.retrieval.library import Library
from motrellis.core.retrieval.query import Query
from motrellis.core.retrieval.search import search
from motrellis.core.video.reader import open_video

ANKLES = [joint.LEFT_ANKLE, joint.RIGHT_ANKLE]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return write_demo(tmp_path_factory.mktemp("generated") / "new" / "demo").parent


@pytest.fixture(scope="module")
def index(demo):
    return open_index(Library.open(demo / "library"))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def actions_matched(demo, matches):
    intervals = read_labels(demo / "labels.csv").intervals
    middles = [(match.take, (match.start + match.stop) // 2) for match in matches]
    return [
        next(
            (each.action for each in intervals if each.take == take and each.start <= frame < each.stop), None
        )
        for take, frame in middles
    ]


def test_the_library_varies_in_action_size_and_speed():
    takes = performances().values()
    counts = Counter(action for each in takes for action, _, _ in each.spans)
    assert counts.keys() == MOVES.keys() and min(counts.values()) >= 6
    assert np.ptp([stature(each.take.body()) for each in takes]) > 0.3
    kicks = [stop - start for each in takes for action, start, stop in each.spans if action == "kick"]
    assert max(kicks) > 1.4 * min(kicks)


def test_feet_stay_on_or_above_the_floor_and_nothing_jumps():
    for name, each in performances().items():
        body = each.take.body()
        assert body[..., 2].min() > 0.03, name
        assert np.linalg.norm(np.diff(body, 2, axis=0), axis=-1).max() < 0.2, name
        ankles = body[:, ANKLES]
        down = ankles[..., 2] < ankles[0, 0, 2] + 1e-3
        slide = np.linalg.norm(np.diff(ankles[..., :2], axis=0), axis=-1)[down[1:] & down[:-1]]
        assert np.quantile(slide, 0.95) < 0.003, name


@pytest.mark.parametrize(
    ("action", "holds"),
    [
        ("sit down", lambda body: body[-1, joint.PELVIS, 2] < 0.6 * body[0, joint.PELVIS, 2]),
        ("get up", lambda body: body[0, joint.PELVIS, 2] < 0.6 * body[-1, joint.PELVIS, 2]),
        ("turn", lambda body: abs(heading(body[-1])) > 120),
        ("walk", lambda body: 1.0 < 30 * np.diff(body[:, joint.PELVIS, 0]).max() < 1.6),
        ("run", lambda body: body[:, ANKLES, 2].min(axis=1).max() > 0.13 and body[-1, joint.PELVIS, 0] > 4),
        ("punch", lambda body: body[:, joint.RIGHT_WRIST, 0].max() > 0.7),
        ("kick", lambda body: body[:, joint.RIGHT_ANKLE, 2].max() > 0.7),
        ("pick up", lambda body: body[:, joint.RIGHT_WRIST, 2].min() < 0.25),
        ("throw overhead", lambda body: body[:, joint.RIGHT_WRIST, 2].max() > body[:, joint.HEAD, 2].max()),
    ],
)
def test_each_action_does_what_its_name_says(action, holds):
    assert holds(perform([action], np.random.default_rng(5)).take.body())


def test_every_take_loads_and_says_that_it_is_generated(index):
    assert (len(index.library.takes), list(index.library.failures)) == (len(performances()), [])
    assert all("generated" in take.description and not take.copy_of for take in index.library.takes)
    assert {(take.fps, take.first_frame) for take in index.library.takes} == {(30, 0)}


def test_the_keypoints_lie_on_the_figure_in_the_clip(demo):
    tracks = load_tracks(demo / "query.npz")
    with open_video(demo / "query.mp4") as video:
        assert (tracks.video_fingerprint, tracks.frame_count) == (video.fingerprint, video.frame_count)
        for frame in (0, 130):
            x, y = tracks.body()[frame, joint.RIGHT_KNEE, :2].round().astype(int)
            assert video.frame(frame)[y, x].max() < 120  # Only the trousers are this dark.
        assert ((tracks.body()[..., :2] > 20) & (tracks.body()[..., :2] < np.array(video.size) - 20)).all()


@pytest.mark.parametrize(("action", "start", "stop"), query_performance().spans)
def test_each_action_in_the_clip_finds_that_action(demo, index, action, start, stop):
    query = Query.from_tracks(demo / "query.mp4", load_tracks(demo / "query.npz"), 0, (start, stop))
    results = search(index, query, top=6)
    assert actions_matched(demo, results.matches) == [action] * 6
    assert not results.nothing_close


@pytest.mark.parametrize("action", MOVES)
def test_a_new_performance_of_any_action_finds_that_action(demo, index, action):
    new = perform([action], np.random.default_rng(77), facing_deg=40)
    query = Query.from_take(demo / "new.bvh", new.take, new.spans[0][1:])
    assert actions_matched(demo, search(index, query, top=3).matches) == [action] * 3


def test_the_project_is_ready_to_use_wherever_the_folder_is_moved(demo, tmp_path):
    moved = shutil.copytree(demo, tmp_path / "moved")
    with Project.open(moved / "demo.motrellis", read_only=True) as project:
        assert project.state["generated"]
        assert (project.library, project.video) == (moved / "library", moved / "query.mp4")
        assert ("kick", *project.search.range(project.video)) in query_performance().spans
        assert len(project.labels.label_set().done()) == LABELLED_TAKES
        assert len(project.court.clicks(moved / "court.mp4")) >= 4
        assert project.video_of("Scene") == moved / "game.mp4" and project.court.clicks(moved / "game.mp4")
        assert project.media.missing() == []


def test_running_again_keeps_an_edited_demo(cli, demo, tmp_path):
    edited = shutil.copytree(demo, tmp_path / "edited")
    with Project.open(edited / "demo.motrellis") as project, project.edit("Mark"):
        project.search.set_range(project.video, (1, 9))
    before = contents(edited)
    outcome = cli("demo", edited)
    assert (outcome.status, outcome.out) == (0, f"{edited / 'demo.motrellis'}\n")
    assert "kept as it is" in outcome.err
    assert contents(edited) == before


def test_only_missing_parts_are_written_again(demo, tmp_path):
    edited = shutil.copytree(demo, tmp_path / "edited")
    (edited / "library" / "descriptions.csv").write_text("take,description\n")
    for name in ("demo.motrellis", "labels.csv"):
        (edited / name).unlink()
    before = contents(edited)
    with Project.open(write_demo(edited), read_only=True) as project:
        assert project.library == edited / "library"
    assert before.items() < contents(edited).items()
    assert (edited / "labels.csv").read_bytes() == (demo / "labels.csv").read_bytes()


@pytest.mark.parametrize("name", ["query.mp4", "library/walk.bvh", "demo.motrellis", "labels.csv"])
def test_a_users_own_files_are_never_replaced_or_mixed_in(cli, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    outcome = cli("demo", tmp_path)
    assert outcome.status == 1
    assert f"would replace {name.split('/')[0]}" in outcome.err
    assert contents(tmp_path) == {tmp_path / name: b"mine"}


def test_a_cancelled_demo_leaves_nothing(tmp_path):
    def cancel(done, total):
        if done > 0.3 * total:
            raise Cancelled

    with pytest.raises(Cancelled):
        write_demo(tmp_path, cancel)
    assert list(tmp_path.iterdir()) == []
