"""An annotator's day: 30 CMU takes from the keyboard, suggestions, a kill, a second opinion and exports.

The script keys V3DR's own intervals, a frame or two out, so that there is something to disagree about. The
morning and the afternoon are two processes, and the morning's ends with SIGKILL while a key is down.
"""

import argparse
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from days import live

from support import real_data, report

SEARCH, TAKES_EACH_HALF, TAKES_PLAYED, ANSWERS = "143/", 15, 1, 12
LIBRARY, V3DR = real_data() / "mocap/cmu", real_data() / "mocap/v3dr/cmu-annotation-24fps.csv"


def v3dr_labels(user):
    """By take. They are the script's, so the time to read them is no stall."""
    from motrellis.core.labels.files import read_labels

    found = defaultdict(list)
    for interval in read_labels(V3DR, user.workspace.desk.roster.catalogue()).intervals:
        found[interval.take].append(interval)
    user.watch.excuse()
    return found


def key_take(user, intervals, playing):
    """Hold each action's key during playback, or press it at each edge while paused."""
    desk, playhead = user.workspace.desk, user.workspace.bench.playhead
    keys, last = {action.name: action.key for action in desk.actions}, playhead.length - 3
    edges = sorted(
        (min(max(frame + random.randint(-3, 3), 1), last), down, keys[each.action])
        for each in intervals
        for frame, down in ((each.start, True), (each.stop, False))
    )
    if playing:
        yield from user.press("Space")
        for frame, down, key in edges:
            yield lambda frame=frame: playhead.frame >= frame
            user.hold(key, down)
        yield from user.press("Space")
    else:
        for frame, _, key in edges:
            tens, ones = divmod(max(frame - playhead.frame, 0), 10)
            yield from user.press(*["Shift+Right"] * tens, *["Right"] * ones, key)
    yield from user.press("Z", "X", "Return")


def label_takes(user):
    labels = v3dr_labels(user)
    with user.step(f"label {TAKES_EACH_HALF} takes"):
        for number in range(TAKES_EACH_HALF):
            yield from key_take(user, labels[user.workspace.desk.entry.name], number < TAKES_PLAYED)
    return labels


def answer_suggestions(user, labels):
    desk = user.workspace.desk
    with user.step("first suggestion"):
        yield from user.press("N")
        yield lambda: desk.selection in desk.suggested
    with user.step(f"answer {ANSWERS} suggestions"):
        for _ in range(ANSWERS):
            yield 0.3
            yield lambda: desk.selection in desk.suggested
            action, (start, stop) = desk.selection.action, desk.selection.span
            met = (each for each in labels[desk.entry.name] if each.start < stop and start < each.stop)
            yield from user.press("A" if any(each.action == action for each in met) else "D")
    yield from user.press("Esc", "Space")


def state(workspace):
    """What must be the same after the kill."""
    desk = workspace.desk
    reviews = {each: (review.status, review.note) for each, review in desk.sheet.reviews.items()}
    return json.dumps(
        [desk.entry.name, workspace.takes.search.text(), desk.sheet.lanes, desk.sheet.rejections, reviews],
        sort_keys=True,
    )


def morning(user, folder):
    with user.step("open the library"):
        yield lambda: user.window.view and user.window.view.bench.library
        yield from user.press("Ctrl+2")
        yield lambda: user.workspace.name == "Label" and user.workspace.desk.entry
        yield from user.settle()
    with user.step("find the takes", timed=False):
        yield from user.press("Ctrl+F", *SEARCH, "Return")
    labels = yield from label_takes(user)
    yield from answer_suggestions(user, labels)
    with user.step("write a note", timed=False):
        yield from user.press("F2", *"NOTE", "Return", "Space")
        user.hold("8")
        yield 0.8
    user.watch.report(user.title)
    (folder / "before.json").write_text(state(user.workspace))
    os.kill(os.getpid(), signal.SIGKILL)


def afternoon(user, folder):
    with user.step("reopen after the kill"):
        yield lambda: user.window.view and user.window.view.bench.library
        yield lambda: user.workspace.desk.entry and user.workspace.desk.entry.take
        yield from user.settle()
    workspace = user.workspace
    assert state(workspace) == (folder / "before.json").read_text(), "the kill lost something"
    yield from user.press("PgDown")
    yield from label_takes(user)
    with user.step("merge V3DR as a second annotator"):
        yield from user.run("merge_annotator", V3DR)
        yield lambda: workspace.agreement.table.topLevelItemCount()
    overall = workspace.agreement.table.topLevelItem(0)
    report(f"{user.title}: kappa, F1, disagreements", ", ".join(map(overall.text, (1, 2, 3))))
    with user.step("settle 10 disagreements"):
        yield from user.press("B", *",." * 5)
        yield from user.settle()
    with user.step("export"):
        yield from user.run("export_labels", folder / "mine.csv")
        yield from user.run("export_agreed", folder / "agreed.csv", "V3DR")
        yield from user.settle()
    check_export(user, folder / "mine.csv")
    with user.step("undo and redo the merge", timed=False):
        yield from user.press(*["Ctrl+Z"] * 11, "Ctrl+Y")
        assert workspace.desk.comparison
    with user.step("train a recognizer"):
        yield from user.run("recognize")
        yield lambda: workspace.recognizing.dialog
        yield from user.click(workspace.recognizing.dialog.buttons["train"])
        yield from user.settle()
        assert workspace.recognizing.dialog.model


def check_export(user, path):
    from motrellis.core.labels.files import read_labels

    desk = user.workspace.desk
    read, stored = read_labels(path, desk.roster.catalogue()), desk.store.label_set()
    assert (set(read.intervals), read.done()) == (set(stored.intervals), stored.done())
    assert len(read.done()) >= 2 * TAKES_EACH_HALF
    user.watch.excuse()


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--half", choices=["morning", "afternoon"])
    parser.add_argument("--folder", type=Path)
    chosen, others = parser.parse_known_args()
    if chosen.half:
        random.seed(0)
        half, paths = (morning, [LIBRARY]) if chosen.half == "morning" else (afternoon, [])
        live(
            f"Annotator, {chosen.half}", lambda user: half(user, chosen.folder), paths, chosen.folder / "data"
        )
        return
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, __file__, *others, "--folder", folder, "--half"]
        # The killed process cannot remove its own temporary files.
        subprocess.run([*command, "morning"], env=os.environ | {"TMPDIR": folder}, check=False)
        if not Path(folder, "before.json").exists():
            sys.exit("The morning ended before the kill.")
        sys.exit(subprocess.run([*command, "afternoon"], check=False).returncode)


if __name__ == "__main__":
    main()
