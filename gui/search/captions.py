"""How a match is put into words."""

from ...core.geometry.view import heading
from .aligned import Aligned

_SIDES = ("front", "front left", "left", "back left", "back", "back right", "right", "front right")


def view_text(aligned: Aligned) -> str:
    """The side from which the camera sees the person, half-way through the match."""
    match = aligned.match
    facing = float(heading(aligned.pose((match.start + match.stop - 1) / 2)))
    side = _SIDES[round((match.azimuth_deg - facing) / 45) % len(_SIDES)]
    return f"{side} view{', mirrored' if match.mirrored else ''}"


def whole_text(aligned: Aligned) -> str:
    match = aligned.match
    lines = [
        f"{match.file}, frames {match.start}–{match.stop - 1}",
        match.description,
        f"Distance {match.score:.3f} (0 is identical)",
        f"{view_text(aligned).capitalize()}; azimuth {match.azimuth_deg:.0f}°",
        f"The same motion: {', '.join(match.copies)}" if match.copies else "",
    ]
    return "\n".join(filter(None, lines))
