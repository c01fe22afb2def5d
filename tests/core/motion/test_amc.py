import re

import numpy as np
import pytest

from motrellis.core.errors import FileError
from motrellis.core.geometry.body import LEFT_ANKLE, LEFT_ELBOW, LEFT_KNEE, LEFT_WRIST, PELVIS
from motrellis.core.motion.loading import load_take, take_files
from motrellis.core.motion.take import Overrides
from support.motion_files import amc_text, asf_text, written

BENT = amc_text(ltibia="90", lradius="90", rfemur="10 20 30")


@pytest.fixture
def load(tmp_path):
    def load(amc=BENT, asf=None, name="01_01"):
        written(tmp_path / f"{name.split('_')[0]}.asf", asf or asf_text())
        return load_take(written(tmp_path / f"{name}.amc", amc))

    return load


def test_bones_turn_about_their_own_axes(load):
    inches = load().body()[2] / 0.0254
    np.testing.assert_allclose(inches[PELVIS], (2, 0, 36), atol=1e-3)
    # The figure faces -Y. A bent knee sends the shin back, and the elbow's turned axis the forearm forward.
    np.testing.assert_allclose(inches[LEFT_ANKLE] - inches[LEFT_KNEE], (0, 16, 0), atol=1e-3)
    np.testing.assert_allclose(inches[LEFT_WRIST] - inches[LEFT_ELBOW], (0, -10, 0), atol=1e-3)


def test_turns_happen_in_the_order_listed(load):
    body = load(amc_text(lfemur="-90 90 0")).body()[0] / 0.0254
    np.testing.assert_allclose(body[LEFT_KNEE], (21, 0, 36), atol=1e-3)


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(BENT.replace("\n", "\r\n\r\n"), id="blank lines"),
        pytest.param(
            BENT.replace("a comment", "für Bonn").encode("cp1252"), id="a comment that is not UTF-8"
        ),
        pytest.param(BENT.upper(), id="upper case"),
        pytest.param(re.sub(r"(?m)^(3\n)(.*\n)(.*\n)", r"\1\3\2", BENT), id="bones in another order"),
        pytest.param(
            "".join(BENT.split("ltibia 90\n")[:1]) + "ltibia 90\n" + "".join(BENT.split("ltibia 90\n")[1:]),
            id="a bone left out",
        ),
        pytest.param(
            amc_text(ltibia="1.570796", lradius="1.570796", rfemur=".174533 .349066 .523599").replace(
                "DEGREES", "RADIANS"
            ),
            id="radians",
        ),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(load, saved):
    np.testing.assert_allclose(load(saved).body(), load().body(), atol=1e-5)


@pytest.mark.parametrize(("name", "fps"), [("02_01", 120), ("79_05", 60), ("179_05", 120), ("walk", 120)])
def test_the_rate_comes_from_the_cmu_subject(load, name, fps):
    assert load(name=name).fps == fps


def test_a_stated_rate_wins_and_an_override_keeps_the_files_own(load, tmp_path):
    assert load(":SAMPLES-PER-SECOND 30\n" + BENT, name="79_05").fps == 30
    reading = load_take(tmp_path / "79_05.amc", Overrides(fps=50)).reading
    assert (reading.fps, reading.file_fps) == (50, 30)


@pytest.mark.parametrize(
    ("skeletons", "take", "chosen"),
    [
        (["14", "143"], "143_01", "143"),
        (["HDM_bd", "HDM_bk", "HDM"], "HDM_bk_kick_001_120", "HDM_bk"),
        (["actor"], "walk", "actor"),
        (["14"], "143_01", None),
        (["anna", "ben"], "walk", None),
        ([], "walk", None),
    ],
)
def test_the_skeleton_is_found_by_name_and_never_guessed(tmp_path, skeletons, take, chosen):
    for name in skeletons:
        written(tmp_path / f"{name}.ASF", asf_text())
    path = written(tmp_path / f"{take}.amc", BENT)
    if chosen:
        assert take_files(path) == [path, tmp_path / f"{chosen}.ASF"]
    else:
        with pytest.raises(FileError, match="skeleton was not found"):
            load_take(path)


def test_an_edited_skeleton_is_read_again(load):
    before = load().body()
    after = load(asf=asf_text().replace("length 17", "length 18")).body()
    assert before[0, LEFT_KNEE, 2] - after[0, LEFT_KNEE, 2] == pytest.approx(0.0254, abs=1e-5)


@pytest.mark.parametrize(
    ("amc", "line", "reason"),
    [
        (BENT.replace("root 1 36", "root 1 x"), 17, "'x' in root"),
        (BENT.replace("root 1 36", "root 1 inf"), 17, "'inf' in root"),
        (BENT.replace("root 1 36 0", "root 1 36"), 17, "root needs 6 numbers but has 5"),
        (BENT.replace("head 0", "tail 0"), 7, "'tail' is not in the ASF"),
        (BENT.replace("\n2\n", "\n"), 16, "frame number is missing"),
        ("\n".join(BENT.splitlines()[:-2]), 37, "cut short"),
        (BENT + "4\n", 40, "cut short"),
        (amc_text(1).partition("back")[0], 5, "cut short"),
        (amc_text(0), None, "not a whole AMC"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_fault_names_its_line_and_reason(load, amc, line, reason):
    with pytest.raises(FileError, match=re.escape(reason)) as caught:
        load(amc)
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("length 20", "length far", "line 14: 'far' in length"),
        ("  direction 0 1 0\n", "", "line 11: this bone has no direction"),
        ("0 0 0 XYZ", "0 0 0 XYY", "line 15: 'XYY' is not an order"),
        ("dof rx ry", "dof rw ry", "line 16: 'rw' is not one of"),
        ("root back", "root spine", "'spine' is not a bone"),
        ("root back", "head back", "not joined to the root"),
        ("neck head", "neck head back", "already has a place"),
        ("length 1\n", "length 0\n", "line 3: the unit of length"),
        (":hierarchy", ":other", ":hierarchy section is missing"),
    ],
)
def test_a_fault_in_the_skeleton_names_both_files(load, old, new, reason):
    with pytest.raises(FileError, match=rf"01_01\.amc.*01\.asf.*{re.escape(reason)}"):
        load(asf=asf_text().replace(old, new, 1))
