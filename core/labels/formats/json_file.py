"""JSON label files, checked against a model."""

from pathlib import Path
from typing import Annotated, TypeVar

import pydantic

from ...errors import FileError
from ...tables import table_text

Content = TypeVar("Content")
Seconds = Annotated[float, pydantic.Field(ge=-1e10, le=1e10)]
Rate = Annotated[float, pydantic.Field(ge=0.01, le=10_000)]


def read_json(path: Path, model: type[Content], title: str) -> Content:
    try:
        return pydantic.TypeAdapter(model).validate_json(table_text(path))
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        place = "".join(f"{part}: " for part in first["loc"])
        raise FileError(
            path, f"this is not {title} ({place}{first['msg']}); correct it or export it again"
        ) from error
