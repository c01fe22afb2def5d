"""Takes that hold the same recording."""

from collections.abc import Mapping

from .store import Stored


def find_copies(motions: Mapping[str, str], bodies: Stored) -> dict[str, str]:
    """For each file that repeats an earlier one, the first such file. `motions` gives each file's key."""
    first: dict[str, str] = {}
    return {file: first[motion] for file, motion in motions.items() if first.setdefault(motion, file) != file}
