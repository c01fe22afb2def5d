import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motrellis.core.errors import FileError
from motrellis.core.geometry.body import JOINTS
from motrellis.core.motion import take as take_module
from motrellis.core.motion.formats import text as text_module
from motrellis.core.motion.loading import load_take, save_take
from motrellis.core.motion.take import Overrides
from support.motion_files import NAMES, RIG, bvh_text, true_positions, wobbling, written

CLEAN = bvh_text()
FIRST_ROW = CLEAN.splitlines().index("MOTION") + 4


@pytest.fixture
def load(tmp_path):
    return lambda text, *overrides: load_take(written(tmp_path / "take.bvh", text), *overrides)


def edit_line(number, change):
    lines = CLEAN.splitlines()
    lines[number - 1] = change(lines[number - 1])
    return "\n".join(lines)


@pytest.mark.parametrize("order", ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"])
def test_every_rotation_order_gives_the_true_positions(load, order):
    take = load(bvh_text(order=order))
    positions = dict(zip(take.skeleton.names, take.positions().swapaxes(0, 1), strict=True))
    for name, truth in true_positions(wobbling(), order).items():
        np.testing.assert_allclose(positions[name], truth, atol=1e-5)


def test_the_canonical_body_is_taken_from_the_named_joints(load):
    body = dict(zip(JOINTS, load(CLEAN).body().swapaxes(0, 1), strict=True))
    truth = true_positions(wobbling())
    np.testing.assert_allclose(body["left_elbow"], truth["LeftForeArm"], atol=1e-5)
    np.testing.assert_allclose(body["right_ankle"], truth["RightFoot"], atol=1e-5)
    np.testing.assert_allclose(body["neck"], (truth["LeftArm"] + truth["RightArm"]) / 2, atol=1e-5)
    np.testing.assert_allclose(body["pelvis"], truth["Hips"], atol=1e-5)
    assert (body["head"] - truth["Head"])[:, 2] == pytest.approx(0.06, abs=0.01)


def test_a_long_take_is_solved_alike_in_every_block(load):
    angles = wobbling(5000)
    np.testing.assert_allclose(
        load(bvh_text(angles), Overrides(up_axis="Y")).body()[:, JOINTS.index("left_wrist")],
        true_positions(angles)["LeftHand"],
        atol=1e-4,
    )


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(CLEAN.replace("\n", "\r\n"), id="Windows line ends"),
        pytest.param(CLEAN.replace("\n", "\r"), id="old Mac line ends"),
        pytest.param(CLEAN.encode("utf-8-sig"), id="byte order mark"),
        pytest.param(CLEAN.encode("utf-16"), id="UTF-16"),
        pytest.param(CLEAN.replace("\n", " \n\n"), id="blank lines"),
        pytest.param(CLEAN.replace(".", ","), id="decimal commas"),
        pytest.param(CLEAN.lower(), id="lower case"),
        pytest.param(re.sub(r"\n\t*\{", " {", CLEAN), id="braces on the same line"),
        pytest.param(CLEAN.replace("Frames: ", "Frames:").replace("Time: ", "Time :\t"), id="tight colons"),
        pytest.param("# from my tool\n" + CLEAN + "# the end\n", id="comments"),
        pytest.param(CLEAN + "\x00\x00\x1a", id="padding at the end"),
        pytest.param(bvh_text(rename="mixamorig:{}".format), id="namespace"),
        pytest.param(bvh_text(rename="Character 1_{}".format), id="prefix with a space"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(load, saved):
    np.testing.assert_array_equal(load(saved).body(), load(CLEAN).body())


@pytest.mark.parametrize("fill", ["offsets", "zeros"])
def test_position_channels_on_every_joint_do_not_double_or_collapse_the_bones(load, fill):
    header = CLEAN.partition("Frame Time")[0].replace(
        "CHANNELS 3", "CHANNELS 6 Xposition Yposition Zposition"
    )
    places = np.array([offset for _, _, offset in RIG]) * (fill == "offsets")
    places[0] = (0, 91, 0)
    rows = [" ".join(map(str, np.hstack([places, row]).ravel())) for row in wobbling()]
    take = load(header + "Frame Time: 0.04\n" + "\n".join(rows))
    np.testing.assert_allclose(take.body(), load(CLEAN).body(), atol=1e-5)


@pytest.mark.parametrize(
    ("stated", "fps"),
    [(0.00833, 120), (0.0333, 30), (0.017, 60), (0.0416, 24), (0.033367, 29.97), (0.008, 125)],
)
def test_a_rounded_frame_time_gives_the_intended_rate(load, stated, fps):
    assert load(bvh_text(frame_time=stated)).fps == pytest.approx(fps, abs=1e-3)


@pytest.mark.parametrize("declared", [0, 5, 7])
def test_a_miscounted_header_is_noted_and_every_row_is_kept(load, declared):
    take = load(CLEAN.replace("Frames: 6", f"Frames: {declared}"))
    assert take.frame_count == 6
    assert f"{declared} frames declared, 6 found" in take.reading.summary()


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        (
            edit_line(FIRST_ROW + 2, lambda row: row.replace("91.0", "9x.0")),
            FIRST_ROW + 2,
            "'9x.000000' in frame 2",
        ),
        (
            edit_line(FIRST_ROW + 1, lambda row: row.replace("91.000000", "nan")),
            FIRST_ROW + 1,
            "not a usable",
        ),
        (edit_line(FIRST_ROW, lambda row: row.replace("91.000000", "1e40")), FIRST_ROW, "not a usable"),
        (CLEAN[:-60], FIRST_ROW + 5, "frame 5 needs 48 numbers"),
        (CLEAN.replace("Frames: 6", "Frames: 999999999"), FIRST_ROW - 2, "cut short"),
        (edit_line(4, lambda _: "OFFSET 0 0"), 4, "OFFSET needs 3 numbers"),
        (edit_line(5, lambda line: line.replace("Xrot", "Wrot")), 5, "'Wrotation' is not a channel"),
        (edit_line(5, lambda line: line.replace("6", "5")), 5, "count"),
        (edit_line(3, lambda _: ""), 4, "{ is missing"),
        (edit_line(FIRST_ROW - 4, lambda _: ""), FIRST_ROW - 3, "} of 'Hips' is missing"),
        (edit_line(FIRST_ROW - 3, lambda _: "ROOT Other"), FIRST_ROW - 3, "second ROOT"),
        (edit_line(FIRST_ROW - 1, lambda _: ""), FIRST_ROW, "'Frame Time:' is missing"),
        ("\n".join(CLEAN.splitlines()[: FIRST_ROW - 1]), FIRST_ROW - 1, "no frames"),
        ("\n".join(CLEAN.splitlines()[:9]), 9, "ends before MOTION"),
        ("Not found", 1, "not a BVH file"),
        ("", None, "empty"),
        (bvh_text(frame_time=0), None, "override the frame rate"),
        (bvh_text(scale=0), None, "legs have no length"),
    ],
    ids=lambda value: value if isinstance(value, str) and 0 < len(value) < 30 else "",
)
def test_a_fault_names_its_line_and_reason(load, text, line, reason):
    with pytest.raises(FileError, match=re.escape(reason)) as caught:
        load(text)
    assert (caught.value.path.name, caught.value.line) == ("take.bvh", line)


@given(st.integers(0, len(CLEAN)), st.integers(0, 400), st.text("0.-e{} \nJOINT", max_size=6))
def test_damage_anywhere_gives_a_finite_take_or_a_file_error(tmp_path_factory, start, removed, inserted):
    path = written(
        tmp_path_factory.getbasetemp() / "damaged.bvh", CLEAN[:start] + inserted + CLEAN[start + removed :]
    )
    try:
        assert np.isfinite(load_take(path).body()).all()
    except FileError as error:
        assert error.path == path


def test_limits_are_refused_with_their_size(load, monkeypatch):
    with pytest.raises(FileError, match="over 5,000 joints"):
        load("ROOT a {\n" + "JOINT b {\n" * 100_000)
    monkeypatch.setattr(take_module, "MAX_JOINT_FRAMES", 100)
    with pytest.raises(FileError, match="6 frames of 20 joints is over the limit"):
        load(CLEAN)
    monkeypatch.setattr(text_module, "MAX_MEGABYTES", 0)
    with pytest.raises(FileError, match="over the limit of 0 MB"):
        load(CLEAN)


def test_a_written_take_reads_back_the_same(load, tmp_path):
    angles = wobbling(20)
    angles[0] = 0
    angles[5:9, NAMES.index("LeftArm"), 1] = 90  # gimbal lock
    take = load(bvh_text(angles, frame_time=0.033367))
    take.translations[3:, take.skeleton.names.index("Spine"), 2] += 0.05
    save_take(take, tmp_path / "out.bvh")
    back = load_take(tmp_path / "out.bvh")
    np.testing.assert_allclose(back.positions(), take.positions(), atol=2e-5)
    assert back.skeleton.names == take.skeleton.names
    assert (back.fps, back.first_frame) == (pytest.approx(take.fps), 1)
    assert (back.reading.unit_m, back.reading.up_axis) == (1, "Y")


def test_written_angles_never_jump_as_a_joint_turns_right_round(load, tmp_path):
    angles = wobbling(1).repeat(100, axis=0)
    angles[:, NAMES.index("LeftArm"), 1] = np.arange(100) * 7 + 3
    angles[:, NAMES.index("Hips"), 2] = np.arange(100) * 7
    save_take(load(bvh_text(angles)), tmp_path / "out.bvh")
    rows = np.loadtxt((tmp_path / "out.bvh").read_text().splitlines()[-100:])
    assert np.abs(np.diff(rows, axis=0)).max() == pytest.approx(7, abs=0.1)


def test_another_reader_agrees_with_what_is_written(load, tmp_path):
    pybvh = pytest.importorskip("pybvh")
    save_take(load(CLEAN), tmp_path / "out.bvh")
    other = pybvh.read_bvh_file(tmp_path / "out.bvh")
    theirs = other.node_positions()[:, [node.name for node in other.nodes].index("RightHand")]
    np.testing.assert_allclose(
        theirs[:, [0, 2, 1]] * [1, -1, 1], true_positions(wobbling())["RightHand"], atol=2e-5
    )
