import numpy as np
import pytest

from motrellis.gui.playhead import Playhead
from support.driving import wait_until


@pytest.fixture
def playhead(qapp):
    playhead = Playhead()
    playhead.load(100, 500.0)
    return playhead


def test_looping_stays_within_the_marks(playhead):
    frames = []
    playhead.moved.connect(frames.append)
    playhead.set_marks((20, 40))
    playhead.play()
    wait_until(lambda: frames.count(20) >= 3)
    playhead.pause()
    assert set(frames) <= set(range(20, 40))


def test_without_looping_it_stops_on_the_last_frame(playhead):
    playhead.set_looping(False)
    playhead.play()
    wait_until(lambda: not playhead.playing)
    assert playhead.frame == 99


def test_a_mark_past_the_other_one_opens_the_range(playhead):
    playhead.set_marks((10, 20))
    playhead.seek(50)
    playhead.mark_in()
    assert playhead.marks == (50, 100)
    playhead.seek(5)
    playhead.mark_out()
    assert playhead.marks == (0, 6)


def test_time_is_the_frame_s_own_timestamp(playhead):
    playhead.load(3, 10.0, frame=2, marks=(1, 50), times=np.array([0.0, 0.01, 0.2]))
    assert (playhead.seconds, playhead.marks) == (0.2, (1, 3))
