"""A generated arena, filmed by any camera: a wooden court, crowded stands, runners and a score graphic."""

from collections.abc import Sequence

import cv2
import numpy as np

from ..arrays import Floats, Ints, Picture
from ..court.camera import Camera, picture_centre
from ..court.template import Court
from ..geometry.body import JOINTS
from ..geometry.figure import PART_COLOURS
from ..motion.drawing import draw_figure

_APRON_M = 4.0
_STAND_HEIGHT_M = 12.0
_BOARD_HEIGHT_M = 0.9
_WOOD, _APRON, _PAINT = (206, 160, 108), (38, 74, 112), (250, 248, 240)
_FRACTION = 16

People = Sequence[tuple[Floats, Ints]]
"""A (15, 3) pose for each, and the colours of their figure's parts."""


class Arena:
    """`detail` is the floor texture's pixels a metre: about what the nearest floor gets in a picture."""

    def __init__(self, court: Court, size: tuple[int, int], detail: int, players: int, seed: int = 0) -> None:
        random = np.random.default_rng(seed)
        self._size = size
        x, y = np.array(court.size) / 2 + _APRON_M
        # Each surface is a texture, and the 3 × 3 matrix from its pixels (u, v, 1) to the world.
        self._floor = (
            _floor_texture(court, detail, random),
            _placed((-x, y, 0), (1, 0, 0), (0, -1, 0), detail),
        )
        self._stands = []
        for corner, along, length in (((-x, y), (1, 0), x), ((-x, -y), (0, 1), y), ((x, y), (0, -1), y)):
            place = _placed((*corner, _STAND_HEIGHT_M), (*along, 0), (0, 0, -1), detail // 2)
            self._stands.append((_stand_texture(2 * length, detail // 2, random), place))
        self._reach = 0.45 * np.array(court.size)
        self._rhythms = random.uniform((0.12, 0.2, 0, 0), (0.3, 0.5, 7, 7), (players, 4))

    def picture(self, camera: Camera, seconds: float, people: People = ()) -> Picture:
        """What `camera` sees, lens included, with `people` beside the runners."""
        if camera.distortion is None:
            picture = self._scene(camera, self._size, seconds, people)
        else:
            pixels = np.indices(self._size, dtype=float).T
            ideal = np.nan_to_num(camera.distortion.remove(pixels))
            margin = np.ceil(np.maximum(-ideal.min(axis=(0, 1)), 0)).astype(int) + 1
            shifted = camera.K + np.pad(margin[:, None], ((0, 1), (2, 0)))
            width, height = (self._size + 2 * margin).tolist()
            wide = self._scene(Camera(shifted, camera.R, camera.t), (width, height), seconds, people)
            picture = np.asarray(cv2.remap(wide, (ideal + margin).astype(np.float32), None, cv2.INTER_LINEAR))
        _draw_score(picture, seconds)
        return picture

    def _scene(self, camera: Camera, size: tuple[int, int], seconds: float, people: People) -> Picture:
        def projected(place: Floats) -> Floats:
            return camera.K @ (camera.R @ place + np.outer(camera.t, (0, 0, 1)))

        # The floor is drawn at twice the size and reduced, so that distant lines do not break up.
        doubled = np.array([[2, 0, 0.5], [0, 2, 0.5], [0, 0, 1]]) @ projected(self._floor[1])
        large = cv2.warpPerspective(self._floor[0], doubled, (2 * size[0], 2 * size[1]), borderValue=_APRON)
        picture = np.asarray(cv2.resize(large, size, interpolation=cv2.INTER_AREA), np.uint8)
        for texture, place in self._stands:
            _draw_surface(picture, texture, projected(place))

        def project(points: Floats) -> Floats:
            return np.column_stack([camera.project(points), points @ camera.R[2] + camera.t[2]])

        runners = [(_runner(rhythm, self._reach, seconds), PART_COLOURS) for rhythm in self._rhythms]
        for pose, colours in sorted([*runners, *people], key=lambda each: -float(each[0][0] @ camera.R[2])):
            if (np.abs(camera.project(pose[2]) - picture_centre(size)) < 0.7 * np.array(size)).all():
                draw_figure(picture, pose, project, colours=colours)
        return picture


def _placed(corner: tuple[float, ...], right: tuple[int, ...], down: tuple[int, ...], detail: int) -> Floats:
    return np.column_stack([np.divide(right, detail), np.divide(down, detail), corner])


def _draw_surface(picture: Picture, texture: Picture, homography: Floats) -> None:
    """Only the columns in front of the camera are drawn: the rest would appear mirrored in the picture."""
    height, width = texture.shape[:2]
    depths = np.arange(width)[:, None] * homography[2, 0] + np.array([0, height]) * homography[2, 1]
    columns = np.flatnonzero((depths + homography[2, 2] > 0.5).all(axis=1))
    if len(columns) > 1:
        shifted = homography @ [[1, 0, columns[0]], [0, 1, 0], [0, 0, 1]]
        part = texture[:, columns[0] : columns[-1] + 1]
        cv2.warpPerspective(part, shifted, picture.shape[1::-1], picture, borderMode=cv2.BORDER_TRANSPARENT)


def _floor_texture(court: Court, detail: int, random: np.random.Generator) -> Picture:
    half = np.array(court.size) / 2 + _APRON_M
    width, height = np.rint(2 * half * detail).astype(int).tolist()

    def fixed_point(positions: Floats) -> list[Ints]:
        return [np.rint((positions * (1, -1) + half) * detail * _FRACTION).astype(np.int32)]

    texture = np.full((height, width, 3), _APRON, np.uint8)
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (half - _APRON_M + 0.6)
    cv2.fillPoly(texture, fixed_point(corners), _WOOD, shift=4)
    planks = random.integers(0, 22, (int(half[1] * 9), int(half[0] * 1.5), 1), np.uint8).repeat(3, axis=2)
    cv2.subtract(texture, cv2.resize(planks, (width, height), interpolation=cv2.INTER_NEAREST), texture)
    for line in court.lines.values():
        sides = line.offsets(line.points)[1] * max(line.width - 1 / detail, 0) / 2
        outline = np.vstack([line.points + sides, (line.points - sides)[::-1]])
        cv2.fillPoly(texture, fixed_point(outline), _PAINT, cv2.LINE_AA, 4)
    return texture


def _stand_texture(length: float, detail: int, random: np.random.Generator) -> Picture:
    width, height = round(length * detail), round(_STAND_HEIGHT_M * detail)
    texture = np.full((height, width, 3), (26, 28, 36), np.uint8)
    seats = np.mgrid[0:_STAND_HEIGHT_M:0.6, 0:length:0.55].reshape(2, -1).T[:, ::-1]
    seats = (seats + random.uniform(-0.15, 0.15, seats.shape))[random.random(len(seats)) < 0.8]
    shirts = random.integers(25, 130, (len(seats), 1)) + random.integers(0, 60, (len(seats), 3))
    skins = random.uniform(0.35, 1, (len(seats), 1)) * (205, 160, 130)
    body, head = round(0.22 * detail), round(0.11 * detail)
    for (x, y), shirt, skin in zip(
        (seats * detail).astype(int).tolist(), shirts.tolist(), skins.tolist(), strict=True
    ):
        cv2.circle(texture, (x, y), body, shirt, -1)
        cv2.circle(texture, (x, y - body - head // 2), head, skin, -1)
    board = round(_BOARD_HEIGHT_M * detail)
    texture[-board:] = (20, 44, 80)
    for x in range(detail, width, 6 * detail):
        where = (x, height - board // 4)
        cv2.putText(
            texture, "MOTRELLIS", where, cv2.FONT_HERSHEY_SIMPLEX, board / 45, (225, 230, 240), 1, cv2.LINE_AA
        )
    return np.asarray(cv2.GaussianBlur(texture, (0, 0), 0.7))


def _runner(rhythm: Floats, reach: Floats, seconds: float) -> Floats:
    """A (15, 3) pose of someone who jogs in loops about the court."""
    angles = rhythm[:2] * seconds + rhythm[2:]
    velocity = reach * rhythm[:2] * np.cos(angles)
    ahead = np.append(velocity / np.linalg.norm(velocity), 0)
    left, up = np.array([-ahead[1], ahead[0], 0]), np.array([0, 0, 1])
    pelvis = np.append(reach * np.sin(angles), 0.95)
    neck = pelvis + 0.52 * up + 0.07 * ahead
    joints = {"pelvis": pelvis, "neck": neck, "head": neck + 0.2 * up + 0.04 * ahead}

    def limb(length: float, swing: float) -> Floats:
        return np.asarray(length * (np.sin(swing) * ahead - np.cos(swing) * up))

    for side, sign in (("left", 1), ("right", -1)):
        stride = 8 * seconds + rhythm[2] + sign * np.pi / 2
        swing = 0.55 * np.sin(stride)
        hip, shoulder = pelvis + sign * 0.1 * left, neck + sign * 0.19 * left
        knee, elbow = hip + limb(0.44, swing + 0.15), shoulder + limb(0.29, -swing - 0.1)
        ankle, wrist = knee + limb(0.44, swing - 0.5 - 0.5 * np.cos(stride)), elbow + limb(0.26, 1.3 - swing)
        parts = {
            "hip": hip,
            "knee": knee,
            "ankle": ankle,
            "shoulder": shoulder,
            "elbow": elbow,
            "wrist": wrist,
        }
        joints |= {f"{side}_{name}": position for name, position in parts.items()}
    return np.array([joints[name] for name in JOINTS])


def _draw_score(picture: Picture, seconds: float) -> None:
    height, width = picture.shape[:2]
    left, top = round(0.62 * width), round(0.88 * height)
    picture[top : round(0.96 * height), left : round(0.97 * width)] = (16, 18, 26)
    text = "HOME 72  AWAY 68  {}:{:02d}".format(*divmod(720 - int(seconds) % 720, 60))
    where = (left + width // 100, round(0.935 * height))
    cv2.putText(picture, text, where, cv2.FONT_HERSHEY_SIMPLEX, width / 1500, (240, 240, 240), 1, cv2.LINE_AA)
