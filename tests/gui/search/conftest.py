import pytest

from support.driving import open_paths


@pytest.fixture
def search(window, demo):
    open_paths(window, demo)
    return window.view.workspace
