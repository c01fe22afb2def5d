"""CVAT's XML, for video or for images: boxes, or skeletons where it has any."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from ...errors import MotrellisError
from ...tables import check_size
from ...video.reader import Video
from .detections import UNIDENTIFIED, Detections, body_points
from .layouts import labels_of_people, standard_names


def read_cvat(path: Path, video: Video | None) -> Detections:
    check_size(path)
    try:
        return _detections(ElementTree.parse(path).getroot())
    except (ElementTree.ParseError, LookupError, ValueError, OverflowError) as error:
        fault = f"a shape has no {error}" if isinstance(error, KeyError) else error
        raise MotrellisError(f"this is not CVAT's XML ({fault}); export it again as CVAT 1.1") from error


def _detections(root: Element) -> Detections:
    shapes = list(_shapes(root, "skeleton")) or list(_shapes(root, "box"))
    labels = labels_of_people({label for label, *_ in shapes})
    shapes = [shape for shape in shapes if shape[0] in labels]
    names = list(
        dict.fromkeys(point.attrib["label"] for *_, shape in shapes for point in shape.iter("points"))
    )
    if names:
        standard_names(names)
    boxes, points = np.full((len(shapes), 4), np.nan), np.zeros((len(shapes), len(names), 3))
    for row, (*_, shape) in enumerate(shapes):
        if shape.tag == "box":
            left, top, right, bottom = (float(shape.attrib[key]) for key in ("xtl", "ytl", "xbr", "ybr"))
            boxes[row] = left, top, right - left, bottom - top
        for point in shape.iter("points"):
            if point.get("outside") != "1":
                x, y = map(float, point.attrib["points"].split(","))
                points[row, names.index(point.attrib["label"])] = (
                    x,
                    y,
                    0.5 if point.get("occluded") == "1" else 1,
                )
    keypoints, standard = body_points(points.reshape(len(shapes), 3 * len(names)), names)
    frames, people = (np.array([shape[column] for shape in shapes], np.int32) for column in (1, 2))
    return Detections(frames, people, boxes, keypoints, standard)


def _shapes(root: Element, tag: str) -> Iterator[tuple[str, int, int, Element]]:
    """The label, frame and person of each shape that is in the picture."""
    for number, track in enumerate(root.findall("track")):
        for shape in track.findall(tag):
            if shape.get("outside") != "1":
                yield track.get("label", ""), int(shape.attrib["frame"]), int(track.get("id", number)), shape
    for image in root.findall("image"):
        for shape in image.findall(tag):
            yield shape.get("label", ""), int(image.attrib["id"]), UNIDENTIFIED, shape
