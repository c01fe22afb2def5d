"""MediaPipe's own 3D, for refinement_accuracy.py. It runs in an environment of its own.

Takes videos as arguments. Prints, as JSON, the 12 limb joints on each frame of each, NaN where it has none.
"""

import json
import sys

import cv2
import mediapipe

LIMBS = (11, 13, 15, 12, 14, 16, 23, 25, 27, 24, 26, 28)


def poses(path):
    capture = cv2.VideoCapture(path)
    with mediapipe.solutions.pose.Pose(model_complexity=1) as tracker:
        while (picture := capture.read()[1]) is not None:
            found = tracker.process(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)).pose_world_landmarks
            points = [found.landmark[joint] for joint in LIMBS] if found else []
            yield [(point.x, point.y, point.z) for point in points] or [[float("nan")] * 3] * len(LIMBS)


if __name__ == "__main__":
    print(json.dumps([list(poses(path)) for path in sys.argv[1:]]))
