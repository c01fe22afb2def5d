"""What a long day must not keep."""

import gc
import weakref

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QMenu

from motrellis.core.errors import MotrellisError
from support.driving import open_paths, press, settle, wait_until


class Heavy:
    """Stands for a network, or decoded frames."""


def test_a_failed_or_stopped_job_frees_what_it_used_though_its_error_is_kept(window):
    used, errors = [], []

    def inner():
        heavy = Heavy()
        used.append(weakref.ref(heavy))
        raise OSError

    def failing(progress):
        try:
            inner()
        except OSError as error:
            raise MotrellisError("no") from error

    def endless(progress):
        heavy = Heavy()
        used.append(weakref.ref(heavy))
        while True:
            progress(0, 1)

    window.jobs.start("failing", "", failing, failed=errors.append)
    window.jobs.start("endless", "", endless)
    wait_until(lambda: len(used) == 2)
    window.jobs.drop("endless")
    settle(window)
    assert len(errors) == 1
    assert [each() for each in used] == [None, None]


def test_changing_workspace_leaves_no_menu_behind(window, demo):
    def menus_after_a_round():
        for key in ("Ctrl+2", "Ctrl+1"):
            press(window, key)
            settle(window)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        return sum(type(each) is QMenu for each in gc.get_objects())

    open_paths(window, demo)
    assert menus_after_a_round() >= menus_after_a_round()


def test_garbage_that_was_frozen_goes_when_the_user_turns_to_another_program(qapp, collector):
    cycle = Heavy()
    cycle.itself, alive = cycle, weakref.ref(cycle)
    gc.freeze()
    del cycle
    collector.collect()
    assert alive() is not None
    qapp.applicationStateChanged.emit(Qt.ApplicationState.ApplicationInactive)
    assert alive() is None
