"""Find one recording that was put on two skeletons. Identical bodies need no finding: they share a digest.

The pelvis's velocity and the bending of elbows and knees survive a change of skeleton, while even one
person repeating a walk does not repeat their jitter.
"""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from ..arrays import Floats
from ..geometry.body import LEFT_ELBOW, LEFT_KNEE, PELVIS, RIGHT_ELBOW, RIGHT_KNEE

_FEWEST_SAMPLES = 12
_PELVIS_CORRELATION, _BENDING_CORRELATION, _JOINT_CORRELATION = 0.99, 0.98, 0.5
_FURTHEST_JOINT_M = 0.3
_HINGES = np.array([LEFT_ELBOW, RIGHT_ELBOW, LEFT_KNEE, RIGHT_KNEE])


def find_retargeted(bodies: Mapping[str, Floats]) -> dict[str, str]:
    """For each body that repeats an earlier one, the key of the first."""
    by_length = defaultdict(list)
    for key, body in bodies.items():
        by_length[len(body)].append(key)
    originals: dict[str, str] = {}
    for length, keys in by_length.items():
        if length < _FEWEST_SAMPLES or len(keys) < 2:
            continue
        pelvis = np.stack([_changes(bodies[key][:, PELVIS]) for key in keys])
        for place, key in enumerate(keys):
            for earlier in np.flatnonzero(pelvis[:place] @ pelvis[place] > _PELVIS_CORRELATION):
                if keys[earlier] not in originals and _limbs_agree(bodies[keys[earlier]], bodies[key]):
                    originals[key] = keys[earlier]
                    break
    return originals


def _limbs_agree(first: Floats, second: Floats) -> bool:
    return bool(
        np.linalg.norm(first - second, axis=-1).mean(axis=0).max() < _FURTHEST_JOINT_M
        and _changes(_bending(first)) @ _changes(_bending(second)) > _BENDING_CORRELATION
        and all(
            _changes(first[:, joint]) @ _changes(second[:, joint]) > _JOINT_CORRELATION
            for joint in range(first.shape[1])
        )
    )


def _bending(body: Floats) -> Floats:
    upper, lower = body[:, _HINGES] - body[:, _HINGES - 1], body[:, _HINGES + 1] - body[:, _HINGES]
    return np.asarray(
        np.arctan2(np.linalg.norm(np.cross(upper, lower), axis=-1), (upper * lower).sum(axis=-1))
    )


def _changes(values: Floats) -> Floats:
    """Sample-to-sample changes as one centred unit vector, so that a dot product is a correlation."""
    changes = np.diff(values, axis=0)
    centred = (changes - changes.mean(axis=0)).ravel()
    return np.asarray(centred / max(float(np.linalg.norm(centred)), 1e-12))
