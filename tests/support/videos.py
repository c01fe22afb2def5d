"""Small videos whose every frame is different, in any codec and container, and a straight decode of them."""

from fractions import Fraction

import av
import numpy as np

SIZE = (96, 64)
_BITS = 8


def numbered_picture(number, size=SIZE):
    """A moving texture under the frame's number in binary; the top left corner is red."""
    width, height = size
    y, x = np.indices((height, width))
    picture = np.stack([(x + 3 * number) % 64 * 3, (y + number) % 32 * 6, (x + y) % 48 * 4], -1).astype(
        np.uint8
    )
    bits = (number >> (np.arange(width) * _BITS // width)) & 1
    picture[-16:] = 255 * bits[:, None]
    picture[:16, :16] = (255, 0, 0)
    return picture


def number_on(picture):
    columns = ((np.arange(_BITS) + 0.5) * picture.shape[1] / _BITS).astype(int)
    return int((picture[-6, columns, 1] > 127) @ (1 << np.arange(_BITS)))


def encode(path, codec="libx264", count=40, *, options=None, stamps=None, fps=25, prepare=None, keep=None):
    """`stamps` are in 1/fps; `keep(index, packet)` may drop or alter packets."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, fps, options={"g": "10", **(options or {})})
        stream.codec_context.width, stream.codec_context.height = SIZE
        stream.codec_context.pix_fmt = {"mjpeg": "yuvj420p", "gif": "rgb8", "png": "rgb24"}.get(
            codec, "yuv420p"
        )
        stream.codec_context.thread_count = 1
        if prepare:
            prepare(stream)
        packets = []
        for number in range(count):
            frame = av.VideoFrame.from_ndarray(numbered_picture(number), format="rgb24")
            frame.pts, frame.time_base = stamps[number] if stamps else number, Fraction(1, fps)
            packets += stream.encode(frame)
        for index, packet in enumerate(packets + stream.encode(None)):
            if keep is None or keep(index, packet):
                container.mux(packet)
    return path


def straight_decode(path):
    """Every frame as FFmpeg shows it, passing over packets that it rejects."""
    with av.open(path) as container:
        for packet in container.demux(video=0):
            try:
                yield from packet.decode()
            except av.InvalidDataError:
                continue
