import gc

import pyqtgraph
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from motrellis.gui.memory import Collector
from motrellis.gui.window import Window

# pyqtgraph drops moves that follow another within 10 ms, and a test's whole drag is quicker than that.
pyqtgraph.setConfigOption("mouseRateLimit", 0)


@pytest.fixture(autouse=True)
def own_settings(tmp_path, monkeypatch):
    """Each test starts as a first run: no layout, theme or recent project."""
    monkeypatch.setenv("MOTRELLIS_DATA_DIR", str(tmp_path / "user data"))


@pytest.fixture(autouse=True)
def garbage_collected_on_the_main_thread():
    """As in the application: a widget collected on a worker's thread crashes Qt."""
    gc.disable()
    yield
    gc.collect(1)
    gc.enable()


@pytest.fixture
def make_window(qtbot, caplog):
    windows = []

    def make():
        window = Window()
        windows.append(window)
        window.resize(1366, 768)
        with qtbot.waitExposed(window):
            window.show()
        with qtbot.waitActive(window):
            window.activateWindow()
        return window

    yield make
    for window in windows:
        window.close()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    logged = [record for phase in ("setup", "call") for record in caplog.get_records(phase)]
    assert [record.exc_info for record in logged if record.msg == "Unexpected error"] == []


@pytest.fixture
def window(make_window):
    """The real window, with no project yet."""
    return make_window()


@pytest.fixture
def collector(qapp):
    collector = Collector(qapp)
    yield collector
    collector.stop()
