"""The line above the picture that says what to do next, or what is wrong."""

import numpy as np

from ...core.downloads.pose_model import ModelMissing
from ..faults import failure_text
from ..panels.guide import Advice, GuideLine
from .editor import Editor
from .players import Players
from .state import CourtState


class Guide(GuideLine):
    def __init__(self, state: CourtState, editor: Editor, players: Players) -> None:
        super().__init__()
        self._state, self._editor, self._players = state, editor, players
        state.changed.connect(self._refresh)
        editor.changed.connect(self._refresh)
        players.changed.connect(self._refresh)

    def _refresh(self) -> None:
        if self._state.frame in self._state.frames and not self._state.review and not self._half_made():
            return  # The review is a moment away, and other advice would flash by.
        self.say(self._half_made() or self._of_clicks() or self._of_players() or self._of_video())

    def _half_made(self) -> Advice | None:
        armed = self._editor.armed
        if self._editor.pending:
            return Advice("Now click that landmark, or its line, on the diagram.", "heading")
        if armed and armed.landmark:
            return Advice(f"Now click the {armed.name} in the picture.", "heading")
        if armed:
            return Advice(f"Click points along the {armed.name} in the picture. Esc ends.", "heading")
        return None

    def _of_clicks(self) -> Advice | None:
        state, following = self._state, self._state.following
        problem = state.review.problem if state.review else None
        if not problem or (problem.fault in ("too few", "collinear") and following.at(state.frame)):
            return None
        if problem.fault == "too few":
            return Advice(problem.message)
        offer = (problem.remedy, self._editor.apply_remedy) if problem.remedy else None
        return Advice(problem.message, "bad" if problem.blocking else "warning", offer)

    def _of_players(self) -> Advice | None:
        players, problem = self._players, self._players.problem
        if problem is None:
            return None

        def download() -> None:
            players.dismiss_problem()
            self._state.bench.run("download_pose-model")

        offer = (
            ("Download it", download)
            if isinstance(problem, ModelMissing)
            else ("OK", players.dismiss_problem)
        )
        return Advice(failure_text(problem), "warning", offer)

    def _of_video(self) -> Advice:
        state, following = self._state, self._state.following
        result, still = following.result, state.bench.playhead.length == 1
        if following.failure:
            return Advice(following.failure, "bad")
        if not state.frames:
            return Advice(
                "Choose the court above. Then click a landmark on the diagram and the same spot in the "
                "picture, in either order. Any four that are well apart will do."
            )
        if following.busy and not still:
            return Advice("Following the court through the video. You can go on clicking meanwhile.", "muted")
        if not result or not following.current or still:
            if not state.calibration:
                return Advice("Ctrl+← and Ctrl+→ go to the frames that have clicks.", "muted")
            last = "Export when the lines lie on the paint." if still else "Then follow the shot (F)."
            return Advice(
                f"Click a hollow landmark to confirm it, drag what is off, or snap to the paint (S). {last}"
            )
        if not following.at(state.frame):
            return Advice(
                "The court is unknown on this frame. If it is in view, click four landmarks.", "warning"
            )
        if result.warnings:
            return Advice(" ".join(result.warnings), "warning")
        return Advice(
            f"{result.known_count} of {len(result.frames)} frames are calibrated, to about "
            f"{np.nanmedian(result.quality):.1f} px. W goes to the worst; dragging one landmark into place "
            "there repairs the frames around it.",
            offer=("Go on to 3D", state.show_in_scene),
        )
