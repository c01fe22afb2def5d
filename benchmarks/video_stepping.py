"""Stepping back through 720p video beside OpenCV's seek; opening ten minutes of it; memory."""

import resource
import statistics

import av
import cv2

from motrellis.core.video.reader import open_video
from support import empty_user_folders, real_data, report, seconds

OPENCV_STRIDE = 7
"""OpenCV's seek keeps nothing between calls, so every seventh frame is enough to give its mean."""


def opencv_step(capture, number):
    capture.set(cv2.CAP_PROP_POS_FRAMES, number)
    assert capture.read()[0]


def repeated(source, path, minutes):
    """The source's packets again and again, so that nothing has to be encoded."""
    with av.open(str(source)) as clip, av.open(str(path), "w") as output:
        video = clip.streams.video[0]
        stream = output.add_stream_from_template(video)
        packets = [(bytes(p), p.pts, p.dts, p.is_keyframe) for p in clip.demux(video) if p.size]
        period = max(pts for _, pts, *_ in packets) - min(pts for _, pts, *_ in packets) + 1001
        for start in range(period, round(60 * minutes / video.time_base) + period, period):
            for content, pts, dts, is_keyframe in packets:
                packet = av.Packet(content)
                packet.pts, packet.dts, packet.is_keyframe = pts + start, dts + start, is_keyframe
                packet.stream, packet.time_base = stream, video.time_base
                output.mux(packet)
    return path


def main():
    clip = real_data() / "court/clips/nba_nyk_bos.mp4"
    with empty_user_folders() as scratch:
        with open_video(clip) as video:
            numbers = range(video.frame_count - 1, -1, -1)
            ours = [seconds(lambda number=number: video.frame(number)) for number in numbers]
        capture = cv2.VideoCapture(str(clip))
        peer = [
            seconds(lambda number=number: opencv_step(capture, number)) for number in numbers[::OPENCV_STRIDE]
        ]
        mean, peer_mean = statistics.mean(ours), statistics.mean(peer)
        report(f"Step back, mean over {len(ours)} frames of 720p", f"{mean * 1e3:.2f} ms")
        report("Step back, slowest (crossing a keyframe)", f"{max(ours) * 1e3:.0f} ms")
        report("OpenCV's seek, mean", f"{peer_mean * 1e3:.1f} ms")
        report("Speed against OpenCV", f"{peer_mean / mean:.1f}×", "20×")

        long_video = repeated(clip, scratch / "long.mp4", minutes=10)
        for title in ("Open 10 minutes of 720p", "Open it again"):
            report(title, f"{seconds(lambda: open_video(long_video).close()):.2f} s")
        with open_video(long_video) as video:
            jumps = [seconds(lambda n=n: video.frame(n)) for n in range(video.frame_count - 1, 0, -911)]
        report("Jump to a far frame in it, mean", f"{statistics.mean(jumps) * 1e3:.0f} ms")
    report("Peak memory", f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
