"""The packets of a file's video stream, and decoding them so that each picture names its packet."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeAlias

import av
from av.stream import Discard, Disposition
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

from ..errors import FileError

Packet: TypeAlias = "av.Packet[VideoStream]"

# FFmpeg also "plays" text files, and playlists that name other files.
_NOT_VIDEO = {"tty", "bin", "concat", "hls", "dash"}


class Stream:
    def __init__(self, path: Path) -> None:
        try:
            # Given as a Path, a name with colons or percent signs is not taken for an address or a pattern.
            self.container = av.open(path, options={"protocol_whitelist": "file"})
        except av.FFmpegError as error:
            cause = error.strerror if isinstance(error, OSError) else "it is not a video, or it is incomplete"
            raise FileError(path, f"cannot be opened: {cause}") from error
        streams = [
            stream
            for stream in self.container.streams.video
            if stream.codec_context and not stream.disposition & Disposition.attached_pic
        ]
        if not streams or self.container.format.name in _NOT_VIDEO:
            self.close()
            raise FileError(path, "this file holds no video that can be decoded; convert it to H.264 in MP4")
        best = self.container.streams.best("video")
        self.video = next((stream for stream in streams if stream is best), streams[0])
        self.video.codec_context.thread_type = "AUTO"
        for other in self.container.streams:
            if other is not self.video:
                other.discard = Discard.all

    def packets(self) -> Iterator[Packet]:
        """From the present place to the end, or to where a file that was cut short stops making sense."""
        try:
            yield from (packet for packet in self.container.demux(self.video) if packet.size)
        except (av.InvalidDataError, av.EOFError):
            return

    def decode(self, packets: Iterable[Packet], first: int = 0) -> Iterator[tuple[int, VideoFrame]]:
        """Pictures as they are shown, each with its packet's place in the file (-1 if it has none).

        Timestamps can be missing or repeated, so the place is sent through the decoder in their stead.
        """
        for place, packet in enumerate(packets, first):
            packet.pts = packet.dts = place
            yield from self._pictures(packet)
        yield from self._pictures(None)

    def close(self) -> None:
        self.container.close()

    def _pictures(self, packet: "Packet | None") -> list[tuple[int, VideoFrame]]:
        try:
            frames = self.video.codec_context.decode(packet)
        except av.FFmpegError:
            # As in any player, a damaged packet is passed over.
            return []
        return [(-1 if frame.pts is None else frame.pts, frame) for frame in frames]
