"""Reads one skeleton and one animation from a glTF 2 file, as text or binary."""

from __future__ import annotations

import math
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ...arrays import Floats, unit
from ...errors import FileError, MotrellisError
from ...geometry import quaternions
from ..conventions import Recording
from ..skeleton import Skeleton
from ..take import MAX_FPS, MAX_JOINTS, Take, check_length
from .parts import choose_part

if TYPE_CHECKING:
    from .gltf_document import Animation, Document, Sampler, Tree

_WIDTHS = {"translation": 3, "rotation": 4, "scale": 3}
_USUAL_FPS, _SLOWEST_SAMPLING = 30.0, 10
_FEWEST_JOINTS = 13
# A few keys can claim any duration. Past this many positions, there must be a key for every tenth frame.
_MOST_FROM_FEW_KEYS = 2_000_000

_Tracks = dict[tuple[int, str], "Sampler"]


def read_gltf(path: Path, part: str = "") -> Recording:
    """`part` names a skin or an animation. The usual ones are the largest and the longest."""
    try:
        return _read(_open(path), part)
    except IndexError:
        raise FileError(path, "it refers to a node or data that it lacks; export it again") from None


def buffer_files(path: Path) -> list[Path]:
    return _open(path).buffer_files()


def holds_motion(path: Path) -> bool:
    """Folders of models hold props too. A damaged file counts, so that it is reported."""
    try:
        tree = _open(path).tree
    except (MotrellisError, OSError):
        return True
    return bool(tree.animations) and len(tree.nodes) >= _FEWEST_JOINTS


def _open(path: Path) -> Document:
    from .gltf_document import Document  # pydantic is slow to import, and the other formats do without it.

    return Document(path)


def _read(document: Document, part: str) -> Recording:
    tree = document.tree
    titles = [each.name or f"animation {number + 1}" for number, each in enumerate(tree.animations)]
    joints, notes = _skin(tree, "" if part in titles else part, titles)
    nodes, parents = _with_ancestors(tree, joints)
    tracks: _Tracks = {}
    if tree.animations:
        every = [_tracks(animation, set(nodes)) for animation in tree.animations]
        keys = [
            max((tree.accessors[track.input].count for track in each.values()), default=0) for each in every
        ]
        index, note = choose_part("animation", titles, part if part in titles else "", keys.index(max(keys)))
        tracks, notes = every[index], notes + note
    times, fps = _clock(document, tracks, len(nodes))

    # Nodes above the skeleton, which turn and scale it, are folded into its root.
    root = next(n for n, node in enumerate(nodes) if node in joints or parents.count(n) != 1)
    rest, rest_turns = _world(document, nodes, parents, {}, times[:1])
    places, turns = _world(document, nodes, parents, tracks, times)
    # glTF's joints rest turned, and a take's do not.
    turns = (turns @ rest_turns.mT)[root:]
    places, rest, above = places[root:], rest[root:, 0], [parent - root for parent in parents[root + 1 :]]
    places[1:] = np.einsum("jtki,jtk->jti", turns[above], places[1:] - places[above])
    turns[1:] = turns[above].mT @ turns[1:]
    rest[1:] -= rest[above]
    if not (np.abs(places) < 1e9).all() or not np.isfinite(turns).all():
        raise MotrellisError(
            "its joints are scaled to nothing or past all bounds; apply their scale and export again"
        )
    from scipy.spatial.transform import Rotation  # Slow to import, and BVH files never need it.

    rotations = np.stack([Rotation.from_matrix(own, assume_valid=True).as_quat() for own in turns], axis=1)
    # One line of text, since the names go into other formats.
    names = tuple(" ".join(tree.nodes[node].name.split()) or f"node{node}" for node in nodes[root:])
    moved = {node for node, what in tracks if what == "rotation"}
    tips = {
        n
        for n, node in enumerate(nodes[root:])
        if n not in above and node not in moved and names[n].endswith("_end")
    }
    skeleton = Skeleton(names, (-1, *above), rest, frozenset(tips))
    take = Take(skeleton, rotations.astype(np.float32), np.ascontiguousarray(places.swapaxes(0, 1)), fps)
    return Recording(take, 1.0, notes)


def _skin(tree: Tree, wanted: str, animations: list[str]) -> tuple[set[int], tuple[str, ...]]:
    """Clothes often have skins of their own on the same skeleton, and a bare animation has none."""
    skins: dict[str, set[int]] = {}
    for number, skin in enumerate(tree.skins[:MAX_JOINTS]):
        title = skin.name if skin.name and skin.name not in skins else f"skin {number + 1}"
        title = next((name for name, joints in skins.items() if not joints.isdisjoint(skin.joints)), title)
        skins.setdefault(title, set()).update(skin.joints)
    skins = skins or {"the only one": {number for number, node in enumerate(tree.nodes) if node.mesh is None}}
    if wanted and wanted not in skins:
        choose_part("skin or animation", [*skins, *animations], wanted)
    sizes = [len(joints) for joints in skins.values()]
    if max(sizes) < _FEWEST_JOINTS:
        raise MotrellisError("it holds no skeleton of a body; export it with its armature and animation")
    index, notes = choose_part("skin", list(skins), wanted, sizes.index(max(sizes)))
    return list(skins.values())[index], notes


def _with_ancestors(tree: Tree, joints: set[int]) -> tuple[list[int], list[int]]:
    """Nodes in depth-first order, and each one's parent among them. Of several trees, the largest."""
    parent_of = {child: number for number, node in enumerate(tree.nodes) for child in node.children}
    wanted: set[int] = set()
    for node in joints:
        while node >= 0 and node not in wanted:
            wanted.add(node)
            node = parent_of.get(node, -1)
    trees: list[tuple[list[int], list[int]]] = []
    for top in sorted(wanted - parent_of.keys()):
        nodes: list[int] = []
        parents, pending = [], [(top, -1)]
        while pending:
            node, parent = pending.pop()
            children = dict.fromkeys(tree.nodes[node].children)
            pending += [
                (each, len(nodes))
                for each in reversed(children)
                if each in wanted and parent_of[each] == node
            ]
            nodes.append(node)
            parents.append(parent)
        trees.append((nodes, parents))
    if not trees:
        raise MotrellisError("its nodes form a loop; the file is damaged, so export it again")
    nodes, parents = max(trees, key=lambda each: len(each[0]))
    check_length(0, len(nodes))
    return nodes, parents


def _tracks(animation: Animation, nodes: set[int]) -> _Tracks:
    return {
        (channel.target.node, channel.target.path): animation.samplers[channel.sampler]
        for channel in animation.channels
        if channel.target.node is not None and channel.target.node in nodes and channel.target.path in _WIDTHS
    }


def _clock(document: Document, tracks: _Tracks, joints: int) -> tuple[Floats, float]:
    """glTF has keys and no frames. The frames are those that the keys were sampled on, if they were."""
    keys = [
        document.array(index, 1)[:, 0].astype(float) for index in {track.input for track in tracks.values()}
    ]
    if any((np.diff(each) < 0).any() for each in keys):
        raise MotrellisError("an animation's times go backwards; the file is damaged, so export it again")
    start, stop = min((each[0] for each in keys), default=0), max((each[-1] for each in keys), default=0)
    densest = np.unique(max(keys, key=len, default=np.zeros(1)))
    fps = _USUAL_FPS
    if len(densest) > 1:
        steps = np.diff(densest)
        # Exporters drop the keys that interpolation gives back, so the short steps are the frames.
        step = steps[steps < 1.5 * np.quantile(steps, 0.1)].mean()
        rate = np.round(steps / step).sum() / (densest[-1] - densest[0])
        even = np.abs(steps * rate - np.round(steps * rate)).max() < 0.1
        every_frame = len(densest) > 10 and steps.max() < 1.1 * step
        if even and (1 if every_frame else _SLOWEST_SAMPLING) - 0.01 <= rate <= MAX_FPS + 1:
            fps = (
                float(round(rate)) if math.isclose(rate, round(rate), rel_tol=2e-4) else float(f"{rate:.6g}")
            )
    frames = round((stop - start) * fps) + 1
    if frames * joints > _MOST_FROM_FEW_KEYS and frames > 10 * len(densest):
        raise MotrellisError(
            f"{len(densest):,} keys span {stop - start:,.0f} s; export it with sampled animation"
        )
    check_length(frames, joints)
    return start + np.arange(frames) / fps, fps


def _world(
    document: Document, nodes: list[int], parents: list[int], tracks: _Tracks, times: Floats
) -> tuple[Floats, Floats]:
    """Each node's (J, T, 3) place and (J, T, 3, 3) turn, with all scales applied."""
    places = np.empty((len(nodes), len(times), 3), np.float32)
    axes = np.empty((len(nodes), len(times), 3, 3), np.float32)
    for row, (number, parent) in enumerate(zip(nodes, parents, strict=True)):
        node = document.tree.nodes[number]
        shift, turn, scale = (
            _sampled(document, tracks[number, what], width, times)
            if (number, what) in tracks
            else np.array([getattr(node, what)], np.float32)
            for what, width in _WIDTHS.items()
        )
        # A scale of nothing hides a figure, which still has a pose.
        own = quaternions.to_matrices(unit(turn)) * np.where(np.abs(scale) < 1e-9, node.scale, scale)[:, None]
        if node.matrix:
            matrix = np.array(node.matrix).reshape(1, 4, 4).mT
            own, shift = matrix[:, :3, :3], matrix[:, :3, 3]
        places[row] = shift if parent < 0 else places[parent] + (axes[parent] @ shift[..., None])[..., 0]
        axes[row] = own if parent < 0 else axes[parent] @ own
    for own in axes:
        own[..., 0] = unit(own[..., 0])
        own[..., 2] = unit(np.cross(own[..., 0], own[..., 1]))
        own[..., 1] = np.cross(own[..., 2], own[..., 0])
        own[~own[..., 2].any(axis=-1)] = np.eye(3)
    return places, axes


def _sampled(document: Document, track: Sampler, width: int, times: Floats) -> Floats:
    keys, values = document.array(track.input, 1)[:, 0], document.array(track.output, width)
    cubic = track.interpolation == "CUBICSPLINE"
    if len(values) != len(keys) * (3 if cubic else 1):
        raise MotrellisError("an animation has more times than values, or fewer; export it again")
    # The nudge lands a frame on its own key, whose time was rounded to 32 bits.
    before = (np.searchsorted(keys, times + 1e-6 * (1 + np.abs(times)), "right") - 1).clip(0)
    after = np.minimum(before + 1, len(keys) - 1)
    span = (keys[after] - keys[before])[:, None]
    share = ((times - keys[before])[:, None] / np.maximum(span, 1e-9)).clip(0, 1).astype(np.float32)
    if cubic:
        arriving, at, leaving = values.reshape(-1, 3, width).swapaxes(0, 1)
        ease = share**2 * (3 - 2 * share)
        bow = span * share * (1 - share) * ((1 - share) * leaving[before] - share * arriving[after])
        return np.asarray(at[before] + ease * (at[after] - at[before]) + bow)
    if track.interpolation == "STEP":
        return np.asarray(values[before])
    if width == 4:
        return quaternions.slerp(values[before], values[after], share)
    return np.asarray(values[before] + share * (values[after] - values[before]))
