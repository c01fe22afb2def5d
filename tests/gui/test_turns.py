import shiboken6
from PySide6.QtCore import QEventLoop, QObject

from motrellis.gui.turns import in_own_turn
from support.driving import wait_until


def test_calls_keep_their_order_and_skip_an_owner_that_is_gone(qapp):
    heard, kept, gone = [], QObject(), QObject()
    for number, owner in enumerate([kept, gone, kept]):
        in_own_turn(owner, lambda number=number: heard.append(number))
    shiboken6.delete(gone)
    assert heard == []
    wait_until(lambda: len(heard) == 2)
    assert heard == [0, 2]


def test_a_call_that_runs_its_own_loop_as_a_dialog_does_holds_up_no_other(qapp):
    heard, owner, loop = [], QObject(), QEventLoop()
    in_own_turn(owner, lambda: heard.append(loop.exec()))
    in_own_turn(owner, lambda: loop.exit(7))
    wait_until(lambda: heard)
    assert heard == [7]


def test_a_call_that_fails_holds_up_no_other(qtbot):
    heard, owner = [], QObject()
    with qtbot.captureExceptions() as raised:
        in_own_turn(owner, lambda: 1 / 0)
        in_own_turn(owner, lambda: heard.append("next"))
        wait_until(lambda: heard)
    assert [kind for kind, *_ in raised] == [ZeroDivisionError]
