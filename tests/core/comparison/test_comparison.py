from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motrellis.core.comparison.comparison import MEASURES, compare
from motrellis.core.comparison.metric import learn_from_folder, learn_metric
from motrellis.core.comparison.options import Options
from motrellis.core.comparison.performance import Performance
from motrellis.core.comparison.posture import turned, with_bones
from motrellis.core.comparison.report import remarks
from motrellis.core.errors import FileError
from motrellis.core.geometry.body import LEFT_KNEE, LEFT_SHOULDER, PELVIS, RIGHT_KNEE
from motrellis.core.motion.loading import load_take, save_take
from motrellis.core.motion.posing import bone_lengths
from support.libraries import performance
from support.performances import as_performance, performed, reenacted, with_left_elbow_bent


def test_a_take_does_not_differ_from_itself():
    comparison = compare(performed(), performed())
    assert [comparison.mean(measure) for measure in MEASURES] == pytest.approx([0] * 4, abs=1e-2)
    assert comparison.attempt_frames == pytest.approx(comparison.frames, abs=1e-3)
    assert remarks(comparison) == []


@settings(max_examples=15)
@given(
    st.sampled_from(["kick", "pick", "throw"]),
    st.floats(0.5, 2),
    st.sampled_from([25, 30, 60, 120]),
    st.floats(-0.06, 0.06),
    st.floats(0.6, 1.3),
    st.floats(-170, 170),
)
def test_speed_rate_size_and_heading_are_no_error(name, speed, fps, sway, size, turn):
    reference = performed(name)
    attempt, rows = reenacted(reference, speed, fps, sway, size, turn)
    comparison = compare(reference, attempt)
    assert comparison.mean("mpjpe_mm") < 5
    assert comparison.mean("angle_error_deg") < 1
    found = np.interp(comparison.attempt_frames, np.arange(len(rows)), rows)
    assert np.median(np.abs(found - comparison.frames)) < 0.5
    assert (comparison.size_ratio, comparison.turn_deg) == pytest.approx((size, -turn), abs=0.2, rel=0.01)
    assert comparison.speed_ratio == pytest.approx(speed, rel=0.1)


def test_another_build_is_no_error_unless_asked():
    reference = performed()
    lengths = bone_lengths(reference.body) * [1, 0.9, 1, *[1.2, 0.8, 1.2] * 4]
    attempt = replace(reference, body=with_bones(reference.body, lengths))
    assert compare(reference, attempt).mean("mpjpe_mm") < 1
    assert compare(reference, attempt, Options(size="height")).mean("mpjpe_mm") > 20


def test_a_fault_is_found_at_its_joint_and_moment():
    reference = performed()
    body = with_left_elbow_bent(reference.body, slice(40, 61), 50 * np.hanning(21))
    comparison = compare(reference, replace(reference, body=turned(body, 90.0)))
    worst = comparison.worst_moments()[0]
    assert (worst.frame, worst.attempt_frame, worst.joint) == (50, 50, "left_wrist")
    forearm = bone_lengths(reference.body)[5]
    assert worst.joint_error_mm == pytest.approx(2000 * forearm * np.sin(np.radians(25)), rel=0.05)
    angles = dict(
        zip(comparison.by_joint("angle_error_deg"), comparison.errors["angle_error_deg"][50], strict=True)
    )
    assert angles.pop("left_elbow") == pytest.approx(50, abs=1)
    assert max(angles.values()) < 2
    assert comparison.over_time("perceptual_distance").argmax() == 50


def test_a_bad_ending_is_not_cut_off():
    reference = performed()
    body = with_left_elbow_bent(reference.body, slice(-30, None), 80)
    comparison = compare(reference, replace(reference, body=body))
    assert len(comparison.scored) == len(body)
    assert comparison.errors["mpjpe_mm"][-1].max() > 250


def test_either_is_found_within_the_other_and_what_is_left_out_is_said():
    short, other = performed("throw"), performed("sit").body
    long = as_performance(np.concatenate([other, short.body, other]), short.fps)
    inside = compare(short, long)
    assert inside.attempt_frames[[0, -1]] == pytest.approx([len(other), len(other) + short.stop - 1], abs=5)
    for comparison, name in ((inside, "attempt"), (compare(long, short), "reference")):
        assert comparison.mean("mpjpe_mm") < 10
        assert f"of the {name}'s 0:{long.stop} are matched" in remarks(comparison)[0]
    whole = compare(long, short, Options(timing="whole"))
    assert (len(whole.frames), remarks(whole)) == (long.stop, [])
    assert whole.mean("mpjpe_mm") > 50


def test_a_mirror_image_is_wrong_until_it_is_allowed():
    reference = performed("throw")
    plain = compare(reference, reference.mirrored())
    assert plain.mean("mpjpe_mm") > 30
    assert "The attempt fits much better mirrored." in remarks(plain)
    assert compare(reference, reference.mirrored(), Options(mirror=True)).mean("mpjpe_mm") < 0.01


def test_a_drifting_heading_and_a_slow_pace_count_as_asked():
    reference = performed()
    drifting = replace(reference, body=turned(reference.body, np.linspace(-50, 50, reference.stop)))
    assert compare(reference, drifting).mean("mpjpe_mm") > 50
    assert compare(reference, drifting, Options(heading="each-frame")).mean("mpjpe_mm") < 1
    slow, _ = reenacted(reference, 0.5)
    assert compare(reference, slow).delays[-1] == pytest.approx(reference.duration, rel=0.05)
    assert compare(reference, slow, Options(timing="none")).mean("mpjpe_mm") > 50


def test_frames_without_the_person_are_not_scored():
    reference = performed()
    body = reference.body.copy()
    body[:5] = body[50:60] = body[:, 0] = np.nan
    comparison = compare(reference.within((5, 10**6)), replace(reference, body=body))
    assert np.setdiff1d(comparison.frames, comparison.frames[comparison.scored]).tolist() == [*range(50, 60)]
    assert comparison.mean("mpjpe_mm") < 2
    assert "10 frames" in remarks(comparison)[0]


@pytest.mark.parametrize("counts", [(1, 1), (1, 40), (40, 1), (2, 3), (4, 90), (90, 4)])
def test_very_short_performances_can_be_compared(counts):
    comparison = compare(*(performed().within((0, count)) for count in counts))
    assert all(np.isfinite(comparison.mean(measure)) for measure in MEASURES)
    assert comparison.worst_moments()


def test_what_cannot_be_compared_is_refused_with_the_remedy():
    with pytest.raises(FileError, match="give a range of frames"):
        compare(performed(), as_performance(performed().body, 0.01))
    with pytest.raises(FileError, match="no frame has all the limbs"):
        compare(performed(), as_performance(performed().body * np.nan, 30))
    with pytest.raises(FileError, match="limbs have no length"):
        compare(performed(), as_performance(performed().body * 0, 30))


def test_the_metric_forgives_what_varies_between_repetitions():
    reference = performed()
    everywhere = slice(None)
    pairs = [(reference, replace(reference, body=with_left_elbow_bent(reference.body, everywhere, 30)))]
    metric = learn_metric([pairs], "elbows")
    habit = pairs[0][1].body
    fault = reference.body.copy()
    fault[:, [LEFT_KNEE, RIGHT_KNEE], 0] += 0.07
    sizes = [
        np.linalg.norm((each - reference.body)[:, LEFT_SHOULDER:], axis=(1, 2)).mean()
        for each in (habit, fault)
    ]
    forgiven, counted = (metric.distances(each, reference.body).mean() for each in (habit, fault))
    assert forgiven == pytest.approx(1, abs=0.15)
    assert counted / sizes[1] > 2 * forgiven / sizes[0]


def test_only_the_named_actors_teach_the_metric(tmp_path):
    for seed, actor in enumerate(("bd", "mm", "tr")):
        save_take(performance("punch", seed).take, tmp_path / f"HDM_{actor}_punch_00{seed}.bvh")
    chosen = learn_from_folder(tmp_path, ("bd", "mm"))
    assert not np.allclose(chosen.within, learn_from_folder(tmp_path).within)
    (tmp_path / "HDM_tr_punch_002.bvh").unlink()
    assert np.allclose(chosen.within, learn_from_folder(tmp_path).within)
    with pytest.raises(FileError, match="done by two of bd"):
        learn_from_folder(tmp_path, ("bd",))


def test_one_recording_on_two_rigs_and_rates_is_close(real_data):
    files = [next((real_data / "mocap" / folder).rglob("02_01.*")) for folder in ("originals/cmu_amc", "cmu")]
    comparison = compare(*(Performance.of_take(path, load_take(path)) for path in files))
    assert comparison.speed_ratio == pytest.approx(1, abs=0.03)
    assert comparison.mean("mpjpe_mm") < 30


def test_a_shallower_movement_is_not_taken_for_a_delay():
    reference = performed("pick")
    poses = reference.body - reference.body[:, PELVIS, None]
    attempt = replace(reference, body=0.5 * (poses + poses[0]))
    comparison = compare(reference, attempt, Options(timing="whole"))
    assert np.abs(comparison.attempt_frames - comparison.frames).mean() / reference.fps < 0.1
