"""Which packet holds each frame of a file, and when it is shown. The header's own count is never used.

For the common codecs the table follows from the packets' timestamps, with next to no decoding. Any other
file, and any small one, is decoded once from end to end. Either way the table is cached.
"""

import contextlib
import itertools
import zipfile
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from .. import cache
from ..arrays import Floats, Ints
from ..errors import FileError
from ..files import replacing
from ..progress import Progress
from .stream import Packet, Stream

_VERSION = 1
_ONE_PICTURE_A_PACKET = {
    *("h264", "hevc", "vp8", "vp9", "av1", "mpeg1video", "mpeg2video", "mpeg4", "msmpeg4v3"),
    *("mjpeg", "prores", "dnxhd", "dvvideo", "ffv1", "huffyuv", "png", "rawvideo"),
}
_STORES_DISPLAY_TIMES = {"mov", "matroska", "mpegts", "flv"}
_MPEG4_PLACEHOLDER_BYTES = 8
_CHEAP_TO_DECODE_PIXELS = 30_000_000
_MAX_REORDERING = 32
_CHECKED_FRAMES = 8
_DEFAULT_FPS = 25.0

_PACKET = np.dtype(
    [("pts", "f8"), ("dts", "f8"), ("offset", "i8"), ("size", "i8")]
    + [(flag, "?") for flag in ("key", "discard", "doubtful")]
)


@dataclass(frozen=True)
class FrameTable:
    places: Ints
    """(T,): the place of each frame's packet among the stream's packets."""
    times: Floats
    keys: Ints
    """(K, 5): for each keyframe its frame number, place, timestamp, offset in the file, and size."""


def frame_table(path: Path, fingerprint: str, progress: Progress) -> FrameTable:
    stored = cache.entry("frames", f"{fingerprint}-{_VERSION}") / "table.npz"
    with contextlib.suppress(OSError, ValueError, EOFError, zipfile.BadZipFile), np.load(stored) as arrays:
        return FrameTable(**arrays)
    table = _build(path, progress)
    with replacing(stored) as partial:
        np.savez(partial, **asdict(table))
    return table


def _build(path: Path, progress: Progress) -> FrameTable:
    with contextlib.closing(Stream(path)) as stream:
        packets = _list_packets(stream, path.stat().st_size, progress)
        codec = stream.video.codec_context
        predictable = codec.codec.canonical_name in _ONE_PICTURE_A_PACKET and (
            stream.container.format.name.split(",")[0] in _STORES_DISPLAY_TIMES or not codec.has_b_frames
        )
        cheap = codec.width * codec.height * len(packets) < _CHEAP_TO_DECODE_PIXELS
        tick = float(stream.video.time_base or 0)
        nominal_fps = float(stream.video.guessed_rate or _DEFAULT_FPS)
    places = _predicted_places(path, packets) if predictable and not cheap else None
    if places is None:
        places = _decoded_places(path, len(packets), progress)
    if not places.size:
        raise FileError(path, "no picture in this file can be decoded; it is damaged or incomplete")

    for stamps in (packets["pts"][places], packets["dts"][places]):
        if tick and _display_order(stamps) is not None:
            times = (np.sort(stamps) - stamps.min()) * tick
            break
    else:
        times = np.arange(len(places)) / nominal_fps
    return FrameTable(places, times, _keyframes(packets, places))


def _list_packets(stream: Stream, file_size: int, progress: Progress) -> np.ndarray:
    codec = stream.video.codec_context.codec.canonical_name
    rows = []
    for packet in stream.packets():
        offset = -1 if packet.pos is None else packet.pos
        flags = packet.is_keyframe, packet.is_discard, _may_show_nothing(packet, codec)
        rows.append((packet.pts, packet.dts, offset, packet.size, *flags))
        if len(rows) % 1000 == 0:
            progress(max(offset, 0), file_size)
    return np.array(rows, _PACKET)


def _may_show_nothing(packet: Packet, codec: str) -> bool:
    if codec == "vp8" and not bytes(packet)[0] & 0x10:  # its show_frame bit
        return True
    return packet.is_corrupt or (codec == "mpeg4" and packet.size <= _MPEG4_PLACEHOLDER_BYTES)


def _display_order(stamps: Floats) -> Ints | None:
    """How to sort timestamps, or None if some are missing, repeated or from a clock that jumps back."""
    order = np.argsort(stamps)
    if not stamps.size or np.isnan(stamps).any() or (np.diff(stamps[order]) == 0).any():
        return None
    return order if np.abs(order - np.arange(len(order))).max() <= _MAX_REORDERING else None


def _predicted_places(path: Path, packets: np.ndarray) -> Ints | None:
    order = _display_order(packets["pts"])
    if order is None or packets["doubtful"].any():
        return None
    places = order[~packets["discard"][order]]
    with contextlib.closing(Stream(path)) as stream:
        shown = [place for place, _ in itertools.islice(stream.decode(stream.packets()), _CHECKED_FRAMES)]
    if not shown or shown[0] not in places:
        return None
    # A recording that starts between keyframes has packets at its head that show nothing.
    places = places[np.argmax(places == shown[0]) :]
    return places if places[:_CHECKED_FRAMES].tolist() == shown else None


def _decoded_places(path: Path, packet_count: int, progress: Progress) -> Ints:
    places: list[int] = []
    with contextlib.closing(Stream(path)) as stream:
        stream.video.codec_context.options = {"skip_loop_filter": "all", "skip_idct": "all"}
        for place, _ in stream.decode(stream.packets()):
            places.append(place)
            progress(min(len(places), packet_count), packet_count)
    return np.array(places, np.int64)


def _keyframes(packets: np.ndarray, places: Ints) -> Ints:
    shown = packets[places]
    stamps = np.where(np.isnan(shown["pts"]), shown["dts"], shown["pts"])
    rows = np.column_stack(
        [np.arange(len(places)), places, np.nan_to_num(stamps), shown["offset"], shown["size"]]
    )
    return np.asarray(rows[shown["key"] & (places >= 0)], np.int64)
