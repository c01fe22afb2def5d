"""The figure as a lit mesh, drawn by vispy into an offscreen buffer.

No OpenGL widget is used: adding one makes Qt rebuild the window and send every other panel through OpenGL.
"""

import numpy as np
from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QImage, QOffscreenSurface, QOpenGLContext
from PySide6.QtOpenGL import QOpenGLFramebufferObject, QOpenGLFramebufferObjectFormat
from vispy import gloo
from vispy.gloo.context import FakeCanvas, set_current_canvas

from ....core.arrays import Floats, Ints
from ....core.geometry.figure import LIGHT, PART_COLOURS, Figure
from ....core.geometry.lens import NEAR_M, Lens
from ....core.geometry.view import View

_FINE, _COARSE = (6, 18), (4, 10)
"""Rings at each end of a part, and spokes. Software OpenGL spends its time on the number of triangles."""
_FINE_FROM_PIXELS_PER_METRE = 170
_BUFFER_STEP = 60
"""No multiple is a power of two, for each of which software OpenGL would stop to compile more code."""

_VERTEX_SHADER = """
attribute vec4 position;
attribute vec3 normal;
attribute vec3 colour;
varying vec3 v_normal;
varying vec3 v_colour;
void main() {
    gl_Position = position;
    v_normal = normalize(normal);
    v_colour = colour;
}
"""
# Vectors are in the camera's axes: x right, y down, z away.
_FRAGMENT_SHADER = """
uniform vec3 key;
uniform vec3 up;
uniform vec3 halfway;
varying vec3 v_normal;
varying vec3 v_colour;
void main() {
    vec3 n = normalize(v_normal);
    float sky = 0.24 + 0.12 * dot(n, up);
    float direct = 0.88 * max((dot(n, key) + 0.2) / 1.2, 0.0);
    float edge = 1.0 + min(n.z, 0.0);
    float rim = 0.22 * edge * edge * edge * max(0.3 + n.x, 0.0);
    float gloss = 0.10 * pow(max(dot(n, halfway), 0.0), 28.0);
    gl_FragColor = vec4(sqrt(v_colour * v_colour * (sky + direct + rim) + gloss), 1.0);
}
"""


class Shader:
    """Owns one OpenGL context. It can be made on any thread, and is then used on `surface`'s.

    Raises RuntimeError where OpenGL fails.
    """

    def __init__(self, surface: QOffscreenSurface) -> None:
        self._surface, self._context = surface, QOpenGLContext()
        if not (self._context.create() and self._context.makeCurrent(surface)):
            raise RuntimeError("no OpenGL context")
        self._buffer: QOpenGLFramebufferObject | None = None
        self._resolved: QOpenGLFramebufferObject | None = None
        self._canvas = FakeCanvas()
        self._triangles = {mesh: gloo.IndexBuffer(_triangles(*mesh)) for mesh in (_FINE, _COARSE)}
        self._coloured: tuple[tuple[int, int], bytes] | None = None
        self._program = gloo.Program(_VERTEX_SHADER, _FRAGMENT_SHADER)
        try:
            self._draw_test_figure()
        finally:
            self._context.doneCurrent()
            self._context.moveToThread(surface.thread())

    def render(
        self, figure: Figure, lens: Lens, area: QRect, pixel_ratio: float, colours: Ints = PART_COLOURS
    ) -> QImage:
        """The figure on a clear ground. The image starts at `area`'s top left and covers it."""
        if not self._context.makeCurrent(self._surface):
            raise RuntimeError("the OpenGL context was lost")
        set_current_canvas(self._canvas)
        self._canvas.flush()  # This binds the default buffer, so it must come before ours is bound.
        buffer = self._buffer_for(area.size() * pixel_ratio)
        buffer.bind()
        size = np.array([buffer.width(), buffer.height()])
        mesh = _FINE if lens.pixels_per_metre * pixel_ratio > _FINE_FROM_PIXELS_PER_METRE else _COARSE
        self._set_colours(mesh, colours)
        self._set_mesh(mesh, figure, lens, np.array([area.left(), area.top()]), size / pixel_ratio)
        gloo.set_viewport(0, 0, *size.tolist())
        gloo.set_state(depth_test=True, cull_face=True, blend=False)
        gloo.clear(color=(0, 0, 0, 0), depth=True)
        self._program.draw("triangles", self._triangles[mesh])
        self._canvas.flush()
        assert self._resolved is not None
        # Read directly, a multisampled buffer makes a new plain one each time.
        QOpenGLFramebufferObject.blitFramebuffer(self._resolved, buffer)
        image = self._resolved.toImage()
        image.setDevicePixelRatio(pixel_ratio)
        self._context.doneCurrent()
        return image

    def close(self) -> None:
        if self._context.makeCurrent(self._surface):
            self._buffer = self._resolved = None
            self._context.doneCurrent()

    def _draw_test_figure(self) -> None:
        """This compiles the shaders, and catches drivers that draw nothing and report nothing."""
        parts = len(PART_COLOURS)
        ball = Figure(np.zeros((parts, 2, 3)), np.tile(np.eye(3), (parts, 1, 1)), np.ones((parts, 2, 3)))
        image = self.render(ball, Lens(np.zeros(3), View(0), 5, 8, (32, 32)), QRect(0, 0, 32, 32), 1)
        if image.pixelColor(16, 16).alpha() != 255 or image.pixelColor(1, 1).alpha() != 0:
            raise RuntimeError("OpenGL drew a wrong picture")

    def _buffer_for(self, size: QSize) -> QOpenGLFramebufferObject:
        """Sizes go in steps, so that a moving figure seldom needs a new buffer."""
        size = QSize(*(-(-side // _BUFFER_STEP) * _BUFFER_STEP for side in (size.width(), size.height())))
        if self._buffer is None or self._buffer.size() != size:
            layout = QOpenGLFramebufferObjectFormat()
            layout.setAttachment(QOpenGLFramebufferObject.Attachment.CombinedDepthStencil)
            layout.setSamples(4)
            self._buffer = QOpenGLFramebufferObject(size, layout)
            self._resolved = QOpenGLFramebufferObject(size)
        if not self._buffer.isValid():
            raise RuntimeError("no OpenGL frame buffer")
        return self._buffer

    def _set_colours(self, mesh: tuple[int, int], colours: Ints) -> None:
        if (mesh, colours.tobytes()) != self._coloured:
            self._coloured = mesh, colours.tobytes()
            self._program["colour"] = np.repeat(colours / 255, 2 * mesh[0] * mesh[1], axis=0).astype(
                np.float32
            )

    def _set_mesh(
        self, mesh: tuple[int, int], figure: Figure, lens: Lens, corner: Floats, size: Floats
    ) -> None:
        points, normals = _surface(figure, *mesh)
        axes = lens.view.axes()
        across, down, depth = lens.matrix
        far = float(np.max(figure.centres @ depth[:3]) + depth[3]) + 2
        near = max(far - 8, NEAR_M)
        clip = np.array(
            [
                (across - corner[0] * depth) * 2 / size[0] - depth,
                depth - (down - corner[1] * depth) * 2 / size[1],
                ((far + near) * depth - np.array([0, 0, 0, 2 * far * near])) / (far - near),
                depth,
            ]
        )
        self._program["position"] = (points.reshape(-1, 3) @ clip[:, :3].T + clip[:, 3]).astype(np.float32)
        self._program["normal"] = (normals.reshape(-1, 3) @ axes.T).astype(np.float32)
        # Mostly from beside the camera, so that no side is ever dark, and partly from the shadow's light.
        key = np.array([-0.5, -0.3, -0.75]) + 0.45 * axes @ LIGHT
        key /= np.linalg.norm(key)
        halfway = key - np.array([0, 0, 1])
        self._program["key"], self._program["up"] = key, axes[:, 2]
        self._program["halfway"] = halfway / np.linalg.norm(halfway)


def _surface(figure: Figure, rings: int, spokes: int) -> tuple[Floats, Floats]:
    """(P, 2 ends, rings × spokes, 3) points and their normals, not yet of unit length.

    The two ends meet at the latitude where the cone between them touches both, so there is no crease.
    """
    girths, reaches = figure.radii[..., :2].mean(axis=-1), figure.radii[..., 2]
    lengths = np.linalg.norm(figure.centres[:, 1] - figure.centres[:, 0], axis=-1)
    slope = (girths[:, 0] - girths[:, 1]) / np.maximum(lengths, 1e-6)
    seams = np.arcsin(np.clip(slope[:, None] * reaches / girths, -0.7, 0.7))[..., None]
    share = np.linspace(0, 1, rings)
    to_pole = np.stack([share - 1, share])
    latitudes = (seams * (1 - np.abs(to_pole)) + to_pole * np.pi / 2)[..., None]
    longitudes = np.arange(spokes) * 2 * np.pi / spokes
    across, along = np.cos(latitudes), np.sin(latitudes).repeat(spokes, axis=-1)
    sphere = np.stack([across * np.cos(longitudes), across * np.sin(longitudes), along], axis=-1)
    sphere = sphere.reshape(len(lengths), 2, -1, 3)
    radii, frames = figure.radii[:, :, None], figure.frames[:, None]
    return figure.centres[:, :, None] + (sphere * radii) @ frames, (sphere / radii) @ frames


def _triangles(rings: int, spokes: int) -> Ints:
    index = np.arange(len(PART_COLOURS) * 2 * rings * spokes, dtype=np.uint32).reshape(-1, 2 * rings, spokes)
    beside = np.roll(index, -1, axis=-1)
    below, above, next_below, next_above = index[:, :-1], index[:, 1:], beside[:, :-1], beside[:, 1:]
    return np.stack([below, next_below, next_above, below, next_above, above], axis=-1).ravel()
