from pathlib import Path
from typing import Annotated

import typer

from ...core.demo.writing import PROJECT_NAME, write_demo
from ..console import progress_bar, warn


def command(folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write it.")]) -> None:
    """Write the generated demo (a library, two clips and a project), and print the project's path.

    Nothing is ever replaced: in a folder that holds the demo, only missing parts are written.
    """
    existed = (folder / PROJECT_NAME).exists()
    with progress_bar("Generating the demo") as progress:
        project = write_demo(folder, progress)
    if existed:
        warn(f"{project} was already there, and is kept as it is. For a fresh demo, choose a new folder.")
    print(project)
