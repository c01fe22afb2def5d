"""The options by which a command learns its own perceptual metric."""

from pathlib import Path
from typing import Annotated

import typer

from ..core.errors import MotrellisError

RepetitionsOption = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        help="Learn the perceptual metric from a folder of takes for each action, or from HDM05's cuts.",
    ),
]
ActorsOption = Annotated[str | None, typer.Option(help="Only these people's repetitions, such as bd,mm.")]


def actor_list(actors: str | None, repetitions: Path | None) -> list[str]:
    if actors and not repetitions:
        raise MotrellisError("--actors chooses among repetitions; give their folder with --repetitions")
    return (actors or "").replace(",", " ").split()
