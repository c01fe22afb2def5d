"""Drives the Scene workspace."""

from PySide6.QtCore import QPointF

from support.driving import settle, wait_until


def go_to(window, frame):
    space = window.view.workspace
    space.bench.playhead.seek(frame)
    wait_until(lambda: space.state.frame == frame)
    settle(window)


def in_picture(space, pixel):
    return space.picture.position_of(QPointF(*map(float, pixel[:2])))


def middle_of(space, person):
    box = space.state.people.boxes_on(space.state.frame)[person]
    return in_picture(space, box[:2] + box[2:] / 2)


def advice(space):
    return space.guide.label.text()
