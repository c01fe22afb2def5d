"""Writes joint positions as NumPy arrays."""

from pathlib import Path

import numpy as np

from ...geometry.body import JOINTS
from ..take import Take


def write_npz(take: Take, path: Path) -> None:
    # Given a name, NumPy would add ".npz" to one that ends in ".NPZ".
    with path.open("wb") as file:
        np.savez(
            file,
            positions=take.body(),
            names=np.array(JOINTS),
            fps=take.fps,
            first_frame=take.first_frame,
            rig_positions=take.positions(),
            rig_names=np.array(take.skeleton.names),
            rig_parents=np.array(take.skeleton.parents),
        )
