"""The line above the video that says what to do next, or what is wrong."""

from functools import partial

from ...core.downloads.pose_model import ModelMissing
from ...core.errors import Cancelled
from ...core.people.detection import detector_installed
from ..actions import ActionTable
from ..faults import failure_text
from ..panels.guide import Advice, GuideLine
from ..panels.placeholder import Offer
from .editor import Editor
from .state import SceneState


class Guide(GuideLine):
    def __init__(self, state: SceneState, editor: Editor, commands: ActionTable) -> None:
        super().__init__()
        self._state, self._editor, self._commands = state, editor, commands
        self._can_find = detector_installed()
        self._problem: tuple[Exception | None, str] = None, ""
        self._in_doubt = False
        state.bench.jobs.changed.connect(self._follow_jobs)
        state.changed.connect(self._refresh)
        state.moved.connect(self._follow)
        state.bench.playhead.marks_changed.connect(self._refresh)

    def _follow(self) -> None:
        doubt = self._state.doubt
        if doubt and (doubt.start <= self._state.frame < doubt.stop) != self._in_doubt:
            self._refresh()

    def _follow_jobs(self) -> None:
        """A library that fails to open announces nothing else."""
        if self._state.bench.library is None:
            self._refresh()

    def _refresh(self) -> None:
        advice = (
            self._of_mode() or self._of_court() or self._of_people() or self._of_doubt() or self._of_scene()
        )
        self.say(advice)

    def _offer(self, title: str, command: str) -> Offer:
        return title, lambda: self._commands[command].trigger()

    def _failure(self, problem: Exception) -> str:
        """Kept, so that an unexpected one is logged once."""
        if problem is not self._problem[0]:
            self._problem = problem, failure_text(problem)
        return self._problem[1]

    def _of_mode(self) -> Advice | None:
        state = self._state
        name = "" if state.selected is None else state.people.label(state.selected)
        texts = {
            "mark": "Drag a box round each person, from head to feet, on any frame that shows them well.",
            "redraw": f"Drag a box round {name}, from head to feet.",
            "swap": f"Click the person who has changed places with {name}.",
            "merge": f"Click the track that is also {name}.",
        }
        leave = "Done" if state.mode == "mark" else "Cancel", partial(state.set_mode, "")
        return Advice(texts[state.mode], "heading", leave) if state.mode else None

    def _of_court(self) -> Advice | None:
        state, following = self._state, self._state.following
        if not state.awaits_court:
            return None
        if following.failure:
            return Advice(following.failure, "bad", self._offer("Go to the court", "click_court"))
        if not following.busy:
            return Advice("Following the court was cancelled.", "warning", ("Start again", state.retry))
        text = "Following the court through the video. You can mark the people meanwhile."
        return Advice(text, "muted", self._offer("Mark people", "mark_people"))

    def _of_people(self) -> Advice | None:
        state, people = self._state, self._state.people
        mark = self._offer("Mark people", "mark_people")
        if state.needs_range:
            title = "Use the marks" if state.bench.playhead.marks else "Use all of it"
            text = "This is a long video. Mark the frames to work on with I and O."
            return Advice(text, offer=self._offer(title, "solve_range"))
        if isinstance(people.problem, Cancelled):
            return Advice("Following the people was cancelled.", "warning", ("Start again", state.retry))
        if isinstance(people.problem, ModelMissing):
            download = "Download it", partial(state.bench.run, "download_pose-model")
            return Advice(self._failure(people.problem), "warning", download)
        if people.problem:
            return Advice(self._failure(people.problem), "bad", ("Try again", state.retry))
        if people.busy:
            return self._of_doubt() or Advice(
                "Following the people. You can go on working meanwhile.", "muted"
            )
        if people.numbers:
            return None
        if people.tracked and people.tracked.automatic:
            return Advice("Nobody is being followed. Drag a box round each person.", "warning", mark)
        if state.court:
            other = self._offer("Find them", "find_people") if self._can_find else None
            return Advice("The court is known. Now mark the players, on any frame.", "", mark, other)
        text = "For one person, just press Solve. For a game, click the court, then mark the players."
        return Advice(text, "", self._offer("Click the court", "click_court"), mark)

    def _of_doubt(self) -> Advice | None:
        doubt, state = self._state.doubt, self._state
        self._in_doubt = doubt is not None and doubt.start <= state.frame < doubt.stop
        if not doubt or not self._in_doubt or doubt not in state.people.doubts:
            return None
        remedy = self._offer("Draw their box", "redraw_box")
        if len(doubt.people) == 2:
            remedy = "Swap them", partial(self._editor.swap, *doubt.people)
        return Advice(f"{doubt.reason}.", "warning", remedy, self._offer("Next", "next_doubt"))

    def _of_scene(self) -> Advice:
        state, solver, people = self._state, self._state.solver, self._state.people
        unseen = sum(map(people.is_unseen, people.doubts))
        check = self._offer("Check them", "next_doubt") if unseen else None
        doubts = f" {_counted(unseen, 'moment is', 'moments are')} left to check." if check else ""
        if state.bench.library is None:
            if state.bench.jobs.is_running("library"):
                return Advice("Reading the library.", "muted")
            text = "Solving needs a library: a folder of motion files to build the people's motion from."
            run = state.bench.run
            return Advice(
                text,
                "",
                ("Open one…", partial(run, "open_library")),
                ("Download CMU", partial(run, "download_cmu")),
            )
        if solver.problem:
            return Advice(self._failure(solver.problem), "bad", ("Try again", state.retry))
        if not solver.on:
            count = _counted(len(people.numbers), "person is", "people are")
            return Advice(f"{count} followed.{doubts} Press Solve for 3D.", "", check)
        if not solver.current or not solver.scene:
            return Advice(
                "Solving again." if solver.scene else "Solving. A new library is indexed first.", "muted"
            )
        if solver.scene.warnings:
            return Advice(
                " ".join(f"{each.rstrip('.')}." for each in solver.scene.warnings), "warning", check
            )
        floor = "on the court" if solver.scene.on_court else "on an estimated floor"
        frames = people.inputs and people.inputs.frames
        if frames and frames != (0, solver.scene.frame_count):
            floor += f", from frame {frames[0]} to {frames[1] - 1}"
        return Advice(f"Solved {floor}. Space plays, and every edit solves again.{doubts}", "", check)


def _counted(count: int, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}"
