import os
import sys
import threading
import time

import pytest
from PySide6.QtWidgets import QApplication

from motrellis.core.errors import Cancelled, FileError
from motrellis.gui.jobs import Jobs
from support.driving import wait_until


@pytest.fixture
def jobs(qapp):
    jobs = Jobs()
    yield jobs
    jobs.shut_down()


def until_cancelled(progress):
    while True:
        progress(1, 2)
        threading.Event().wait(0.001)


def test_only_the_newest_job_of_a_key_reports(jobs):
    heard = []
    jobs.start("key", "", until_cancelled, heard.append, heard.append)
    for value in ("second", "third"):
        jobs.start("key", "", lambda progress, value=value: value, heard.append, heard.append)
    wait_until(lambda: jobs.idle)
    assert heard == ["third"]


def test_work_leaves_the_window_s_thread_and_its_result_returns_there(jobs):
    threads = []
    jobs.start(
        "key",
        "",
        lambda _: threading.get_ident(),
        lambda other: threads.extend([other, threading.get_ident()]),
    )
    wait_until(lambda: jobs.idle)
    assert threads[0] != threads[1] == threading.get_ident()


def test_cancelling_is_told_to_the_owner_and_is_no_error(jobs):
    heard, shown = [], []
    jobs.failed.connect(shown.append)
    jobs.start("watched", "Working", until_cancelled, failed=heard.append)
    jobs.start("plain", "Working", until_cancelled)
    jobs.cancel_shown()
    wait_until(lambda: jobs.idle)
    assert ([type(error) for error in heard], shown) == ([Cancelled], [])


@pytest.mark.parametrize(
    ("error", "text"),
    [(FileError("a.bvh", "no joints", 3), "a.bvh, line 3: no joints"), (KeyError(1), "Unexpected")],
)
def test_a_failure_is_shown(jobs, error, text):
    def fail(progress):
        raise error

    shown = []
    jobs.failed.connect(shown.append)
    jobs.start("key", "", fail)
    wait_until(lambda: jobs.idle)
    assert shown[0].startswith(text)


def test_results_that_are_ready_together_each_get_a_turn_of_the_loop(jobs):
    heard, ended = [], threading.Barrier(4)
    for key in "abc":
        jobs.start(key, "", lambda _: ended.wait(), heard.append, lasting=True)
    ended.wait()
    time.sleep(0.1)
    counts = set()
    while not jobs.idle:
        QApplication.processEvents()
        counts.add(len(heard))
    assert counts >= {1, 2, 3}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux gives each thread a niceness")
def test_work_has_a_lower_priority_than_the_window_however_often_its_thread_is_used(jobs):
    own, heard = os.nice(0), []
    for _ in range(3):
        jobs.start("key", "", lambda _: os.nice(0), heard.append)
        wait_until(lambda: jobs.idle)
    assert heard == [min(own + 10, 19)] * 3
    assert os.nice(0) == own
