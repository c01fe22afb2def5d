import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import hypothesis
import pytest

from motrellis.cli.app import run_command
from motrellis.core.demo.writing import write_demo

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=50, database=None
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_user_folders(tmp_path_factory):
    """No test touches the real cache or data folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MOTRELLIS_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("MOTRELLIS_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("MOTRELLIS_TEST_DATA")
    if not folder:
        pytest.skip("needs the real data: set MOTRELLIS_TEST_DATA")
    return Path(folder)


@pytest.fixture(scope="session")
def pose_model():
    """The folder of the pose model, which the product finds through the same variable."""
    folder = os.environ.get("MOTRELLIS_POSE_MODEL")
    if not folder:
        pytest.skip("needs the pose model: set MOTRELLIS_POSE_MODEL")
    return Path(folder)


@pytest.fixture(scope="session")
def pristine_demo(tmp_path_factory):
    return write_demo(tmp_path_factory.mktemp("demo"))


@pytest.fixture
def demo(pristine_demo, tmp_path_factory):
    """The project file of a demo that the test may change. Its path is fixed, so it is indexed once."""
    folder = shutil.copytree(pristine_demo.parent, tmp_path_factory.getbasetemp() / "copy of the demo")
    yield folder / pristine_demo.name
    shutil.rmtree(folder)


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        status = run_command([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run
