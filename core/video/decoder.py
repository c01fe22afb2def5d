"""Decodes from any frame on, knowing each picture's number for certain."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from av.video.frame import VideoFrame

from ..errors import FileError
from .frame_table import FrameTable
from .stream import Packet, Stream

_FILE_START = -1
"""Stands for a keyframe's row where decoding begins with the file's first packet."""


class Decoder:
    """One position in one file. Not for use by several threads at once."""

    def __init__(self, path: Path, table: FrameTable) -> None:
        self._path = path
        self._table = table
        self._stream: Stream | None = None
        self._shown: Iterator[tuple[int, VideoFrame]] = iter(())
        self._next: int | None = None
        self._latest: VideoFrame | None = None
        self._key_at = {(offset, size): row for row, (*_, offset, size) in enumerate(table.keys.tolist())}
        places, first, counts = np.unique(table.places, return_index=True, return_counts=True)
        self._number_of = dict(zip(places[counts == 1].tolist(), first[counts == 1].tolist(), strict=True))

    def up_to(self, number: int) -> Iterator[tuple[int, VideoFrame]]:
        """The numbered pictures that have to be decoded to reach a frame, ending with that frame."""
        key = self._key_before(number)
        if self._next is None or not self.keyframe_before(number) <= self._next <= number:
            self._latest = None
            self._start(key, number)
        for found, frame in self._shown:
            self._next, self._latest = found + 1, frame
            if found >= number:
                break
            yield found, frame
        else:
            self._next = None
        if self._latest is None:
            raise FileError(
                self._path, f"frame {number} cannot be decoded; the file is damaged or has changed"
            )
        # Where damage has taken the frame itself, its neighbour stands in, so that numbers do not shift.
        yield number, self._latest

    def keyframe_before(self, number: int) -> int:
        key = self._key_before(number)
        return 0 if key == _FILE_START else int(self._table.keys[key, 0])

    def close(self) -> None:
        self._shown, self._next, self._latest = iter(()), None, None
        if self._stream is not None:
            self._stream.close()
            self._stream = None

    def _key_before(self, number: int) -> int:
        return int(np.searchsorted(self._table.keys[:, 0], number, side="right")) - 1

    def _start(self, key: int, number: int) -> None:
        """Start from a keyframe, or an earlier one if it shows nothing by `number` (as in intra refresh)."""
        for earlier in (key, key - 1, _FILE_START):
            packets, place = self._packets_from(earlier)
            floor = int(self._table.keys[earlier, 0]) if place else 0
            shown = self._numbered(self._opened().decode(packets, place), floor)
            first = next(shown, None)
            self._shown = itertools.chain([first] if first else [], shown)
            if place == 0 or (first and first[0] <= number):
                return

    def _numbered(
        self, shown: Iterator[tuple[int, VideoFrame]], floor: int
    ) -> Iterator[tuple[int, VideoFrame]]:
        number = -1
        for place, frame in shown:
            number = self._number_of.get(place, number + 1)
            # Pictures shown before the keyframe that decoding began with lack their references.
            if number >= floor:
                yield number, frame

    def _packets_from(self, key: int) -> tuple[Iterator[Packet], int]:
        """The packets from a keyframe on, and its place. A seek may land anywhere, so that is checked."""
        place = 0 if key < 0 else int(self._table.keys[key, 1])
        for aim in (key, key - 1, key - 3):
            if place == 0 or aim < 0:
                break
            stream = self._opened()
            try:
                stream.container.seek(int(self._table.keys[aim, 2]), stream=stream.video)
            except av.FFmpegError:
                break
            packets = stream.packets()
            for packet in packets:
                landed = self._key_at.get((packet.pos, packet.size))
                if landed == key:
                    return itertools.chain([packet], packets), place
                if landed is not None and landed > key:
                    break
        self.close()
        return itertools.islice(self._opened().packets(), place, None), place

    def _opened(self) -> Stream:
        if self._stream is None:
            self._stream = Stream(self._path)
        return self._stream
