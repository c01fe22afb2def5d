import pytest

from motrellis.core.project.project import Project
from support.driving import settle, wait_until


@pytest.fixture
def open_scene(window, demo):
    """Opens the demo's game in the Scene workspace. Leaving the court out spares its calibration."""

    def open_it(court=False):
        project = Project.open(demo)
        project.state["workspace"] = "Scene"
        if not court:
            with project.edit("Remove the clicks"):
                project.court.set_clicks(demo.parent / "game.mp4", [])
        window.show_project(project)
        settle(window)
        space = window.view.workspace
        wait_until(lambda: space.picture.shown_frame is not None)
        return space

    return open_it
