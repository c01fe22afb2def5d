"""Drives the Label workspace, and reads back what is in the file rather than what the window believes."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from motrellis.core.labels.intervals import Interval
from motrellis.core.labels.labelset import LabelSet
from motrellis.core.project.project import Project
from support.driving import settle


def open_label_workspace(window, project):
    project.state["workspace"] = "Label"
    window.show_project(project)
    settle(window)
    return window.view.workspace


def on_disk(workspace, annotator=None):
    with Project.open(workspace.bench.project.path, read_only=True) as project:
        return project.labels.label_set(annotator and project.labels.annotators.named(annotator))


def stored(workspace, annotator=None):
    """The current take's (action, start, stop)."""
    take = workspace.desk.entry.name
    return sorted(each[1:] for each in on_disk(workspace, annotator).intervals if each.take == take)


def give(workspace, *intervals, annotator=None):
    """Labels as (action, start, stop) on the current take, for a new annotator if one is named."""
    desk = workspace.desk
    labels = LabelSet(intervals=[Interval(desk.entry.name, *each) for each in intervals])

    def add():
        who = annotator and desk.store.annotators.add(annotator)
        desk.store.add(labels, who, {desk.entry.name: desk.entry.recording()})

    assert workspace.bench.edit("Give", add)


def key_down(window, key):
    QTest.keyPress(window.windowHandle(), QKeySequence(key)[0].key())


def key_up(window, key):
    QTest.keyRelease(window.windowHandle(), QKeySequence(key)[0].key())


def type_text(window, text):
    for letter in text:
        QTest.keyClick(window.windowHandle(), letter, Qt.KeyboardModifier.NoModifier)
    QApplication.processEvents()


def on_lane(workspace, action, frame, height=0.4):
    QApplication.processEvents()
    timeline = workspace.lanes.timeline
    rect = timeline.rects()[workspace.lanes.lanes[action]]
    return QPointF(timeline.axis.x_of(frame), rect.top() + height * rect.height())


def choose(box, text):
    """Pick from a drop-down list."""
    box.setCurrentIndex(box.findText(text))
    assert box.currentText() == text
    box.activated.emit(box.currentIndex())
