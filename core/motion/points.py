"""From loose points, which are markers or joints, to the canonical body."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, unit
from ..errors import FileError
from ..geometry import body as joint
from ..geometry.body import JOINTS, chain_length
from .identifying import CHOSEN_TITLE, examined_frames
from .mappings import ROLES, Chosen, Question, recall, rig_key, unknown_rig
from .markers import Landmarks, MissingLandmarkError, head_from_markers, limbs_from_markers
from .proportions import HUMAN, misfit
from .rigs import joint_table, named_rigs

OWN_TITLE = "Motrellis"
# In leg lengths: from between the shoulders up to the ears, and from the ears forward to the nose.
_NECK, _LONGEST_NECK, _FACE = 0.23, 0.27, 0.11
_LARGEST = 1e9


@dataclass(frozen=True, eq=False)
class Points:
    """What a file of markers or joint positions holds, in its own unit and axes."""

    names: tuple[str, ...]
    """Empty for a bare array."""
    positions: Floats = field(repr=False)
    """(T, N, 3). A point that is NaN, or 0 on all three axes, was not seen."""
    fps: float | None
    up_axis: str
    """The one that the file states, or that is usual for its format."""
    unit_m: float | None = None
    leading_t_pose: bool | None = None
    notes: tuple[str, ...] = ()

    @property
    def titles(self) -> tuple[str, ...]:
        return self.names or tuple(str(number) for number in range(self.positions.shape[1]))

    def chosen(self) -> tuple[str, Chosen | None]:
        """The points' key, and the joints that are remembered under it."""
        key = rig_key(self.titles)
        return key, recall(key, len(self.titles))


@dataclass(frozen=True, eq=False)
class Found:
    title: str
    body: Floats
    """(T, 15, 3) with no gaps."""
    usual_fps: float
    notes: tuple[str, ...]
    bridged: Bools
    assumes_facing: bool
    """Whether it comes from a tracker that swaps the sides of someone whose back is turned."""


@dataclass(frozen=True)
class _Layout:
    title: str
    limbs: tuple[int, ...]
    head: tuple[int, ...] = ()
    """Empty to look for it by name."""
    head_is: str = "ears"
    fps: float = 30.0
    assumes_facing: bool = False


def find_body(points: Points, path: Path) -> Found:
    positions = _with_gaps_as_nan(points.positions)
    if np.isnan(positions).all():
        raise FileError(path, "no point is seen on any frame; export it again with its trajectories")
    marks = Landmarks(points.titles, positions)
    layout = _likeliest_layout(points, positions, marks)
    if layout:
        limbs = marks.at(layout.limbs)
    elif not points.names:
        raise unknown_rig(path, f"no known order of {positions.shape[1]} joints makes a person of this array")
    else:
        try:
            limbs = limbs_from_markers(marks)
        except MissingLandmarkError as error:
            why = f"a take needs both arms and both legs, and no known marker of the {error} is seen"
            raise unknown_rig(path, why) from error
        if misfit(limbs[examined_frames(len(limbs))]) > 2 * HUMAN:
            raise unknown_rig(path, "taken at their names, its markers do not have a person's proportions")
    hidden = np.isnan(positions[:, sorted(marks.used), 0])
    head, head_is = head_from_markers(marks)
    if layout and layout.head and np.isfinite(positions[:, layout.head, 0]).any(axis=0).all():
        head, head_is = marks.at(layout.head).mean(axis=1), layout.head_is

    notes = [] if head is not None else ["it has no head, so one is placed above the shoulders"]
    if hidden.any():
        notes.append(f"gaps in {max(hidden.mean(), 0.001):.1%} of the points were filled")
    layout = layout or _Layout("Marker", ())
    body, bridged = _whole_body(limbs, head, head_is), hidden.sum(axis=1) > 0
    return Found(layout.title, body, layout.fps, tuple(notes), bridged, layout.assumes_facing)


def points_question(points: Points) -> Question:
    positions = _with_gaps_as_nan(points.positions)
    marks = Landmarks(points.titles, positions)
    if layout := _likeliest_layout(points, positions, marks):
        guess = [layout.head[0] if layout.head else marks.column("head"), *layout.limbs]
    else:
        roles = (role.replace("hip", "trochanter").split("_") for role in ROLES[1:])
        guess = [marks.column("head"), *(marks.column(landmark, side) for side, landmark in roles)]
    pose = positions[np.isfinite(positions[..., 0]).sum(axis=1).argmax()]
    return Question(points.titles, (), pose, tuple(-1 if each is None else each for each in guess))


def _with_gaps_as_nan(positions: Floats) -> Floats:
    seen = (np.abs(positions) < _LARGEST).all(axis=-1, keepdims=True) & positions.any(axis=-1, keepdims=True)
    return np.where(seen, positions, np.nan).astype(np.float32, copy=False)


def _likeliest_layout(points: Points, positions: Floats, marks: Landmarks) -> _Layout | None:
    """How to read the points as joint centres, if they are."""
    chosen = points.chosen()[1]
    mapped = (
        [_Layout(CHOSEN_TITLE, chosen[1:], chosen[:1] if chosen[0] >= 0 else (), "crown")] if chosen else []
    )
    if points.names == JOINTS and not mapped:
        layouts = [_Layout(OWN_TITLE, tuple(range(joint.LEFT_SHOULDER, len(JOINTS))), (joint.HEAD,))]
    elif points.names:
        on_skin = marks.column("front_pelvis", "left") is not None and marks.column("centres") is None
        rigs = () if on_skin or mapped else named_rigs(points.names)
        layouts = [_Layout(rig.name, rig.limbs) for rig in rigs]
    else:
        layouts = [
            _Layout(title, (*table["arms"], *table["legs"]), tuple(table["head"]), **_options(table))
            for title, table in joint_table("layouts").items()
            if positions.shape[1] in table["joints"]
        ]
    misfits = {layout: _misfit(layout, positions, bool(points.names)) for layout in mapped + layouts}
    if mapped and misfits[mapped[0]] <= HUMAN:
        return mapped[0]
    best = min(misfits, key=misfits.__getitem__, default=None)
    # Bare arrays of one size share a key, so there a remembered order yields to a known one that fits.
    if best and misfits[best] <= (4 * HUMAN if points.names else HUMAN):
        return best
    trusted = mapped or (layouts if points.names == JOINTS else [])
    return next((layout for layout in trusted if np.isfinite(misfits[layout])), None)


def _options(table: dict[str, object]) -> dict[str, Any]:
    return {option: table[option] for option in ("head_is", "fps", "assumes_facing") if option in table}


def _misfit(layout: _Layout, positions: Floats, named: bool) -> float:
    seen = np.isfinite(positions[:, layout.limbs, 0])
    if not seen.any(axis=0).all():
        return np.inf
    whole = np.flatnonzero(seen.all(axis=1))
    if not len(whole):
        return 0.0 if named else np.inf
    poses = positions[whole[examined_frames(len(whole))]]
    limbs = poses[:, layout.limbs]
    # Some orders differ only in where they keep the head.
    body = _whole_body(limbs, None, "")
    astray = np.linalg.norm(poses[:, layout.head] - body[:, [joint.HEAD]], axis=-1)
    astray = astray[np.isfinite(astray)] / max(chain_length(body, joint.PELVIS, joint.NECK), 1e-12)
    return misfit(limbs) + (float(astray.mean() / 0.3) ** 2 if astray.size else 0)


def _whole_body(limbs: Floats, head: Floats | None, head_is: str) -> Floats:
    body = np.empty((len(limbs), len(JOINTS), 3), np.float32)
    body[:, joint.LEFT_SHOULDER :] = limbs
    body[:, joint.NECK] = neck = (body[:, joint.LEFT_SHOULDER] + body[:, joint.RIGHT_SHOULDER]) / 2
    body[:, joint.PELVIS] = (body[:, joint.LEFT_HIP] + body[:, joint.RIGHT_HIP]) / 2
    leg = chain_length(body, joint.LEFT_HIP, joint.LEFT_KNEE, joint.LEFT_ANKLE)
    up = unit(neck - body[:, joint.PELVIS])
    rise = up * _NECK * leg if head is None else head - neck
    if head_is == "nose":
        rise = rise - unit(rise - up * (rise * up).sum(axis=-1, keepdims=True)) * _FACE * leg
    if head_is == "crown":
        rise = rise * min(_LONGEST_NECK * leg / max(np.median(np.linalg.norm(rise, axis=-1)), 1e-12), 1)
    body[:, joint.HEAD] = neck + rise
    return body
