"""Drives the Court workspace with the mouse, through the window system."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from motrellis.core.project.project import Project
from support.driving import open_paths, settle, wait_until

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier


class CourtUser:
    """Places are in the window's own coordinates, and keep their fractions."""

    def __init__(self, window, video):
        self.window = window
        project = Project.create_untitled("Court")
        project.state["workspace"] = "Court"
        window.show_project(project)
        open_paths(window, video)
        self.space = window.view.workspace
        self.state = self.space.state
        self.wait()

    def wait(self):
        settle(self.window)
        wait_until(lambda: self.space.picture.video.shown_frame == self.space.bench.playhead.frame)
        settle(self.window)

    def in_picture(self, pixel):
        panel = self.space.picture.video
        half = 0.5 / panel.devicePixelRatioF()
        return panel.viewport().mapTo(self.window, panel.position_of(QPointF(*pixel)) - QPointF(half, half))

    def on_diagram(self, position):
        diagram = self.space.diagram
        return diagram.viewport().mapTo(self.window, diagram.to_widget(np.asarray(position, float)))

    def send(self, kind, place, button=NONE, held=NONE, modifiers=PLAIN):
        event = QMouseEvent(kind, place, self.window.mapToGlobal(place), button, held, modifiers)
        QApplication.sendEvent(self.window.windowHandle(), event)
        QApplication.processEvents()

    def hover(self, place):
        self.send(QEvent.Type.MouseMove, place)

    def hold(self, start, end):
        self.hover(start)
        self.send(QEvent.Type.MouseButtonPress, start, LEFT, LEFT)
        for share in (0.5, 1) if start != end else ():
            self.send(QEvent.Type.MouseMove, start + (end - start) * share, held=LEFT)

    def let_go(self, place, modifiers=PLAIN):
        self.send(QEvent.Type.MouseButtonRelease, place, LEFT, modifiers=modifiers)
        self.wait()

    def drag(self, start, end, modifiers=PLAIN):
        self.hold(start, end)
        self.let_go(end, modifiers)

    def click(self, place, modifiers=PLAIN):
        self.drag(place, place, modifiers)

    def click_landmark(self, name, pixel, modifiers=PLAIN):
        self.click(self.on_diagram(self.state.court.landmarks[name]))
        self.click(self.in_picture(pixel), modifiers)

    @property
    def advice(self):
        return self.space.picture.guide.label.text()

    @property
    def stored(self):
        return self.space.bench.project.court.clicks(self.space.bench.video.path)

    def has_clicked(self, clicks):
        self.state.store_all("Click", clicks, self.state.court)
        self.wait()
