"""MediaPipe's own tracker, for tracking.py. It runs in an environment of its own.

Takes JSON [[path, start, stop]…] and prints JSON [[seconds, CPU seconds, frames, frames with a pose]…].
"""

import json
import sys
import time

import cv2
import mediapipe


def track(path, start, stop):
    started = time.perf_counter(), time.process_time()
    capture, number, found = cv2.VideoCapture(path), 0, 0
    with mediapipe.solutions.pose.Pose(model_complexity=1) as tracker:
        while number < stop and (picture := capture.read()[1]) is not None:
            if number >= start:
                found += tracker.process(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)).pose_landmarks is not None
            number += 1
    return time.perf_counter() - started[0], time.process_time() - started[1], number - start, found


if __name__ == "__main__":
    print(json.dumps([track(*clip) for clip in json.loads(sys.argv[1])]))
