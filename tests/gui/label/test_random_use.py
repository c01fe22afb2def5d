import random

from motrellis.core.labels.intervals import lanes
from support.driving import click, drag, drop, press, settle
from support.labelling import on_disk, on_lane
from support.projects import entered

KEYS = [
    *"67906790ZXCV[]SMLFIOB,./ADN",
    *(
        "Space",
        "Shift+Right",
        "Shift+Right",
        "Shift+Left",
        "End",
        "Home",
        "Ctrl+Right",
        "Ctrl+Left",
        "Up",
        "Down",
    ),
    *(
        "Del",
        "Esc",
        "Return",
        "Shift+Return",
        "PgUp",
        "PgDown",
        "Shift+V",
        "Ctrl+Z",
        "Ctrl+Y",
        "Ctrl+U",
        "Ctrl+=",
    ),
]
STEPS = 150


def test_random_use_shows_what_is_stored_and_undoes_to_the_start(window, workspace, tmp_path):
    chance, desk, history = random.Random(0), workspace.desk, workspace.bench.history
    start = entered(workspace.bench.project.path)
    (tmp_path / "mine.csv").write_text("take,action,start,stop\nkick,walk,5,60\nelsewhere,run,0,30\n")
    (tmp_path / "theirs.csv").write_text("take,action,start,stop\nkick,walk,20,90\npick,turn,10,20\n")
    drop(window, tmp_path / "mine.csv")
    drop(window, tmp_path / "theirs.csv")
    for _ in range(STEPS):
        names, timeline = list(workspace.lanes.lanes), workspace.lanes.timeline
        if names and chance.random() < 0.2:
            ends = [on_lane(workspace, chance.choice(names), chance.uniform(-5, 125)) for _ in range(2)]
            drag(timeline, *ends) if chance.random() < 0.7 else click(timeline, ends[0])
        else:
            press(window, chance.choice(KEYS))
    workspace.keys.cancel()
    settle(window)
    shown = {
        (desk.roster.by_id[recording].name, action): spans
        for recording, of_take in desk.sheet.lanes.items()
        for action, spans in of_take.items()
    }
    assert shown == lanes(on_disk(workspace).intervals)
    assert history.stack.index() > 10
    while history.stack.canUndo():
        history.undo()
    assert entered(workspace.bench.project.path) == start
    assert (desk.sheet.lanes, desk.sheet.done_count, len(workspace.takes.shown)) == ({}, 0, 5)
