"""Writes pictures as MP4 or GIF, one at a time, so that memory does not grow with the length."""

import itertools
import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path

import av
import av.filter
import numpy as np
from av.container import OutputContainer
from av.video.frame import VideoFrame
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from ..arrays import Picture
from ..errors import FileError
from ..files import replacing

OUTPUT_SUFFIXES = (".mp4", ".gif")

_MAX_GIF_FPS = 50
"""Browsers slow down any GIF whose frames last under 20 ms."""
_PIXELS_A_PALETTE = 40_000_000


def write_video(path: Path, pictures: Iterable[Picture], fps: float, inputs: Iterable[Path] = ()) -> None:
    """The file appears only once it is whole. `pictures` may raise `Cancelled` to abandon it."""
    suffix = path.suffix.lower()
    if suffix not in OUTPUT_SUFFIXES:
        raise FileError(path, "a video is written as .mp4 or .gif; give a name that ends so")
    if not (math.isfinite(fps) and 0.01 <= fps <= 10_000):
        raise FileError(path, f"a video cannot have {fps:g} frames a second; give a rate from 0.01 to 10,000")
    with replacing(path, inputs) as partial:
        checked = _same_size(pictures, path)
        first = next(checked, None)
        if first is None:
            raise FileError(path, "there are no frames to write; choose a longer range")
        write, options = (_write_gif, {}) if suffix == ".gif" else (_write_mp4, {"movflags": "faststart"})
        with av.open(str(partial.absolute()), "w", container_options=options) as container:
            write(container, itertools.chain([first], checked), first.shape[:2], fps)


def _same_size(pictures: Iterable[Picture], path: Path) -> Iterator[Picture]:
    shape = None
    for number, picture in enumerate(pictures):
        shape = shape or picture.shape
        if picture.shape != shape:
            raise FileError(path, f"frame {number} differs in size from the first; export again at one size")
        yield np.ascontiguousarray(picture)


def _write_mp4(
    output: OutputContainer, pictures: Iterable[Picture], shape: tuple[int, ...], fps: float
) -> None:
    rate = Fraction(fps).limit_denominator(1001)
    stream = output.add_stream("libx264", rate, options={"crf": "18", "preset": "veryfast"})
    # Players need 4:2:0, which needs even sides. Padding leaves every pixel where it was.
    padding = ((0, shape[0] % 2), (0, shape[1] % 2), (0, 0))
    codec = stream.codec_context
    codec.height, codec.width = shape[0] + shape[0] % 2, shape[1] + shape[1] % 2
    codec.pix_fmt = "yuv420p"
    codec.colorspace = codec.color_primaries = codec.color_trc = Colorspace.ITU709
    codec.color_range = ColorRange.MPEG
    reformatter = VideoReformatter()
    for number, picture in enumerate(pictures):
        frame = reformatter.reformat(
            VideoFrame.from_ndarray(np.pad(picture, padding, mode="edge"), format="rgb24"),
            format="yuv420p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
        )
        frame.pts, frame.time_base = number, 1 / rate
        output.mux(stream.encode(frame))
    output.mux(stream.encode(None))


def _write_gif(
    output: OutputContainer, pictures: Iterable[Picture], shape: tuple[int, ...], fps: float
) -> None:
    stride = math.ceil(fps / _MAX_GIF_FPS)
    rate = Fraction(fps / stride).limit_denominator(1001)
    stream = output.add_stream("gif", rate)
    assert isinstance(stream, av.VideoStream)
    codec = stream.codec_context
    codec.height, codec.width = shape
    codec.pix_fmt = "pal8"

    frames = (
        VideoFrame.from_ndarray(each, format="rgb24") for each in itertools.islice(pictures, 0, None, stride)
    )
    # Frames in the first palette are stored as differences. Choosing one needs all its frames in memory.
    run, count = max(_PIXELS_A_PALETTE // (shape[0] * shape[1]), 1), itertools.count()
    while sharing := list(itertools.islice(frames, run)):
        for frame in sharing:
            frame.pts, frame.time_base = next(count), 1 / rate
        for frame in _in_one_palette(sharing):
            output.mux(stream.encode(frame))
    output.mux(stream.encode(None))


def _in_one_palette(frames: list[VideoFrame]) -> Iterator[VideoFrame]:
    first, graph = frames[0], av.filter.Graph()
    source = graph.add_buffer(
        width=first.width, height=first.height, format=first.format, time_base=first.time_base
    )
    split, palette = graph.add("split"), graph.add("palettegen")
    apply_palette = graph.add("paletteuse", "dither=bayer:bayer_scale=5")
    source.link_to(split)
    split.link_to(apply_palette, 0, 0)
    split.link_to(palette, 1, 0)
    palette.link_to(apply_palette, 0, 1)
    apply_palette.link_to(graph.add("buffersink"))
    graph.configure()
    for frame in (*frames, None):
        graph.vpush(frame)
    for _ in frames:
        yield graph.vpull()
