import pytest

from motrellis.core.video.images import write_image
from support.court_shots import film, pan, pictures_from
from support.court_views import BROADCAST, court_picture
from support.court_window import CourtUser


@pytest.fixture(scope="session")
def still(tmp_path_factory):
    path = tmp_path_factory.mktemp("court") / "still.png"
    write_image(path, court_picture(BROADCAST))
    return path


@pytest.fixture(scope="session")
def shot(tmp_path_factory):
    """A short pan, and its true cameras."""
    cameras = pan(-8.5, -5, 10)
    return film(tmp_path_factory.mktemp("court") / "pan.mp4", pictures_from(cameras)), cameras


@pytest.fixture
def user(window, still):
    """In the Court workspace, with a still of an NBA court open."""
    return CourtUser(window, still)
