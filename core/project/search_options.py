"""How the user last chose to search."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from ..alignment.methods import DEFAULT_METHOD
from ..features.choices import DEFAULT_FEATURE


@dataclass(frozen=True)
class SearchOptions:
    STATE: ClassVar[str] = "search options"

    method: str = DEFAULT_METHOD
    feature: str = DEFAULT_FEATURE
    mirror: bool = True
    words: str = ""
    perceptual: bool = True
    use_labels: bool = False

    @classmethod
    def of(cls, state: Mapping[str, Any]) -> "SearchOptions":
        return cls(**state.get(cls.STATE, {}))
