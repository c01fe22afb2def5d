"""Loads the pose model's networks on LiteRT."""

import functools
import os
import struct
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import flatbuffers
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter

from ..arrays import Floats
from ..errors import FileError
from ..threads import cores

# The layers are small, so two threads nearly halve the time, and more would mostly wait.
THREADS = min(cores(), 2)

_starting = threading.Lock()
_announced = threading.Event()


class Network:
    """One picture in, the outputs of the given shapes out. Not for use by several threads at once."""

    def __init__(self, path: Path, output_shapes: Sequence[tuple[int, ...]], threads: int = THREADS) -> None:
        try:
            content = _pruned(path.read_bytes(), tuple(output_shapes))
            self._interpreter = Interpreter(model_content=content, num_threads=threads)
            with _first_start_unannounced():
                self._interpreter.allocate_tensors()
        except (ValueError, RuntimeError, LookupError, TypeError, struct.error) as error:
            raise FileError(
                path,
                "this is damaged, or is not BlazePose; run: motrellis download pose-model --again",
            ) from error
        self._input = self._interpreter.get_input_details()[0]["index"]
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]

    def __call__(self, picture: Floats) -> list[Floats]:
        self._interpreter.set_tensor(self._input, picture[None])
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index)[0] for index in self._outputs]


@contextmanager
def _first_start_unannounced() -> Iterator[None]:
    """LiteRT's C++ writes an INFO line to standard error once a process, whatever its logger is set to."""
    with _starting, ExitStack() as restore:
        if not _announced.is_set():
            with suppress(OSError), Path(os.devnull).open("wb") as nowhere:
                original = os.dup(2)
                restore.callback(os.close, original)
                restore.callback(os.dup2, original, 2)
                os.dup2(nowhere.fileno(), 2)
        yield
        _announced.set()


@functools.lru_cache(maxsize=2)
def _pruned(content: bytes, output_shapes: tuple[tuple[int, ...], ...]) -> bytes:
    """The model without the layers that only other outputs need. Its silhouette costs 40% of the time."""
    model = schema.ModelT.InitFromPackedBuf(content, 0)
    graph = model.subgraphs[0]
    by_shape = {tuple(graph.tensors[output].shape[1:]): output for output in graph.outputs}
    graph.outputs = [by_shape[shape] for shape in output_shapes]
    needed, operators = set(graph.outputs), []
    for operator in reversed(graph.operators):
        if needed.intersection(operator.outputs):
            operators.append(operator)
            needed.update(operator.inputs)
    graph.operators = operators[::-1]
    model.signatureDefs = None
    builder = flatbuffers.Builder(len(content))
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())
