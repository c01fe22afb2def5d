"""Downloads from the window: the real library, its labels and the pose model."""

from typing import TYPE_CHECKING

from .actions import Action

if TYPE_CHECKING:
    from .window import Window

_MENU = "File/Download"


class Fetcher:
    def __init__(self, window: "Window") -> None:
        self._window = window

    def records(self) -> list[Action]:
        return []
