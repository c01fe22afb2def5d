"""IXMAS (Weinland, Ronfard and Boyer 2006) on disk: whole sequences with a label a frame, or cut clips."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ..errors import FileError
from ..files import read_text
from ..recognition.examples import Source
from ..video.reader import VIDEO_SUFFIXES, find_images

# The usual protocol leaves out pointing (11), throwing (13 and 14) and two of the twelve actors.
ACTIONS = dict(
    enumerate(
        (
            *("check watch", "cross arms", "scratch head", "sit down", "get up"),
            *("turn around", "walk", "wave", "punch", "kick"),
        ),
        start=1,
    )
) | {12: "pick up"}
_LEFT_OUT = ("pao", "srikumar")
_FPS = 23.0

_CUT = re.compile(r"(?:exp_)?(?P<subject>[a-z]+)\d_(?P<action>\d\d)_[a-z-]+_cam(?P<camera>\d).*")
_SEQUENCE = re.compile(r"(?P<sequence>(?P<subject>[a-z]+)\d)(?:_png)?")

_Found = tuple[str, int, str, Source]
"""Subject, camera, action and where it is."""


def ixmas_sources(folder: Path) -> list[_Found]:
    found = list(_in_sequences(folder)) or list(_cuts(folder))
    return [each for each in found if each[0] not in _LEFT_OUT]


def _cuts(folder: Path) -> Iterator[_Found]:
    for path in sorted(folder.rglob("*_cam*")):
        name = _CUT.fullmatch(path.stem.lower())
        if name and path.suffix.lower() in VIDEO_SUFFIXES and int(name["action"]) in ACTIONS:
            yield name["subject"], int(name["camera"]), ACTIONS[int(name["action"])], Source(path)


def _in_sequences(folder: Path) -> Iterator[_Found]:
    truths = {path.name.lower(): path for path in folder.rglob("*_truth.txt")}
    for path in sorted(folder.rglob("cam[0-9]")):
        name, count = _SEQUENCE.fullmatch(path.parent.name.lower()), len(find_images(path))
        if not name or name["subject"] in _LEFT_OUT:
            continue
        truth = truths.get(f"{name['sequence']}_truth.txt")
        if truth is None:
            raise FileError(
                path.parent, f"its labels are missing; put {name['sequence']}_truth.txt in {folder}"
            )
        labels, start = _labels(truth), 0
        for label, run in groupby(labels):
            stop = start + len(list(run))
            if label in ACTIONS:
                if stop > count + 1:
                    raise FileError(
                        truth, f"it labels {len(labels)} frames, but {path} has {count}; unpack it again"
                    )
                yield (
                    name["subject"],
                    int(path.name[-1]),
                    ACTIONS[label],
                    Source(path, (start, stop), fps=_FPS),
                )
            start = stop


def _labels(path: Path) -> list[int]:
    words = re.findall(r"[^\s,;]+", read_text(path))
    try:
        return [round(float(word)) for word in words]
    except (ValueError, OverflowError) as error:
        raise FileError(path, "it must hold one action number for each frame, and nothing else") from error
