import struct

import ezc3d
import numpy as np
import pytest

from motrellis.core.errors import FileError
from motrellis.core.motion.formats.c3d import read_c3d
from motrellis.core.motion.loading import load_take
from motrellis.core.motion.mappings import UnknownRig
from support.motion_files import written
from support.rig_files import trc_text, walk, walking_joints, walking_markers

TRUTH = walk()[1]
MARKERS = walking_markers()
CLEAN = trc_text(MARKERS)
LANDMARKS = ["FHD", "BHD", "SHO", "ELB", "WRA", "WRB", "ASI", "PSI", "KNE", "ANK"]
SETS = {
    "CMU": "Ann:{}FHD Ann:{}BHD Ann:{}SHO Ann:{}ELB Ann:{}WRA Ann:{}WRB "
    "Ann:{}FWT Ann:{}BWT Ann:{}KNE Ann:{}ANK",
    "Helen Hayes": "{}.Temple {}.BHD {}.Shoulder {}.Elbow {}.Wrist.Lat {}.Wrist.Med "
    "{}.ASIS {}.PSIS {}.Knee {}.Ankle",
    "IOR": "{}_AH {}_PH {}_CAJ {}_HLE {}_RSP {}_USP {}_IAS {}_IPS {}_FLE {}_FAL",
    "Motive": "Sk_01_{}FHD Sk_01_{}BHD Sk_01_{}ShoulderTop Sk_01_{}ElbowOut Sk_01_{}WristIn Sk_01_{}WristOut "
    "Sk_01_Waist{}Front Sk_01_Waist{}Back Sk_01_{}KneeOut Sk_01_{}AnkleOut",
}  # fmt: skip


@pytest.fixture
def body_of(tmp_path):
    return lambda text: load_take(written(tmp_path / "a.trc", text)).body()


def c3d_by_another_library(path, markers):
    file = ezc3d.c3d()
    file["parameters"]["POINT"]["RATE"]["value"] = [30]
    file["parameters"]["POINT"]["LABELS"]["value"] = list(markers)
    file["data"]["points"] = np.stack(list(markers.values())).transpose(2, 0, 1) * 1000
    file["parameters"]["ANALOG"]["RATE"]["value"] = [60]
    file["parameters"]["ANALOG"]["LABELS"]["value"] = ["Fz"]
    file["data"]["analogs"] = np.ones((1, 1, 60))
    file.write(str(path))
    return path


def test_joints_lie_under_the_markers(body_of):
    errors = np.linalg.norm(body_of(CLEAN)[:, 3:] - TRUTH, axis=-1)
    assert errors.mean() < 0.01
    assert errors.max() < 0.04


@pytest.mark.parametrize("title", SETS)
def test_each_marker_set_gives_the_same_joints(body_of, title):
    names = dict(zip(LANDMARKS, SETS[title].split(), strict=True))
    renamed = {names[name[1:]].format(name[0]): places for name, places in MARKERS.items()}
    np.testing.assert_array_equal(body_of(trc_text(renamed)), body_of(CLEAN))


def test_joint_centres_are_used_as_they_are(body_of):
    named = {name.title().replace("_", ""): places for name, places in walking_joints().items()}
    np.testing.assert_allclose(body_of(trc_text(named))[:, 3:], TRUTH, atol=1e-5)


@pytest.mark.parametrize("missing", [np.nan, 0.0])
def test_a_hidden_marker_rides_on_its_neighbours(tmp_path, body_of, missing):
    markers = {name: places.copy() for name, places in MARKERS.items()}
    markers["LASI"][:12] = markers["RWRA"][8:25] = missing
    take = load_take(written(tmp_path / "gaps.trc", trc_text(markers)))
    np.testing.assert_allclose(take.body(), body_of(CLEAN), atol=1e-4)
    assert take.reading.bridged.tolist() == [True] * 25 + [False] * 5
    assert "were filled" in take.reading.summary()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(".", ","),
        CLEAN.replace("\t", ","),
        CLEAN.replace("\t", ";").replace(".", ","),
        CLEAN.replace("\t", "  "),
        "\ufeffMy walk\n\n" + CLEAN.replace("\n", "\t\r\n").lower(),
        CLEAN.replace("\n30\t30\t30", "\n100\t100\t30"),
    ],
    ids=["decimal commas", "commas", "semicolons", "spaces", "title and case", "a stale rate"],
)
def test_a_resaved_trc_reads_the_same(tmp_path, body_of, text):
    take = load_take(written(tmp_path / "b.trc", text))
    np.testing.assert_array_equal(take.body(), body_of(CLEAN))
    assert take.fps == 30


def test_rows_that_were_left_out_keep_their_time(body_of):
    lines = CLEAN.replace("30\t30\t30", "30\t30\t28").splitlines()
    np.testing.assert_allclose(
        body_of("\n".join(lines[:16] + lines[18:]))[12:], body_of(CLEAN)[12:], atol=0.002
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (CLEAN[: len(CLEAN) // 2], "30 frames are declared"),
        (CLEAN[:-200], "line 36: the last row is cut short"),
        (CLEAN.replace("\n2\t0.03333\t", "\n2\t0.03333\tx"), "line 8: 'x"),
        (CLEAN.replace("\n2\t0.03333\t", "\n2\t0.03333\t1\t"), "line 8: this row has more values"),
        (CLEAN.replace("Frame#", "Row"), "not a TRC file"),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_a_faulty_trc_names_its_fault(body_of, text, reason):
    with pytest.raises(FileError, match=reason):
        body_of(text)


def test_legs_alone_are_no_take(body_of):
    with pytest.raises(UnknownRig, match="no known marker of the left shoulder"):
        body_of(trc_text({name: places for name, places in MARKERS.items() if name[1:] in LANDMARKS[6:]}))


def test_c3d_with_analog_data_and_two_subjects(tmp_path, body_of):
    markers = {f"Ann:{name}": places for name, places in MARKERS.items()}
    markers |= {f"Bo:{name}": places + np.array([2, 0, 0]) for name, places in MARKERS.items()}
    path = c3d_by_another_library(tmp_path / "a.c3d", markers)
    assert "the subject 'Ann' was read, of Ann, Bo" in load_take(path).reading.summary()
    np.testing.assert_allclose(load_take(path, part="Bo").body() - [2, 0, 0], body_of(CLEAN), atol=1e-4)
    with pytest.raises(FileError, match="choose from Ann, Bo"):
        load_take(path, part="Cy")


@pytest.mark.parametrize("whole_numbers", [False, True])
@pytest.mark.parametrize("processor", [84, 85, 86], ids=["Intel", "DEC", "MIPS"])
def test_c3d_of_each_processor(tmp_path, processor, whole_numbers):
    order = ">" if processor == 86 else "<"

    def real(value):
        data = struct.pack(f"{order}f", value * (4 if processor == 85 else 1))
        return data[2:] + data[:2] if processor == 85 else data

    header = b"\2\x50" + struct.pack(f"{order}5H", 2, 0, 5, 5, 0) + real(0.5 if whole_numbers else -1)
    header += struct.pack(f"{order}2H", 3, 0) + real(29.97)
    parameters = bytes([1, 80, 1, processor]) + b"\5\xffPOINT" + struct.pack(f"{order}H", 3) + b"\0"
    parameters += b"\6\1LABELS\0\0\xff\2\4\2LASIRASI\0"
    values = [10, -20.5, 3000, 0, 1, 1, 1, -1]
    data = struct.pack(f"{order}8h", *(int(2 * value) for value in values))
    data = data if whole_numbers else b"".join(map(real, values))
    (tmp_path / "a.c3d").write_bytes(header.ljust(512, b"\0") + parameters.ljust(512, b"\0") + data)
    points = read_c3d(tmp_path / "a.c3d")
    assert (points.names, points.fps) == (("LASI", "RASI"), 29.97)
    np.testing.assert_array_equal(points.positions, [[[10, -20.5, 3000], [np.nan] * 3]])


def test_real_c3d_files_read_as_in_another_library(real_data):
    for path in (real_data / "mocap" / "dialects").rglob("*.c3d"):
        points, theirs = read_c3d(path), ezc3d.c3d(str(path))
        labels = [label.rpartition(":")[2] for label in theirs["parameters"]["POINT"]["LABELS"]["value"]]
        expected = theirs["data"]["points"][:3, [labels.index(name) for name in points.names]]
        np.testing.assert_array_equal(points.positions, expected.T.astype(np.float32))


def test_real_markers_agree_with_the_skeleton_that_cmu_fitted_to_them(real_data):
    markers = load_take(real_data / "mocap/dialects/c3d_cmu/02_01.c3d").body()
    fitted = load_take(real_data / "mocap/originals/cmu_amc/02/02_01.amc").body()[..., [1, 0, 2]] * [-1, 1, 1]
    assert np.linalg.norm(markers - fitted, axis=-1).mean() < 0.04
