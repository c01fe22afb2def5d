import pytest

from support.projects import full_project


@pytest.fixture
def project(tmp_path):
    with full_project(tmp_path / "home") as project:
        yield project
