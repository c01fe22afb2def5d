"""The things that can be labelled, each with a key and a colour."""

import colorsys
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

# I and O mark a range, and the letters left out here are free for the workspace's own commands.
ACTION_KEYS = "1234567890QWERTYUPGHJK"


@dataclass(frozen=True)
class Action:
    name: str
    key: str
    """One character, or empty once the keys have run out."""
    colour: str
    """As #rrggbb."""


V3DR_ACTIONS = (
    Action("check watch", "1", "#8d99ae"),
    Action("cross arms", "2", "#a1887f"),
    Action("scratch head", "3", "#b5a642"),
    Action("sit down", "4", "#7e6bd9"),
    Action("get up", "5", "#c77dff"),
    Action("turn", "6", "#e69f00"),
    Action("walk", "7", "#009e73"),
    Action("wave", "8", "#56b4e9"),
    Action("punch", "9", "#d55e00"),
    Action("kick", "0", "#f0e442"),
    Action("point", "Q", "#6d9f9b"),
    Action("pick up", "W", "#cc79a7"),
    Action("throw overhead", "E", "#ffaabb"),
    Action("throw from below", "R", "#882255"),
    Action("run", "T", "#0072b2"),
)
"""In the order of V3DR's columns. The common ones have Okabe and Ito's colours."""


def new_action(name: str, existing: Iterable[Action]) -> Action:
    """An action with the first free key, and a colour far from those made just before it."""
    others = list(existing)
    used = {action.key.upper() for action in others}
    golden_turns = len(others) * 0.618034
    red, green, blue = (round(255 * part) for part in colorsys.hls_to_rgb(golden_turns % 1, 0.55, 0.6))
    key = next((key for key in ACTION_KEYS if key not in used), "")
    return Action(name, key, f"#{red:02x}{green:02x}{blue:02x}")


def folded_name(name: str) -> str:
    """Names that differ only in case, spacing, letter forms or a final full stop are one action."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".")
