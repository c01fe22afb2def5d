import json
from pathlib import Path
from typing import Annotated

import typer

from ...core.recognition.methods import METHODS, find_method
from ..columns import aligned
from ..console import printable, progress_bar, warn
from ..libraries import open_library


def command(
    folder: Annotated[Path, typer.Argument(help="IXMAS, Northwestern-UCLA's skeletons, or HDM05's cuts.")],
    library: Annotated[
        Path | None, typer.Option(help="Unlabelled takes, for synthesis and retrieval.")
    ] = None,
    method: Annotated[
        list[str] | None, typer.Option(help=f"One of: {', '.join(METHODS)}; may be repeated. By default all.")
    ] = None,
    subject: Annotated[
        list[str] | None, typer.Option(help="Test only this subject; may be repeated.")
    ] = None,
    cuts: Annotated[int | None, typer.Option(min=1, help="HDM05: takes of one action by one actor.")] = None,
    true_joints: Annotated[
        bool, typer.Option("--true-joints", help="HDM05: give the true 2D joints, and run no pose model.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Score recognition on every pair of cameras, leaving one subject out."""
    # These are slow to import, and every protocol's module is imported for any of them.
    from ...core.evaluation.cross_view import evaluate_cross_view
    from ...core.evaluation.cross_view_sets import open_set

    methods = list(dict.fromkeys(map(find_method, method or METHODS)))
    data = open_set(folder, cuts, true_joints)
    if not method and not library:
        methods = [each for each in methods if not each.needs_library]
        warn("Synthesis and retrieval are left out: they need --library.")
    takes = open_library(library, None) if library else None
    with progress_bar("Evaluating") as progress:
        report = evaluate_cross_view(data, methods, takes, subject or (), progress)
    if as_json:
        print(json.dumps(report.record()))
        return
    lines = [f"{data.name}, {len(data.shots):,} clips. {data.inputs}", "", *aligned(report.table())]
    for name in report.trials:
        lines += ["", name, *aligned(report.confusion(name).table())]
    print(printable(lines))
