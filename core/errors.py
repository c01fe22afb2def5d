"""Expected failures. Their messages name the file, the place and the remedy."""

from pathlib import Path


class MotrellisError(Exception):
    """A failure that the user can act on: it is shown as one line, never as a traceback."""


class FileError(MotrellisError):
    """Something is wrong with a file or folder."""

    def __init__(self, path: Path | str, reason: str, line: int | None = None) -> None:
        # Passing every argument on lets the error cross from a worker process.
        super().__init__(path, reason, line)
        self.path = Path(path)
        self.reason = reason
        self.line = line

    def __str__(self) -> str:
        place = "" if self.line is None else f", line {self.line}"
        return f"{self.path}{place}: {self.reason}"


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""


EXPECTED_FAILURES = (MotrellisError, OSError)


def describe(error: BaseException) -> str:
    """The line that a user sees for an expected failure."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
