"""Reads and writes joint positions as NumPy arrays. Nothing is unpickled, and no header is believed."""

import math
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from ...array_files import DAMAGE, read_header
from ...errors import FileError, MotrellisError
from ...geometry.body import JOINTS
from ..identifying import examined_frames
from ..performers import Performer
from ..points import Points
from ..rigs import joint_table, plain
from ..take import MAX_JOINTS, UNIT_SYMBOLS, check_length
from .parts import choose_part
from .text import check_bytes

_POSITIONS = (
    "positions",
    "joints",
    "joints3d",
    "keypoints3d",
    "positions3d",
    "skeletons",
    "skeleton",
    "motion",
)
_NAMES = ("names", "jointnames", "keypointnames", "markernames", "labels")
_RATES = ("fps", "framerate", "mocapframerate", "rate")
# Arrays of 2D keypoints with confidences, and of SMPL's rotations, have the shape of positions.
_TRACKS, _BODY_MODEL = {"keypoints", "boxes"}, {"poses", "bodypose", "posebody", "smplposes"}
_FEWEST_JOINTS, _MOST_ARRAYS, _SMALL = 12, 10_000, 1 << 20
_MOST_EXPANSION = 100
_STEADY, _JOINTS_COMPARED = 0.15, 64


@dataclass(frozen=True)
class _Array:
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    open: Callable[[], IO[bytes]]

    def load(self) -> NDArray[Any]:
        check_length(math.prod(self.shape) // 4, 1)
        with self.open() as file:
            return np.lib.format.read_array(file, allow_pickle=False)

    def is_small(self, kinds: str) -> bool:
        return self.dtype.kind in kinds and 0 < math.prod(self.shape) * self.dtype.itemsize < _SMALL


def write_npz(performers: Sequence[Performer], path: Path) -> None:
    (take,) = (performer.take for performer in performers)
    # Given a name, NumPy would add ".npz" to one that ends in ".NPZ".
    with path.open("wb") as file:
        np.savez(
            file,
            positions=take.body(),
            names=np.array(JOINTS),
            fps=take.fps,
            first_frame=take.first_frame,
            rig_positions=take.positions(),
            rig_names=np.array(take.skeleton.names),
            rig_parents=np.array(take.skeleton.parents),
        )


def holds_motion(path: Path) -> bool:
    """Features, pictures and 2D keypoints come in the same shapes. A damaged file counts, to be reported."""
    try:
        with _arrays(path) as arrays, np.errstate(all="ignore"):
            candidates = _candidates(arrays)
            return bool(candidates) and _has_bones(_as_people(arrays[candidates[0]].load()))
    except (MotrellisError, OSError):
        return True


def numbers_people(path: Path) -> bool:
    """As a scene's file does."""
    with _arrays(path) as arrays:
        return "people" in arrays


def read_arrays(path: Path, part: str = "") -> Points:
    """`part` names an array or a person, or gives the number of a person of a scene."""
    with _arrays(path) as arrays:
        candidates = _candidates(arrays)
        if not candidates:
            raise FileError(path, _why_not(arrays))
        index, notes = choose_part("array", candidates, part if part in candidates else "")
        stored = arrays[candidates[index]]
        by_name = {plain(name): array for name, array in arrays.items()}

        def small(names: Sequence[str], kinds: str) -> list[Any]:
            found = (by_name[name] for name in names if name in by_name and by_name[name].is_small(kinds))
            values: list[Any] = next((array.load().ravel().tolist() for array in found), [])
            return [each.decode(errors="replace") if isinstance(each, bytes) else each for each in values]

        people = _as_people(stored.load())
        labels = [str(label) for label in small(["labels"], "US")]
        labels = labels if len(labels) == len(people) else [str(number) for number in range(len(people))]
        numbered = dict(zip(map(str, small(["people"], "iu")), labels, strict=False))
        wanted = "" if part in candidates else part if part in labels else numbered.get(part, part)
        person, note = choose_part("person", labels, wanted, _most_seen(people))
        names, rate = tuple(small(_NAMES, "US")), small(_RATES, "fiu")
        unit, first_frame = small(["units", "unit"], "US"), small(["firstframe"], "iu")
    check_length(*people.shape[1:3])
    if _are_pixels(people):
        raise FileError(path, "it holds 2D keypoints with their confidences, not 3D motion")
    return Points(
        names if len(names) == people.shape[2] else (),
        people[person],
        float(rate[0]) if rate else None,
        "Z",
        UNIT_SYMBOLS.get(unit[0].lower()) if unit else 1.0 if names == JOINTS else None,
        bool(first_frame[0]) if first_frame else None,
        notes + note,
    )


@contextmanager
def _arrays(path: Path) -> Iterator[dict[str, _Array]]:
    size = check_bytes(path, binary=True)
    try:
        if path.suffix.lower() == ".npy":
            yield {"positions": _header(lambda: path.open("rb"), size)}
            return
        with zipfile.ZipFile(path) as archive:
            members = [each for each in archive.infolist() if each.filename.endswith(".npy")]
            if len(members) > _MOST_ARRAYS:
                raise FileError(path, f"it holds over {_MOST_ARRAYS:,} arrays; save one take a file")
            most = max(size * _MOST_EXPANSION, 64 * _SMALL)
            if any(
                each.file_size > most or each.compress_type not in (0, zipfile.ZIP_DEFLATED)
                for each in members
            ):
                raise FileError(
                    path, "it is packed more tightly than motion can be; save it with numpy.savez"
                )
            yield {
                each.filename[:-4]: _header(partial(archive.open, each), each.file_size) for each in members
            }
    except DAMAGE as error:
        raise FileError(path, f"this is not a whole NumPy file ({error}); copy or save it again") from error


def _header(open_file: Callable[[], IO[bytes]], size: int) -> _Array:
    with open_file() as file:
        return _Array(*read_header(file, size), open_file)


def _candidates(arrays: dict[str, _Array]) -> list[str]:
    """The arrays that may be positions: one with a usual name, or else all that have the shape."""
    names = {plain(name): name for name in arrays}
    named = any(name in names for name in _NAMES)
    fitting = [
        name for name, array in arrays.items() if array.dtype.kind in "fiu" and _axes(array.shape, named)
    ]
    if usual := [names[name] for name in _POSITIONS if names.get(name) in fitting]:
        return usual[:1]
    return [] if names.keys() >= _TRACKS or _BODY_MODEL & names.keys() else fitting


def _axes(shape: tuple[int, ...], named: bool = True) -> str:
    """What each axis counts: People, Time, Joints, Coordinates, or Flattened joints. Empty if no motion."""
    known = {count for table in joint_table("layouts").values() for count in table["joints"]}
    if 0 in shape:
        return ""
    if len(shape) == 2:
        return "TF" if shape[1] % 3 == 0 and (shape[1] // 3 in known or (named and shape[1] >= 36)) else ""
    if len(shape) not in (3, 4):
        return ""
    lead, (first, second, third) = "P" * (len(shape) - 3), shape[-3:]
    # A picture has three channels too, but no body has so many unnamed joints.
    if third in (3, 4) and _FEWEST_JOINTS <= second <= (MAX_JOINTS if named else max(known)):
        return lead + "TJC"
    if second == 3 and (first in known or third in known):
        return lead + ("TCJ" if third in known and first not in known else "JCT")
    return "CTJP" if shape[0] == 3 and shape[2] in known and lead else ""


def _as_people(values: NDArray[Any]) -> NDArray[np.float32]:
    """(P, T, J, 3). A fourth coordinate is a confidence, of which 0 means unseen."""
    axes = _axes(values.shape)
    if axes == "TF":
        values, axes = values.reshape(len(values), -1, 3), "TJC"
    if "P" not in axes:
        values, axes = values[None], "P" + axes
    values = values.transpose([axes.index(axis) for axis in "PTJC"]).astype(np.float32)
    if values.shape[-1] == 4 and values[..., 3].any():
        values[values[..., 3] == 0] = np.nan
    return values[..., :3]


def _most_seen(people: NDArray[np.float32]) -> int:
    return int((np.isfinite(people[..., 0]) & people.any(axis=-1)).sum(axis=(1, 2)).argmax())


def _are_pixels(people: NDArray[np.float32]) -> bool:
    seen = people[np.isfinite(people).all(axis=-1)][:_SMALL]
    return bool(len(seen) and seen[:, 2].min() >= 0 and seen[:, 2].max() <= 1 and seen[:, :2].max() > 50)


def _has_bones(people: NDArray[np.float32]) -> bool:
    """Whether most points keep their distance from some other."""
    poses = people[_most_seen(people), :, :_JOINTS_COMPARED]
    poses = poses[(np.abs(poses) < 1e9).all(axis=-1).mean(axis=1) > 0.5]
    poses = poses[poses.any(axis=(1, 2))].astype(float)
    if not len(poses) or _are_pixels(people):
        return False
    poses = np.ma.masked_outside(np.ma.masked_invalid(poses[examined_frames(len(poses))]), -1e9, 1e9)
    distances = np.ma.masked_equal(((poses[:, :, None] - poses[:, None]) ** 2).sum(axis=-1) ** 0.5, 0)
    wobble = (distances.std(axis=0) / distances.mean(axis=0)).filled(np.inf).min(axis=1)
    return bool(np.median(wobble) < _STEADY)


def _why_not(arrays: dict[str, _Array]) -> str:
    names = set(map(plain, arrays))
    if names >= _TRACKS:
        return "it holds 2D tracks, not 3D motion; use it as a query, or with `reconstruct --tracks`"
    if _BODY_MODEL & names:
        return "it holds a body model's parameters, not positions; run the model and save its joints"
    if any(array.dtype.hasobject for array in arrays.values()):
        return "it holds pickled objects, which could run code; save the positions as a plain array"
    shapes = ", ".join(str(array.shape) for array in list(arrays.values())[:6])
    return f"it holds no array of (frames, joints, 3) positions, only {shapes or 'nothing'}; save one"
