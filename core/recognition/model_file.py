"""A recognizer as a zip of plain arrays. Nothing in it is ever unpickled."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ..array_files import open_arrays
from ..errors import FileError
from ..features.trajectories import STEPS
from ..files import replacing
from .embedding import Embedding
from .kernels import Machine
from .methods import METHODS, MODEL_SUFFIX
from .model import Recognizer
from .words import Codebook

_VERSION = 1
_MOST_GB = 1
_DAMAGED = "this is not a recognizer, or it is damaged; give a file that 'motrellis recognize train' wrote"


def check_model_name(path: Path) -> None:
    """So that a slip cannot put a model in the place of a clip or a project."""
    if path.suffix.lower() != MODEL_SUFFIX:
        raise FileError(path, f"a recognizer is written as {MODEL_SUFFIX}; give a name that ends so")


def save_model(model: Recognizer, path: Path, inputs: Iterable[Path] = ()) -> None:
    check_model_name(path)
    machine, describer = model.machine, model.describer
    with replacing(path, inputs) as partial, partial.open("wb") as file:
        np.savez_compressed(
            file,
            allow_pickle=False,
            version=_VERSION,
            method=model.method.name,
            actions=model.actions,
            lengths=model.lengths,
            features=describer.centres if isinstance(describer, Codebook) else describer.version,
            support=machine.support,
            weights=machine.weights,
            bias=machine.bias,
            width=machine.width,
            threshold=model.threshold,
        )


def load_model(path: Path) -> Recognizer:
    with open_arrays(path, _MOST_GB, _DAMAGED) as arrays:
        if arrays["version"] != _VERSION:
            raise FileError(path, "another version of Motrellis wrote it; train it again")
        method = METHODS[str(arrays["method"])]
        describer = Codebook(arrays["features"].astype(np.float32)) if method.words else Embedding()
        if isinstance(describer, Embedding) and str(arrays["features"]) != describer.version:
            raise FileError(path, "it was trained with another version of the encoder; train it again")
        support, weights, bias = (arrays[key].astype(np.float32) for key in ("support", "weights", "bias"))
        machine = Machine(support, weights, bias, float(arrays["width"]), method.words)
        actions, lengths = tuple(map(str, arrays["actions"])), arrays["lengths"].astype(int)
        model = Recognizer(method, actions, lengths, describer, machine, float(arrays["threshold"]))
        if _is_whole(model):
            return model
    raise FileError(path, _DAMAGED)


def _is_whole(model: Recognizer) -> bool:
    machine, describer, count = model.machine, model.describer, len(model.actions)
    if isinstance(describer, Codebook) and describer.centres.shape[1:] != (2 * STEPS,):
        return False
    shapes = [each.shape for each in (machine.support, machine.weights, machine.bias, model.lengths)]
    rows = len(machine.support)
    return (
        shapes == [(rows, describer.size), (rows, count), (count,), (count, 2)]
        and all(np.isfinite(each).all() for each in (machine.support, machine.weights, machine.bias))
        and 0 <= model.threshold <= 1
        and min(machine.width, model.lengths.min()) > 0
    )
