from pathlib import Path
from typing import Annotated

import typer

from ...core.motion.loading import load_take, save_take, take_files
from ...core.motion.retime import at_rate, mirror
from ...core.motion.take import UP_AXES, Overrides
from ..console import warn


def command(
    source: Annotated[
        Path, typer.Argument(metavar="IN", help="A .bvh file, or an .amc with its .asf beside it.")
    ],
    output: Annotated[Path, typer.Argument(metavar="OUT", help="A .bvh or .npz file to write.")],
    fps: Annotated[float | None, typer.Option(help="Resample to this rate, at the same speed.")] = None,
    mirrored: Annotated[bool, typer.Option("--mirror", help="Swap left and right.")] = False,
    unit: Annotated[
        float | None, typer.Option(help="Override: metres in a unit of IN, such as 0.01.")
    ] = None,
    up: Annotated[str | None, typer.Option(help=f"Override: IN's up axis ({', '.join(UP_AXES)}).")] = None,
    t_pose: Annotated[
        bool | None, typer.Option("--t-pose/--no-t-pose", help="Override: whether row 0 of IN is a T-pose.")
    ] = None,
    source_fps: Annotated[float | None, typer.Option(help="Override: IN's true frame rate.")] = None,
) -> None:
    """Convert a take. BVH is written in metres with Y up, and .npz positions in metres with Z up."""
    take = load_take(source, Overrides(unit, up and up.upper().lstrip("+"), t_pose, source_fps))
    if take.reading:
        warn(f"{source}: {take.frame_count} frames, {take.reading.summary()}")
    if fps is not None:
        take = at_rate(take, fps)
    save_take(mirror(take) if mirrored else take, output, inputs=take_files(source))
