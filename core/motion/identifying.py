"""Decides which joints of a skeleton are the body: a person's choice, else their names, else their shape."""

from pathlib import Path

import numpy as np

from ..arrays import Ints
from .mappings import ROLES, Chosen, Question, recall, rig_key, unknown_rig
from .proportions import HUMAN, misfit
from .rigs import Rig, named_rigs
from .shape import Match, match_shape
from .take import Take

CHOSEN_TITLE = "Mapped"
_FRAMES_EXAMINED = 48


def examined_frames(frame_count: int) -> Ints:
    """Rows 0 to 3, and some spread over the rest."""
    spread = np.linspace(0, frame_count - 1, _FRAMES_EXAMINED).astype(int)
    return np.asarray(np.union1d(np.arange(min(frame_count, 4)), spread))


def identify(raw: Take, path: Path) -> Rig:
    match = _best_match(raw)
    if match is None or match.doubt:
        why = match.doubt if match else "it does not branch into two arms and two legs"
        raise unknown_rig(path, f"no joint-name table fits this skeleton, and {why}")
    return match.rig


def chosen_for(raw: Take) -> tuple[str, Chosen | None]:
    """The skeleton's key, and the joints that are remembered under it."""
    key = rig_key(raw.skeleton.names, raw.skeleton.parents)
    return key, recall(key, len(raw.skeleton.names))


def skeleton_question(raw: Take) -> Question:
    match, middle = _best_match(raw), [raw.frame_count // 2]
    pose = raw.skeleton.positions(raw.rotations[middle], raw.translations[middle])[0]
    guess = (match.rig.head, *match.rig.limbs) if match else (-1,) * len(ROLES)
    return Question(raw.skeleton.names, raw.skeleton.parents, pose, guess)


def _best_match(raw: Take) -> Match | None:
    skeleton = raw.skeleton
    if chosen := chosen_for(raw)[1]:
        return Match(Rig(CHOSEN_TITLE, max(chosen[0], 0), chosen[1:]), 0, "")
    frames = examined_frames(raw.frame_count)
    poses = skeleton.positions(raw.rotations[frames], raw.translations[frames])
    named = [
        Match(rig, misfit(poses[:, rig.limbs]), "") for rig in named_rigs(skeleton.names, skeleton.parents)
    ]
    if human := [match for match in named if match.misfit <= HUMAN]:
        return human[0]
    # Some exporters name a joint after the bone that ends at it, which puts every name one joint out.
    shaped = match_shape(skeleton.names, skeleton.parents, poses)
    return named[0] if named and (shaped is None or shaped.doubt) else shaped
