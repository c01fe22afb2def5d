from pathlib import Path
from typing import Annotated

import typer

from ...core.video.images import write_image
from ...core.video.reader import find_images, open_video
from ..console import progress_bar


def command(
    video: Annotated[Path, typer.Argument(help="A video, a folder of images, or one image.")],
    number: Annotated[int, typer.Argument(metavar="N", help="The frame, counted from 0.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The image to write, such as frame.png.")],
) -> None:
    """Write frame N of a video as the window shows it."""
    with progress_bar("Reading the video") as progress, open_video(video, progress) as opened:
        picture = opened.frame(number)
    write_image(output, picture, inputs=find_images(video) if video.is_dir() else [video])
