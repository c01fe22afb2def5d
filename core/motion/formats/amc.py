"""Reads Acclaim motion files, with the ASF skeleton that lies beside them."""

import functools
import math
import re
from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...errors import FileError
from ...files import fingerprint
from ...geometry import quaternions
from ..conventions import Recording
from ..take import Take, check_length
from .asf import AcclaimSkeleton, read_asf
from .channels import Channel, displacements_from, rotations_from
from .text import numbers, quoted, read_lines, usable

USUAL_FPS = 120.0
CMU_SUBJECTS_AT_60_FPS = frozenset({33, 34, 42, 60, 61, 62, 74, 75, 77, 79, 80, 87, 88, 89})
_CMU_TAKE = re.compile(r"(\d{2,3})_\d{2,3}")

_Columns = dict[str, slice]


def read_amc(path: Path) -> Recording:
    lines = read_lines(path)
    asf_path = skeleton_file(path)
    try:
        asf = _cached_asf(asf_path, fingerprint(asf_path))
    except FileError as error:
        raise FileError(path, f"its skeleton cannot be read: {error}") from error
    start = next((index for index, line in enumerate(lines) if _is_data(line)), len(lines))
    settings = {
        words[0].upper(): (number, words[1:])
        for number, line in enumerate(lines[:start], start=1)
        if (words := line.split())
    }

    columns, channels = _layout(asf)
    values = _regular_frames(lines[start:], columns, path)
    if values is None:
        values = _frames_line_by_line(lines, start, columns, path)
    joint_count = len(asf.skeleton.names)
    check_length(len(values), joint_count)

    to_radians = (
        1.0 if ":RADIANS" in settings else math.pi / 180 if ":DEGREES" in settings else asf.to_radians
    )
    rotations = rotations_from(values, channels, joint_count, to_radians)
    translations = displacements_from(values, channels, joint_count)
    for bone in asf.bones.values():
        if bone.freedoms:
            rotations[:, bone.joint] = quaternions.in_basis(rotations[:, bone.joint], bone.axes)
        if bone.joint and any(freedom.startswith("t") for freedom in bone.freedoms):
            translations[:, bone.joint] = translations[:, bone.joint] @ bone.axes.T
    translations += asf.skeleton.offsets
    fps, rate_note = _rate(path, settings.get(":SAMPLES-PER-SECOND"))
    return Recording(Take(asf.skeleton, rotations, translations, fps), asf.unit_m, rate_note=rate_note)


def skeleton_file(path: Path) -> Path:
    """The ASF whose name is the longest start of this file's name, or else the only one in the folder."""
    candidates = [file for file in path.parent.glob("*.[aA][sS][fF]") if not file.name.startswith(".")]
    # "14.asf" must not claim "143_01.amc".
    named = [
        file for file in candidates if re.match(rf"{re.escape(file.stem)}(?!\d)", path.stem, re.IGNORECASE)
    ]
    if named:
        return max(named, key=lambda file: len(file.stem))
    if len(candidates) == 1 and not (_CMU_TAKE.fullmatch(path.stem) and candidates[0].stem.isdigit()):
        return candidates[0]
    wanted = path.stem.partition("_")[0]
    raise FileError(path, f"its skeleton was not found; put it in the same folder, as {wanted}.asf")


@functools.lru_cache(maxsize=8)
def _cached_asf(path: Path, content: str) -> AcclaimSkeleton:
    """A subject's takes share one skeleton, which takes as long to read as a short take does."""
    return read_asf(path)


def _rate(path: Path, stated: tuple[int, list[str]] | None) -> tuple[float, str]:
    if stated:
        return numbers(stated[1], 1, ":SAMPLES-PER-SECOND", path, stated[0])[0], ""
    cmu_name = _CMU_TAKE.fullmatch(path.stem)
    if cmu_name and int(cmu_name[1]) in CMU_SUBJECTS_AT_60_FPS:
        return 60.0, f"the rate is the one that CMU lists for subject {int(cmu_name[1])}"
    return USUAL_FPS, "the file gives no rate, so the usual one is assumed"


def _is_data(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "#", ":")


def _layout(asf: AcclaimSkeleton) -> tuple[_Columns, list[Channel]]:
    """Where each bone's numbers go in a row, and what they mean. A change of length ("l") is left unused."""
    columns, channels, count = {}, [], 0
    for name, bone in asf.bones.items():
        columns[name] = slice(count, count + len(bone.freedoms))
        channels += [
            Channel(column, bone.joint, "position" if freedom[0] == "t" else "rotation", freedom[1].upper())
            for column, freedom in reversed(list(enumerate(bone.freedoms, start=count)))
            if freedom != "l"
        ]
        count += len(bone.freedoms)
    return columns, channels


def _moving(columns: _Columns) -> set[str]:
    return {name for name, own in columns.items() if own.stop > own.start}


def _regular_frames(lines: list[str], columns: _Columns, path: Path) -> Floats | None:
    """The quick way, for the usual file in which each frame lists every bone in one order. Else None."""
    moving = _moving(columns)
    size = len(moving) + 1
    while lines and not lines[-1].strip():
        lines.pop()
    names = [word for line in lines[1:size] for word in line.split()[:1]]
    if not lines or len(lines) % size or {name.lower() for name in names} != moving:
        return None
    check_length(len(lines) // size, len(columns))
    fields: list[tuple[str, str] | tuple[str, str, tuple[int]]] = [("frame number", "i8")]
    for name in names:
        own = columns[name.lower()]
        fields += [(f"{name} name", f"U{len(name) + 1}"), (name, "f4", (own.stop - own.start,))]
    rows = (" ".join(lines[start : start + size]) for start in range(0, len(lines), size))
    try:
        table = np.loadtxt(rows, dtype=fields, comments=None, ndmin=1)
    except ValueError:
        return None
    values = np.empty((len(table), max(own.stop for own in columns.values())), np.float32)
    for name in names:
        if (table[f"{name} name"] != name).any():
            return None
        values[:, columns[name.lower()]] = table[name]
    return values if usable(values) else None


def _frames_line_by_line(lines: list[str], start: int, columns: _Columns, path: Path) -> Floats:
    """Bones may come in any order. One that a frame leaves out keeps its last values."""
    data = [(n, line.partition("#")[0].split()) for n, line in enumerate(lines, start=1) if _is_data(line)]
    frame_count = sum(len(words) == 1 and words[0].isdigit() for _, words in data)
    if not data or len(data[0][1]) > 1 or not data[0][1][0].isdigit():
        line = start + 1 if data else None
        raise FileError(path, "frame number 1 should follow the header; this is not a whole AMC file", line)
    check_length(frame_count, len(columns))
    values = np.zeros((frame_count, max(own.stop for own in columns.values())), np.float32)
    listed: list[set[str]] = []
    for number, (word, *rest) in data:
        if word.isdigit() and not rest:
            values[len(listed)] = values[len(listed) - 1]
            listed.append(set())
            continue
        if (own := columns.get(word.lower())) is None:
            raise FileError(
                path, f"{quoted(word)} is not in the ASF; check that the two belong together", number
            )
        if word.lower() in listed[-1]:
            raise FileError(
                path, f"{quoted(word)} comes twice in one frame; a frame number is missing", number
            )
        values[len(listed) - 1, own] = numbers(rest, own.stop - own.start, word, path, number)
        listed[-1].add(word.lower())
    usual = listed[0] if len(listed) > 1 else _moving(columns)
    if listed[-1] < usual and all(bones == usual for bones in listed[:-1]):
        raise FileError(
            path, "the last frame is incomplete; the file is cut short, so copy it again", data[-1][0]
        )
    return values
