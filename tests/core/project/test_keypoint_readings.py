import shutil

from motrellis.core.project.keypoint_readings import KeypointReading
from motrellis.core.project.project import Project


def test_a_keypoint_files_video_and_rate_move_with_the_project(demo, tmp_path):
    with Project.open(demo) as project:
        KeypointReading(demo.with_name("query.mp4"), 50).store(project, demo.with_name("query.npz"))
    moved = shutil.copytree(demo.parent, tmp_path / "moved")
    with Project.open(moved / demo.name) as project:
        assert KeypointReading.of(project, moved / "query.npz") == (moved / "query.mp4", 50)
        assert KeypointReading.of(project, moved / "game.npz") == (None, None)
