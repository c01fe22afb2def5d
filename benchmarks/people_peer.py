"""The peers of people.py, which run in an environment of their own. Takes a JSON task and prints JSON."""

import json
import sys
import time

import cv2
import numpy as np

TRACKERS = {
    "CSRT": cv2.TrackerCSRT_create,
    "KCF": cv2.TrackerKCF_create,
    "MIL": cv2.TrackerMIL_create,
    "MedianFlow": cv2.legacy.TrackerMedianFlow_create,
    "MOSSE": cv2.legacy.TrackerMOSSE_create,
}


def pictures(path):
    capture = cv2.VideoCapture(path)
    while (picture := capture.read()[1]) is not None:
        yield picture


def boxes(path, box):
    """For each of OpenCV's trackers that needs no weights, its box on every frame."""
    frames, found = list(pictures(path)), {}
    for name, create in TRACKERS.items():
        tracker = create()
        tracker.init(frames[0], [round(each) for each in box])
        updates = map(tracker.update, frames[1:])
        found[name] = [box, *(new if held else [np.nan] * 4 for held, new in updates)]
    return found


def poses(path, windows):
    """MediaPipe follows one person, so each (left, top, right, bottom) part gets a tracker of its own."""
    import mediapipe

    started = time.perf_counter(), time.process_time()
    trackers = [mediapipe.solutions.pose.Pose(model_complexity=1) for _ in windows]
    found = [[] for _ in windows]
    for picture in pictures(path):
        for own, tracker, (left, top, right, bottom) in zip(found, trackers, windows, strict=True):
            marks = tracker.process(
                cv2.cvtColor(picture[top:bottom, left:right], cv2.COLOR_BGR2RGB)
            ).pose_landmarks
            shares = [(each.x, each.y) for each in marks.landmark] if marks else np.full((33, 2), np.nan)
            own.append(np.array(shares) * (right - left, bottom - top) + (left - 0.5, top - 0.5))
    spent = time.perf_counter() - started[0], time.process_time() - started[1]
    return {"seconds": spent, "keypoints": np.array(found).tolist()}


if __name__ == "__main__":
    name, *arguments = json.loads(sys.argv[1])
    print(json.dumps({"boxes": boxes, "poses": poses}[name](*arguments)))
