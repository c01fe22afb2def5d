"""The part of a glTF 2 file that describes motion, and the arrays that it points to."""

import base64
import binascii
import struct
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import unquote

import numpy as np
import pydantic
from pydantic import Field, FiniteFloat, NonNegativeInt
from pydantic.alias_generators import to_camel

from ...arrays import Floats
from ...errors import FileError
from .text import MAX_MEGABYTES, check_bytes

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}
_MAX_VALUES, _MAX_OBJECTS, _MAX_NODES = 3_000_000, 500_000, 50_000
_Three = tuple[FiniteFloat, FiniteFloat, FiniteFloat]


class _Model(pydantic.BaseModel, alias_generator=to_camel):
    pass


class Node(_Model):
    name: str = ""
    children: list[NonNegativeInt] = []
    mesh: int | None = None
    translation: _Three = (0, 0, 0)
    rotation: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] = (0, 0, 0, 1)
    scale: _Three = (1, 1, 1)
    matrix: Annotated[list[FiniteFloat], Field(min_length=16, max_length=16)] | None = None


class Skin(_Model):
    name: str = ""
    joints: list[NonNegativeInt] = Field(min_length=1)


class _Target(_Model):
    node: NonNegativeInt | None = None
    path: str


class _Channel(_Model):
    sampler: NonNegativeInt
    target: _Target


class Sampler(_Model):
    input: NonNegativeInt
    output: NonNegativeInt
    interpolation: Literal["LINEAR", "STEP", "CUBICSPLINE"] = "LINEAR"


class Animation(_Model):
    name: str = ""
    channels: list[_Channel] = []
    samplers: list[Sampler] = []


class _Stored(_Model):
    buffer_view: NonNegativeInt | None = None
    byte_offset: NonNegativeInt = 0
    component_type: int = 5126


class _Sparse(_Model):
    count: NonNegativeInt
    indices: _Stored
    values: _Stored


class _Accessor(_Stored):
    count: NonNegativeInt
    type: str
    sparse: _Sparse | None = None


class _View(_Model):
    buffer: NonNegativeInt
    byte_offset: NonNegativeInt = 0
    byte_length: NonNegativeInt
    byte_stride: NonNegativeInt = 0
    extensions: dict[str, object] = {}


class _Buffer(_Model):
    uri: str | None = None


class Tree(_Model):
    nodes: list[Node] = Field([], max_length=_MAX_NODES)
    skins: list[Skin] = []
    animations: list[Animation] = []
    accessors: list[_Accessor] = []
    buffer_views: list[_View] = []
    buffers: list[_Buffer] = []


class Document:
    """A reference to something that the file lacks raises `IndexError`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._buffers: dict[int, np.ndarray] = {}
        self._arrays: dict[tuple[int, int], Floats] = {}
        size = check_bytes(path, binary=True)
        self._whole: np.ndarray = np.memmap(path, np.uint8, "r")
        self._binary: np.ndarray | None
        text, self._binary = self._chunks(size) if bytes(self._whole[:4]) == b"glTF" else (self._whole, None)
        if len(text) > MAX_MEGABYTES << 20:
            raise FileError(path, f"this is over the limit of {MAX_MEGABYTES} MB of text; export it as .glb")
        content = bytes(text).removeprefix(b"\xef\xbb\xbf").rstrip(b"\0")
        if content.count(b",") > _MAX_VALUES or content.count(b"{") > _MAX_OBJECTS:
            raise FileError(path, "it lists more than any character needs; export the character alone")
        try:
            self.tree = Tree.model_validate_json(content)
        except pydantic.ValidationError as error:
            fault = error.errors(include_input=False)[0]
            place = "/".join(map(str, fault["loc"])) or "the text"
            raise FileError(
                path, f"this is not glTF 2, or is damaged ({place}: {fault['msg']}); export it again"
            ) from None

    def buffer_files(self) -> list[Path]:
        uris = (buffer.uri for buffer in self.tree.buffers)
        return [self._beside(uri) for uri in uris if uri and not uri.startswith("data:")]

    def array(self, index: int, width: int) -> Floats:
        """An accessor's (count, width) values. Integers stand for fractions."""
        if (index, width) not in self._arrays:
            self._arrays[index, width] = self._decoded(self.tree.accessors[index], width)
        return self._arrays[index, width]

    def _decoded(self, accessor: _Accessor, width: int) -> Floats:
        if _WIDTHS.get(accessor.type) != width or not 0 < accessor.count <= len(self._whole) * 100:
            raise self._damaged("an animation's keys have the wrong type or number")
        if accessor.buffer_view is None and accessor.count > len(self._whole):
            raise self._damaged("an animation has no keys")
        if accessor.buffer_view is None:
            values = np.zeros((accessor.count, width), _COMPONENTS.get(accessor.component_type))
        else:
            values = self._rows(accessor, accessor.count, width)
        if sparse := accessor.sparse:
            stored = sparse.values.model_copy(update={"component_type": accessor.component_type})
            rows = self._rows(sparse.indices, sparse.count, 1)[:, 0].astype(int)
            values[rows] = self._rows(stored, sparse.count, width)
        if values.dtype.kind != "f":
            values = np.maximum(values / np.iinfo(values.dtype).max, -1)
        if not (np.abs(values) < 1e9).all():
            raise self._damaged("an animation holds numbers that are not usable")
        return values.astype(np.float32)

    def _rows(self, stored: _Stored, count: int, width: int) -> np.ndarray:
        if stored.buffer_view is None or stored.component_type not in _COMPONENTS:
            raise self._damaged("an animation's keys have an unknown type")
        view, kind = self.tree.buffer_views[stored.buffer_view], np.dtype(_COMPONENTS[stored.component_type])
        if any("meshopt" in name for name in view.extensions):
            raise FileError(self._path, "its animation is compressed with meshopt; export it uncompressed")
        data = self._buffer(view.buffer)[
            view.byte_offset + stored.byte_offset : view.byte_offset + view.byte_length
        ]
        row = kind.itemsize * width
        stride = view.byte_stride or row
        if not row <= stride <= 252 or (count - 1) * stride + row > len(data):
            raise self._damaged("an animation's keys run past the end of its data")
        return np.ndarray((count, width), kind, data, strides=(stride, kind.itemsize)).copy()

    def _buffer(self, index: int) -> np.ndarray:
        if index not in self._buffers:
            uri = self.tree.buffers[index].uri
            if uri is None:
                self._buffers[index] = self._whole[:0] if self._binary is None else self._binary
            elif uri.startswith("data:"):
                try:
                    self._buffers[index] = np.frombuffer(base64.b64decode(uri.partition(",")[2]), np.uint8)
                except (binascii.Error, ValueError):
                    raise self._damaged("its embedded data is not base64") from None
            else:
                file = self._beside(uri)
                if not file.is_file() or not file.stat().st_size:
                    raise FileError(self._path, f"its data is missing; put {unquote(uri)} beside it")
                self._buffers[index] = np.memmap(file, np.uint8, "r")
        return self._buffers[index]

    def _beside(self, uri: str) -> Path:
        relative = Path(unquote(uri))
        if relative.anchor or ".." in relative.parts or "://" in uri or "\0" in str(relative):
            raise FileError(self._path, "its data lies outside its own folder; export it as one .glb file")
        return self._path.parent / relative

    def _chunks(self, size: int) -> tuple[np.ndarray, np.ndarray]:
        _, version, length, text_length = struct.unpack("<4I", bytes(self._whole[:16]).ljust(16, b"\xff"))
        if max(length, 20 + text_length) > size:
            raise FileError(
                self._path,
                f"{length:,} bytes are declared but it has {size:,}; it may be cut short, so copy it again",
            )
        if version != 2:
            raise FileError(self._path, f"this is glTF {version}; export it as glTF 2")
        return self._whole[20 : 20 + text_length], self._whole[28 + text_length :]

    def _damaged(self, fault: str) -> FileError:
        return FileError(self._path, f"{fault}; the file is damaged, so copy or export it again")
