"""Each person's colour and tag, the same in every panel and in a rendered video."""

import numpy as np

from ..arrays import Ints
from ..geometry.figure import PART_COLOURS, PARTS

# Okabe and Ito's light colours, then Paul Tol's. Dark text reads on each, and a name is always shown too.
_COLOURS = (
    (230, 159, 0),
    (86, 180, 233),
    (240, 228, 66),
    (0, 178, 130),
    (204, 121, 167),
    (238, 136, 102),
    (153, 221, 255),
    (187, 204, 51),
    (255, 170, 187),
    (170, 150, 235),
    (175, 175, 175),
)
_LONGEST_TAG = 14
_SHIRT = np.isin(PARTS, ("hips", "chest", "left collar", "right collar"))


def person_rgb(person: int) -> tuple[int, int, int]:
    return _COLOURS[(person - 1) % len(_COLOURS)]


def tag_text(person: int, label: str, poor: bool = False) -> str:
    """Short enough for a crowd: the start of their name, or else their number. "?" marks poor evidence."""
    return (str(person) if label == f"Person {person}" else label[:_LONGEST_TAG]) + " ?" * poor


def figure_colours(person: int) -> Ints:
    """A shirt in the person's colour. The limbs stay red and blue."""
    return np.where(_SHIRT[:, None], person_rgb(person), PART_COLOURS)
