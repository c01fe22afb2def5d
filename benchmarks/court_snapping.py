"""How much snapping improves a court drawn from four noisy clicks, on the WorldCup and tennis stills.

The score is the distance from the data set's own clicked points to the drawn court.
"""

import itertools
import json
import time

import cv2
import numpy as np

from motrellis.core.court.camera import FrameCalibration, transform
from motrellis.core.court.clicks import Click
from motrellis.core.court.fitting import fit_clicks
from motrellis.core.court.lines import distance_to_polyline
from motrellis.core.court.snapping import snap_clicks
from motrellis.core.court.template import load_court
from motrellis.core.errors import MotrellisError
from support import real_data, report

NOISE_PX = 3.0
DRAWS = 5
YARDS_TO_COURT = np.array([[0.9144, 0, -52.5], [0, -0.9144, 34], [0, 0, 1]])
TENNIS_LANDMARKS = [
    *("far left corner", "far right corner", "near left corner", "near right corner"),
    *("far left singles corner", "near left singles corner"),
    *("far right singles corner", "near right singles corner"),
    *("far left service corner", "far right service corner"),
    *("near left service corner", "near right service corner"),
    *("far service T", "near service T"),
]


def read_picture(path):
    picture = cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)
    return picture, np.array(picture.shape[1::-1])


def worldcup(folder, court):
    """Each still's picture, true court positions and pixels to choose four from, and clicked points."""
    clicked = json.loads((folder / "line_clicks.json").read_text())
    for name, to_yards in json.loads((folder / "H_carwc.json").read_text()).items():
        picture, size = read_picture(folder / f"{name}.jpg")
        truth = FrameCalibration(np.linalg.inv(YARDS_TO_COURT @ to_yards))
        lines = [points for line, points in clicked[name].items() if not line.startswith("Goal")]
        points = np.array([(point["x"], point["y"]) for line in lines for point in line]) * size - 0.5
        positions = court.fine_points[0]
        yield picture, positions, truth.to_pixels(positions), points


def tennis(folder, court):
    positions = np.array([court.landmarks[name] for name in TENNIS_LANDMARKS])
    for path in sorted(folder.glob("*.jpg")):
        picture, size = read_picture(path)
        row = np.loadtxt(path.with_suffix(".txt"))[5:].reshape(-1, 3)
        seen = row[:, 2] > 0
        points = row[seen, :2] * size - 0.5
        truth = cv2.findHomography(positions[seen], points)[0]
        yield picture, positions, transform(truth, positions), points


def widest_four(pixels, size):
    """The four visible points whose thinnest triangle is largest."""
    visible = np.flatnonzero(((pixels >= 0) & (pixels < size)).all(axis=1))
    outline = visible[cv2.convexHull(pixels[visible].astype(np.float32), returnPoints=False).ravel()]
    candidates = np.union1d(outline[:: len(outline) // 20 + 1], visible[:: len(visible) // 20 + 1])
    fours = np.array(list(itertools.combinations(candidates, 4)))
    triangles = pixels[fours[:, list(itertools.combinations(range(4), 3))]]
    areas = np.abs(np.linalg.det(triangles[:, :, 1:] - triangles[:, :, :1]))
    return fours[areas.min(axis=1).argmax()]


def distances(clicks, court, size, points):
    calibration = fit_clicks(clicks, court, size)
    drawn = np.vstack([[*calibration.to_pixels(line), (np.nan, np.nan)] for line in court.polylines])
    return [distance_to_polyline(drawn, point) for point in points]


def measure(title, stills, court):
    random = np.random.default_rng(0)
    before, after, seconds, refused = [], [], [], 0
    for picture, positions, pixels, points in stills:
        size = picture.shape[1::-1]
        four = widest_four(pixels, size)
        for _ in range(DRAWS):
            noisy = pixels[four] + random.normal(0, NOISE_PX, (4, 2))
            clicks = [
                Click(0, *at, position=tuple(on)) for at, on in zip(noisy, positions[four], strict=True)
            ]
            before.append(distances(clicks, court, size, points))
            started = time.perf_counter()
            try:
                clicks = snap_clicks(picture, clicks, court)
            except MotrellisError:
                refused += 1
            seconds.append(time.perf_counter() - started)
            after.append(distances(clicks, court, size, points))
    rough, snapped = (np.median(np.concatenate(each)) for each in (before, after))
    improved = sum(np.median(new) < np.median(old) for old, new in zip(before, after, strict=True))
    report(f"{title}: median distance from four noisy clicks", f"{rough:.2f} px")
    report(f"{title}: after snapping", f"{snapped:.2f} px, {snapped / rough:.2f}×", "at most 0.5×")
    report(
        f"{title}: trials improved; refused and scored unsnapped", f"{improved} of {len(after)}; {refused}"
    )
    report(f"{title}: median time to snap", f"{1000 * np.median(seconds):.0f} ms")


if __name__ == "__main__":
    data = real_data() / "court"
    for title, folder, stills, name in [
        ("WorldCup", "worldcup14", worldcup, "soccer"),
        ("Tennis", "tennis", tennis, "tennis"),
    ]:
        template = load_court(name)
        measure(title, stills(data / folder, template), template)
