"""Writes the canonical joints as the markers of a TRC file."""

from collections.abc import Sequence
from pathlib import Path

from ..conventions import TO_Z_UP
from ..performers import Performer, as_markers


def write_trc(performers: Sequence[Performer], path: Path) -> None:
    """In metres with Y up, as OpenSim has its models. Cells are empty where the person is absent."""
    labels, positions = as_markers(performers)
    fps, frames = f"{performers[0].take.fps:.10g}", len(positions)
    header = [
        "PathFileType\t4\t(X/Y/Z)\tmotion.trc",
        "DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits\tOrigDataRate\tOrigDataStartFrame\tOrigNumFrames",
        f"{fps}\t{fps}\t{frames}\t{len(labels)}\tm\t{fps}\t1\t{frames}",
        "Frame#\tTime\t" + "".join(f"{label}\t\t\t" for label in labels),
        "\t\t" + "\t".join(f"{axis}{number + 1}" for number in range(len(labels)) for axis in "XYZ"),
        "",
    ]
    row = "%d" + "\t%.6f" * (1 + 3 * len(labels)) + "\n"
    with path.open("w", encoding="utf-8") as file:
        file.write("\n".join(header) + "\n")
        for frame, values in enumerate((positions @ TO_Z_UP["Y"]).reshape(frames, -1)):
            file.write((row % (frame + 1, frame / float(fps), *values.tolist())).replace("nan", ""))
