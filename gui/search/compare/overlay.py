"""The attempt in 3D, coloured by error, inside a ghost of the reference; and the videos of either."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QSizePolicy, QSplitter

from ....core.geometry.body import JOINTS, SIDE_COLOURS
from ...panels.skeleton.panel import SkeletonPanel
from ...panels.video.panel import VideoPanel
from ...theme import Theme
from ...widgets import column, describe_control, plain_label, row
from .desk import ROLES, Opened
from .shades import SCALES, SHADES, shade

if TYPE_CHECKING:
    from ....core.comparison.comparison import Comparison

_GHOST = (150, 156, 168)
_LIMB_ENDS = [index for index, name in enumerate(JOINTS) if name.endswith(("wrist", "ankle"))]


class Overlay(QSplitter):
    def __init__(self, theme: Theme) -> None:
        super().__init__(childrenCollapsible=False)
        self._comparison: Comparison | None = None
        self._measure = ""
        self._joint_names: list[str] = []
        self.videos = [VideoPanel(theme) for _ in ROLES]
        self._framed = []
        for role, video in zip(ROLES, self.videos, strict=True):
            video.setAccessibleName(f"{role}'s video")
            video.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
            self._framed.append(column(video, row(plain_label(role, "muted"), margin=4), spacing=0))
        self.figure = SkeletonPanel(theme)
        self.figure.set_mode("follow")
        self.figure.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.caption, self._highest, ramp = (
            plain_label(role="muted"),
            plain_label(role="muted"),
            plain_label(),
        )
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        colours = np.ascontiguousarray(SHADES, np.uint8)
        ramp.setPixmap(
            QPixmap(QImage(colours.data, len(colours), 1, QImage.Format.Format_RGB888).scaled(80, 10))
        )
        legend = row(plain_label("0", "muted"), ramp, self._highest)
        legend.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        describe_control(
            legend, "Colours", "The attempt is coloured by error. The reference is the grey ghost."
        )
        self._films = column(*self._framed, spacing=0)
        self.addWidget(self._films)
        self.addWidget(column(self.figure, row(self.caption, legend, margin=6), spacing=0))
        self.setSizes([350, 650])

    def set_comparison(self, comparison: "Comparison | None", opened: list[Opened], measure: str) -> None:
        self._comparison, self._measure = comparison, measure
        videos = [each.video for each in opened] if comparison else [None, None]
        for panel, framed, video in zip(self.videos, self._framed, videos, strict=True):
            panel.set_video(video)
            framed.setVisible(video is not None)
        self._films.setVisible(any(videos))
        if comparison is None:
            return
        colours = np.full((len(comparison.frames), len(JOINTS), 3), SIDE_COLOURS["centre"], np.uint8)
        self._joint_names = list(comparison.by_joint(measure))
        joints = [JOINTS.index(joint) for joint in self._joint_names]
        colours[:, joints] = shade(comparison.errors[measure], measure)
        # A wrist or an ankle has no angle, and shows that of the joint that swings it.
        ends = [index for index in _LIMB_ENDS if index not in joints]
        colours[:, ends] = colours[:, [index - 1 for index in ends]]
        self.figure.set_joint_colours(colours)
        self.figure.set_ghosts([(comparison.reference_poses, _GHOST)])
        self.figure.set_motion(comparison.attempt_poses, comparison.reference.fps)
        self._highest.setText("{1} {2}".format(*SCALES[measure]).replace(" °", "°"))

    def show_frame(self, frame: int) -> None:
        if (comparison := self._comparison) is None:
            return
        row = int(np.clip(frame - comparison.frames[0], 0, len(comparison.frames) - 1))
        attempt_frame = round(comparison.attempt_frames[row])
        self.figure.set_frame(row)
        self.videos[0].show_frame(frame)
        self.videos[1].show_frame(attempt_frame)
        errors, unit = comparison.errors[self._measure][row], SCALES[self._measure][2]
        if comparison.frames[row] != frame:
            remark = "is outside the matched frames"
        elif np.isnan(errors).any():
            remark = "is not scored: somebody is not seen"
        else:
            joint = self._joint_names[errors.argmax()].replace("_", " ")
            figures = f"mean {errors.mean():.0f} {unit}, {joint} {errors.max():.0f} {unit}"
            remark = f"and attempt {attempt_frame}: {figures}"
        self.caption.setText(f"Reference {frame} {remark}".replace(" °", "°"))

    def release(self) -> None:
        for video in self.videos:
            video.release()
