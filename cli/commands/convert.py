from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ...core.batch.inputs import TAKES
from ...core.errors import MotrellisError
from ...core.motion import mappings
from ...core.motion.loading import WRITABLE_SUFFIXES, joint_question, load_take, save_take, take_files
from ...core.motion.retime import at_rate, mirror
from ...core.motion.take import UP_AXES, Overrides, check_rate
from ...core.progress import Progress
from ..batch import AgainOption, Batch, ClusterOption, ToOption, WorkersOption


def command(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="IN... OUT",
            help="Takes or folders of them, then a .bvh, .glb, .trc, .c3d, .npz or .csv file, or a folder.",
        ),
    ],
    fps: Annotated[float | None, typer.Option(help="Resample to this rate, at the same speed.")] = None,
    mirrored: Annotated[bool, typer.Option("--mirror", help="Swap left and right.")] = False,
    part: Annotated[
        str, typer.Option(metavar="NAME", help="The person or animation, where IN has several.")
    ] = "",
    joints: Annotated[
        list[str] | None,
        typer.Option(
            "--joint",
            metavar="ROLE=NAME",
            help="Which joint of IN is which, such as left_knee=Bone7. It is remembered for this rig.",
        ),
    ] = None,
    unit: Annotated[
        float | None, typer.Option(help="Override: metres in a unit of IN, such as 0.01.")
    ] = None,
    up: Annotated[str | None, typer.Option(help=f"Override: IN's up axis ({', '.join(UP_AXES)}).")] = None,
    t_pose: Annotated[
        bool | None, typer.Option("--t-pose/--no-t-pose", help="Override: whether row 0 of IN is a T-pose.")
    ] = None,
    source_fps: Annotated[float | None, typer.Option(help="Override: IN's true frame rate.")] = None,
    to: ToOption = None,
    workers: WorkersOption = None,
    cluster: ClusterOption = None,
    again: AgainOption = False,
) -> None:
    """Convert takes between BVH, ASF/AMC, glTF, TRC, C3D, NumPy arrays and CSV."""
    *inputs, output = paths
    if not inputs:
        raise typer.BadParameter("give the output after the input", param_hint="OUT")
    overrides = Overrides(unit, up and up.upper().lstrip("+"), t_pose, source_fps)
    if fps is not None:
        check_rate(fps)
    batch = Batch(inputs, TAKES, output, WRITABLE_SUFFIXES, to)
    if joints and batch.many:
        raise MotrellisError(
            "--joint describes one file's rig; convert one file with it, then the rest without"
        )
    if joints:
        _remember(inputs[0], part, joints)
    # A rerun redoes what its arguments change, and a new mapping can change the result.
    mapped = sorted(mappings.remembered().items())
    work = partial(_convert, overrides=overrides, part=part, fps=fps, mirrored=mirrored, mapped=mapped)
    batch.run("Converting", lambda source: work, workers, cluster, again)


def _remember(source: Path, part: str, joints: list[str]) -> None:
    question = joint_question(source, part)
    names = {role.strip().lower(): name for role, _, name in (each.partition("=") for each in joints)}
    mappings.remember(question, question.answer_by_name(names))


def _convert(
    source: Path,
    output: Path,
    progress: Progress,
    *,
    overrides: Overrides,
    part: str,
    fps: float | None,
    mirrored: bool,
    mapped: object,
) -> Sequence[str]:
    take = load_take(source, overrides, part)
    assert take.reading
    remark = f"{source}: {take.frame_count} frames, {take.reading.summary()}"
    if fps is not None:
        take = at_rate(take, fps)
    save_take(mirror(take) if mirrored else take, output, inputs=take_files(source))
    return [remark]
