"""The encoder's network: the one definition that is trained on PyTorch tensors and run on NumPy arrays.

It is a residual stack of dilated convolutions over time. Every dilation is a multiple of `STRIDE` samples,
so every third sample forms a sequence of its own, and training needs to compute only one of the three.
"""

from collections.abc import Mapping
from types import ModuleType
from typing import Any

STRIDE = 3
WIDTH = 256
DILATIONS = (1, 2, 1, 4, 2, 1)
"""In strides."""

Tensor = Any
"""An array of the library that is passed as `arrays`."""


def layer_shapes(inputs: int, heads: Mapping[str, int]) -> dict[str, tuple[int, int]]:
    """The (inputs, outputs) of each layer. Layer NAME has the weights NAME and NAME.bias."""
    shapes = {"entry": (inputs, WIDTH)}
    for block in range(len(DILATIONS)):
        shapes |= {f"gather{block}": (3 * WIDTH, WIDTH), f"update{block}": (WIDTH, WIDTH)}
    return shapes | {head: (WIDTH, outputs) for head, outputs in heads.items()}


def layer(weights: Mapping[str, Tensor], name: str, values: Tensor) -> Tensor:
    rows = values.reshape(-1, values.shape[-1]) @ weights[name] + weights[f"{name}.bias"]
    return rows.reshape(*values.shape[:-1], -1)


def trunk(weights: Mapping[str, Tensor], inputs: Tensor, arrays: ModuleType) -> Tensor:
    """(steps, ..., WIDTH) for (steps, ..., inputs) that lie `STRIDE` samples apart. A head is one layer."""
    state = layer(weights, "entry", inputs)
    for block, dilation in enumerate(DILATIONS):
        nothing = arrays.zeros_like(state[:dilation])
        before, after = (
            arrays.concat([nothing, state[:-dilation]]),
            arrays.concat([state[dilation:], nothing]),
        )
        gathered = layer(weights, f"gather{block}", arrays.concat([before, state, after], axis=-1))
        state = state + layer(weights, f"update{block}", gathered.clip(min=0))
    return state
