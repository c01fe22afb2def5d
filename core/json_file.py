"""JSON files, checked against a model."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast

import pydantic

from .errors import FileError
from .tables import table_text

Content = TypeVar("Content")
Seconds = Annotated[float, pydantic.Field(ge=-1e10, le=1e10)]
Rate = Annotated[float, pydantic.Field(ge=0.01, le=10_000)]

_adapter: Callable[[Any], pydantic.TypeAdapter[Any]] = functools.cache(pydantic.TypeAdapter)


def read_json(path: Path, model: type[Content], title: str) -> Content:
    try:
        return cast(Content, _adapter(model).validate_json(table_text(path)))
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        place = "".join(f"{part}: " for part in first["loc"])
        raise FileError(
            path, f"this is not {title} ({place}{first['msg']}); correct it or export it again"
        ) from error
