"""A small project that uses every table, on stand-in media: the project file never decodes them."""

import sqlite3
from contextlib import closing

import numpy as np

from motrellis.core.court.clicks import Click
from motrellis.core.court.template import load_court
from motrellis.core.labels.clock import V3DR_CLOCK, Clock
from motrellis.core.labels.intervals import Interval
from motrellis.core.labels.labelset import LabelSet, Status, TakeRecord
from motrellis.core.motion.take import Overrides
from motrellis.core.people.corrections import Corrections, Deletion, JointFix, Merge, Name, Split, Swap
from motrellis.core.people.tracks import Box, Tracks
from motrellis.core.project import schema
from motrellis.core.project.judgement_store import Asked
from motrellis.core.project.project import Project
from motrellis.core.project.relinking import find_moved
from motrellis.core.project.scene_store import pack_tracks
from motrellis.core.retrieval.guidance import Judgement
from motrellis.core.trellis.choices import Choices, Pick, Weights

TAKES = ["a.bvh", "b.bvh", "deep/c.bvh"]
BOX = Box(3, 1, 0.1 + 0.2, 20.5, 30.0, 80.0)
CLICKS = [
    Click(2, 9.5, 8.25, position=(1.5, -2.0)),
    Click(0, 1.0, 2.0, "centre"),
    Click(0, 3.0, 4.0, line="halfway"),
]
JUDGEMENT = Judgement("b.bvh", 60, 90, mirrored=True, right=False)
OVERRIDES = Overrides(unit_m=0.01, leading_t_pose=False, fps=60.0)
CORRECTIONS = Corrections(
    (
        JointFix(4, 1, "left_knee", 1.5, 0.1 + 0.2),
        Swap(1, 2, 7),
        Split(2, 3, 0, 9),
        Merge(1, 3),
        Deletion(2, 5),
        Name(1, "<b>'é' 歩"),
    )
)
CHOICES = Choices(
    "trellis", "unary", Weights(pose=0.3), (Pick(1, 17, "a.bvh", 40),), (Pick(1, 17, "deep/c.bvh", 8, True),)
)
TRACKS = Tracks((4,), np.ones((1, 2, 4)), np.ones((1, 2, 1, 3)), ("nose",), np.array([0, 0.04]))
LABELS = LabelSet(
    intervals=[
        Interval("a.bvh", "walk", 1, 20),
        Interval("a.bvh", "turn", 10, 30),
        Interval("99_01", "hop", 0, 5),
    ],
    takes={
        "a.bvh": TakeRecord(
            Status.DONE, "=1+1; 'é' 歩く", "late", Clock(120.0, 500, 1, 120.0), {"time": "0:00:04"}
        ),
        "99_01": TakeRecord(Status.FLAGGED, clock=V3DR_CLOCK),
    },
)


def write_media(folder):
    for name in [*(f"library/{take}" for take in TAKES), "clip.mp4"]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"stands for {name}")


def full_project(folder):
    """Also how the stored file of a new version is made: copy it to tests/core/project/stored."""
    write_media(folder)
    project = Project.create(folder / "work.motrellis")
    project.library, project.video = folder / "library", folder / "clip.mp4"
    project.state["frame"] = 17
    video, labels = project.video, project.labels
    with project.edit("Fill"):
        project.search.set_range(video, (5, 50))
        project.search.set_box(video, BOX)
        project.search.set_pins(video, "b.bvh", [(7, 70)])
        project.judgements.set(Asked(video, 1, 5, 50), JUDGEMENT)
        project.overrides.set("deep/c.bvh", OVERRIDES)
        project.court.set_template(video, load_court("tennis"))
        project.court.set_clicks(video, CLICKS)
        project.scene.set_range(video, (2, 40))
        project.scene.set_corrections(video, CORRECTIONS)
        project.scene.set_packed_tracks(video, pack_tracks(TRACKS))
        project.scene.set_choices(video, CHOICES)
        labels.add(LABELS)
        me, other = labels.annotators.current, labels.annotators.add("Second")
        labels.intervals(other).set(1, "walk", [(1, 25)])
        labels.rejections(me).set(1, "kick", [(40, 44)])
        labels.settle((me, other), 1, "walk", (1, 25), [(1, 25)])
        labels.recordings.attach(1, video, -0.5)
    return project


def relink(project, folder):
    """As the window does it, until no more is found. Returns where the media now are."""
    found = {}
    while moved := find_moved([each for each in project.media.missing() if each.id not in found], folder):
        project.media.move(moved)
        found |= moved
    return list(found.values())


def entered(path):
    """Every row that a person entered, read without the product."""
    with closing(sqlite3.connect(path)) as connection:
        tables = schema.layout(connection).keys() - schema.NOT_UNDONE
        return {table: set(connection.execute(f"SELECT * FROM {table}")) for table in tables}
