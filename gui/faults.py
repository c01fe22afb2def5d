"""What becomes of an error that nobody expected: it is written to a log, and shown."""

import faulthandler
import importlib.metadata
import logging
import sys
import threading
from collections.abc import Callable
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from ..core.cache import data_folder
from ..core.errors import EXPECTED_FAILURES, describe

_LOG_BYTES = 2_000_000

_log = logging.getLogger(__name__)


def log_file() -> Path:
    return data_folder() / "motrellis.log"


def failure_text(error: BaseException) -> str:
    """What the window says of any error; an unexpected one is logged too."""
    if isinstance(error, EXPECTED_FAILURES):
        return describe(error)
    _log.error("Unexpected error", exc_info=error)
    return (
        f"Unexpected error ({type(error).__name__}: {error}). Your edits are saved. "
        f"The details are in {log_file()}."
    )


def catch_faults(show: Callable[[str], object], interrupt: Callable[[], object]) -> None:
    """`show` may be called on any thread. A crash in native code leaves its stack beside the log."""

    def report(kind: type[BaseException], error: BaseException | None, trace: TracebackType | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            interrupt()
        elif error:
            show(failure_text(error))

    sys.excepthook = report
    threading.excepthook = lambda fault: report(fault.exc_type, fault.exc_value, fault.exc_traceback)
    try:
        log_file().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_file(), maxBytes=_LOG_BYTES, backupCount=1, encoding="utf-8")
        faulthandler.enable(log_file().with_name("crashes.log").open("ab"))
    except OSError as error:
        show(f"Errors cannot be logged: {describe(error)}")
        return
    handler.setFormatter(
        logging.Formatter(f"%(asctime)s {importlib.metadata.version('motrellis')} %(message)s")
    )
    _log.addHandler(handler)
