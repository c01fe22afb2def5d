import json

from motrellis.gui import dialogs
from support.driving import choose, click, drag, drop, open_paths, press, settle, wait_until


def kicks(demo):
    return sorted(demo.with_name("library").glob("*_walk_kick.bvh"))


def test_two_dropped_takes_give_the_command_lines_figures(window, search, demo, cli, tmp_path, monkeypatch):
    reference, attempt = kicks(demo)
    playhead, before = search.bench.playhead, search.query_panel.size()
    playhead.seek(111)
    press(window, "C")
    view = search.comparing.view
    assert "Drop the reference" in view.holder.hint
    drop(window, reference, attempt)
    choose(view.options["size"], "height")
    view.sides[1].first.setValue(10)
    settle(window)
    printed = json.loads(
        cli("compare", reference, attempt, "--size", "height", "--frames-b", "10:", "--json").out
    )
    assert view.tables.figures["mpjpe_mm"].text() == f"{printed['mpjpe_mm']:.0f} mm"

    moments, worst = view.tables.moments, printed["moments"][0]
    click(moments, moments.visualItemRect(moments.topLevelItem(0)).center())
    assert playhead.frame == worst["frame"]
    assert (
        f"{worst['joint'].replace('_', ' ')} {worst['joint_error_mm']:.0f} mm" in view.overlay.caption.text()
    )
    drag(view.curves, view.curves.position_of(30), view.curves.position_of(60))
    assert playhead.frame == 60
    press(window, "Ctrl+Right")
    assert playhead.frame == min(each["frame"] for each in printed["moments"] if each["frame"] > 60)
    by_distance = view.overlay.figure.picture()
    choose(view.measure, "angle_error_deg")
    assert view.overlay.figure.picture() != by_distance

    monkeypatch.setattr(dialogs, "ask_output", lambda *_: (tmp_path / "window.csv", ""))
    search.commands["export_frames"].trigger()
    settle(window)
    cli(
        "compare",
        reference,
        attempt,
        "--size",
        "height",
        "--frames-b",
        "10:",
        "--by",
        "frames",
        "-o",
        tmp_path / "c.csv",
    )
    assert (tmp_path / "window.csv").read_text() == (tmp_path / "c.csv").read_text()

    press(window, "Y", "C")
    settle(window)
    assert not search.finder.found.guidance.judgements
    assert (playhead.frame, playhead.length) == (111, search.bench.video.frame_count)
    assert search.query_panel.isVisible()
    assert search.query_panel.size() == before


def test_the_video_is_compared_with_its_result_and_the_choice_is_kept(window, search, demo):
    match = search.finder.current.match
    press(window, "Shift+C")
    settle(window)
    comparison, overlay = search.comparing.desk.comparison, search.comparing.view.overlay
    assert comparison.reference.source.name == match.file
    assert comparison.mean("pa_mpjpe_mm") < 60
    search.bench.playhead.seek(int(comparison.frames[20]))
    wait_until(lambda: overlay.videos[1].shown_frame == round(comparison.attempt_frames[20]))
    press(window, "I")
    settle(window)
    assert search.comparing.desk.comparison.frames[0] >= comparison.frames[20]

    sides = search.comparing.desk.sides
    window.opener.new_project()
    open_paths(window, demo)
    assert window.view.workspace.query_panel.isVisible()
    assert window.view.workspace.comparing.desk.sides == sides


def test_a_bad_file_is_named_and_can_be_mended(window, search, demo, tmp_path):
    reference, attempt = kicks(demo)[0], tmp_path / "<b>mine.bvh"
    attempt.write_text("HIERARCHY")
    press(window, "C")
    drop(window, reference, attempt)
    view = search.comparing.view
    assert "<b>mine.bvh" in view.holder.hint
    assert not search.commands["export_joints"].isEnabled()
    attempt.write_bytes(reference.read_bytes())
    click(view.holder.button)
    settle(window)
    assert view.tables.figures["mpjpe_mm"].text() == "0 mm"
