"""A performance from a file that is in 3D already: a take, or one person of a scene."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..array_files import open_arrays
from ..errors import FileError, MotrellisError
from ..geometry.body import JOINTS
from ..motion.loading import AUTOMATIC, TAKE_SUFFIXES, load_take
from ..motion.take import Overrides, check_rate
from ..people.files import is_track_file
from ..people.tracks import MAX_TRACK_FILE_GB
from .distances import LIMB_JOINTS
from .performance import Performance


def is_motion(path: Path) -> bool:
    """Whether the file is in 3D already, so that nothing needs reconstructing."""
    return not is_track_file(path) and path.suffix.lower() in (*TAKE_SUFFIXES, ".npz", ".fbx", ".asf")


def parse_person(text: str | None) -> int | str | None:
    """As typed: a number, or else a name."""
    return int(text) if text and text.isdecimal() else text


def read_motion(path: Path, person: int | str | None = None, overrides: Overrides = AUTOMATIC) -> Performance:
    """A take, or one person of a scene's `.npz` with the frames on which they are absent."""
    if not path.exists():
        raise FileError(path, "there is no such file")
    if path.suffix.lower() == ".npz" and (found := _person_of_scene(path, person)):
        return found
    if isinstance(person, str):
        return Performance.of_take(path, load_take(path, overrides, person))
    if person not in (None, 1):
        raise FileError(
            path, f"there is no person {person}, since a take's people go by name; give one, or none"
        )
    return Performance.of_take(path, load_take(path, overrides))


def person_number(who: int | str | None, people: Sequence[int], labels: Sequence[str]) -> int | None:
    if who is None or who in people:
        return None if who is None else int(who)
    if who not in labels:
        raise MotrellisError(f"there is no person {who}; choose one of {', '.join(map(str, people))}")
    return people[labels.index(who)]


def _person_of_scene(path: Path, who: int | str | None) -> Performance | None:
    """None if the file is a take's, with no axis for the people."""
    wanted = "positions (people, frames, joints, 3), names, and fps or rising times"
    damaged = f"it is damaged, or it does not hold {wanted}; export it again"
    try:
        with open_arrays(path, MAX_TRACK_FILE_GB, damaged) as arrays:
            if "positions" not in arrays or (positions := arrays["positions"]).ndim != 4:
                return None
            names = arrays["names"].tolist()
            people = arrays["people"].tolist() if "people" in arrays else list(range(1, len(positions) + 1))
            if missing := [joint for joint in LIMB_JOINTS if joint not in names]:
                raise FileError(path, f"its names lack {', '.join(missing)}; name the joints so")
            person = person_number(who, people, arrays["labels"].tolist() if "labels" in arrays else [])
            if "times" not in arrays:
                check_rate(float(arrays["fps"]))
            times = arrays["times"] if "times" in arrays else np.arange(positions.shape[1]) / arrays["fps"]
            own = positions[0 if person is None else people.index(person)].astype(float)
            absent = np.full((len(times), 3), np.nan)
            body = np.stack(
                [own[:, names.index(name)] if name in names else absent for name in JOINTS], axis=1
            )
            if body.shape != (len(times), len(JOINTS), 3) or not (np.diff(times) > 0).all():
                raise ValueError
    except FileError:
        raise
    except MotrellisError as error:
        raise FileError(path, str(error)) from error
    return Performance(path, body, times.astype(float))
