"""The recognition dialog: train or open a model, see where it errs, and put it to work."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QDoubleSpinBox, QPushButton, QSpinBox, QWidget

from ...core.batch.inputs import inputs_in
from ...core.errors import EXPECTED_FAILURES, Cancelled
from ...core.progress import Progress
from ...core.project.examples import ProjectSources
from ...core.recognition.examples import CLIPS, Example, Source, examples_in
from ...core.recognition.methods import METHODS, MODEL_SUFFIX
from .. import dialogs
from ..faults import failure_text
from ..jobs import Result
from ..notices import JobsIndicator, NoticeBar
from ..panels.placeholder import Placeholder
from ..widgets import choice, column, describe_control, plain_label, push_button, row
from ..workbench import Workbench
from .results import Results

if TYPE_CHECKING:
    from ...core.recognition.confusion import Confusion
    from ...core.recognition.model import Recognizer
    from ...core.recognition.training import Training

_JOB = "recognition"
_MODELS = {"Recognizers": (MODEL_SUFFIX,)}
_HINT = (
    "Learn actions from this project's labels, or from a folder that has a folder of clips for each action. "
    "The model then finds them from other viewpoints too."
)


class RecognitionDialog(QDialog):
    proposals_wanted = Signal()

    def __init__(self, bench: Workbench, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Recognise actions")
        self._bench = bench
        self.model: Recognizer | None = None
        self.examples = choice(
            "Examples", {"This project's labels": "project", "A folder…": "choose"}, "", 20
        )
        titles = {method.title: name for name, method in METHODS.items()}
        self.method = choice("Method", titles, "The methods with mocap learn from this project's library")
        self.person = QSpinBox(maximum=9999)
        self.person.setSpecialValueText("first")
        describe_control(self.person, "Person", "Who is meant in a video that has several people")
        self.threshold = QDoubleSpinBox(maximum=1, singleStep=0.05)
        describe_control(self.threshold, "Least score", "Lower it to miss fewer intervals, and reject more")
        self.buttons = {
            name: _button(title, run, tip, name == "train")
            for name, title, run, tip in (
                ("train", "Train", self._train, "Learn from the examples"),
                ("test", "Test", self._test, "Score the model on the examples, such as another camera's"),
                ("open", "Open model…", self._ask_model, "Use a model that was saved"),
                ("save", "Save model…", self._save, "Keep the model, or use it on the command line"),
                ("export", "Export…", self._export, "Write each clip's answer as a table"),
                ("predict", "Predict a folder…", self._predict, "Name the action of each clip in a folder"),
                ("propose", "Propose", self.proposals_wanted.emit, "Suggest intervals in what Label shows"),
            )
        }
        self.problems = NoticeBar(bench.theme, "problem")
        self.results = Results(bench)
        self._holder = Placeholder(bench.theme, self.results, "school-outline")

        train, test, opening, save, export, predict, propose = self.buttons.values()
        examples = plain_label("Examples"), self.examples, plain_label("Person"), self.person
        using = predict, plain_label("  Least score"), self.threshold, propose
        column(
            row(*examples, None, self.method, train, test),
            self.problems,
            self._holder,
            row(opening, save, export, None, *using),
            JobsIndicator(bench.jobs, bench.theme),
            margin=10,
            into=self,
        )
        self.resize(1000, 620)
        self.examples.activated.connect(self._choose_examples)
        bench.jobs.changed.connect(self._show_state)
        remembered = bench.project.recognizer
        if remembered and remembered.is_file():
            self.open_model(remembered)
        self._show_state()

    def source(self, path: Path) -> Source:
        return ProjectSources(self._bench.project).source(path, person=self.person.value() or None)

    def open_model(self, path: Path) -> None:
        def load(progress: Progress) -> "Recognizer":
            from ...core.recognition.model_file import load_model

            return load_model(path)

        def use(model: "Recognizer") -> None:
            self._use(model)
            self._remember_model(path)

        self._start(f"Opening {path.name}", load, use)

    def _remember_model(self, path: Path) -> None:
        def store() -> None:
            self._bench.project.recognizer = path

        self._bench.note(store)

    def _use(self, model: "Recognizer") -> None:
        self.model, self.results.confusion = model, None
        self.threshold.setValue(model.threshold)

    def _ask_model(self) -> None:
        if path := dialogs.ask_file(self, "Open a model", _MODELS):
            self.open_model(path)

    def _choose_examples(self) -> None:
        if self.examples.currentData() == "choose":
            if folder := dialogs.ask_folder(self, "Choose the folder that has a folder for each action"):
                self.examples.insertItem(0, folder.name, str(folder))
            self.examples.setCurrentIndex(0)

    def _with_examples(self, then: Callable[[list[Example]], None]) -> None:
        """A folder is listed in a job, and the project is read on this thread."""
        chosen, person = self.examples.currentData(), self.person.value() or None
        sources = ProjectSources(self._bench.project)

        def place(found: list[Example]) -> None:
            then([Example(sources.source(each.source.path, person=person), each.action) for each in found])

        if chosen != "project":
            self._start("Listing the clips", lambda progress: examples_in(Path(chosen)), place)
            return
        try:
            then(sources.examples(person=person))
        except EXPECTED_FAILURES as error:
            self._fail(error)

    def _train(self) -> None:
        method, library = self.method.currentData(), self._bench.library

        def work(examples: list[Example], progress: Progress) -> "Training":
            from ...core.recognition.training import train

            return train(examples, method, library, progress)

        def use(trained: "Training") -> None:
            self._use(trained.model)
            self.results.show_confusion(trained.held_out, "Held out from training")
            if trained.skipped:
                self.problems.say(f"{len(trained.skipped):,} skipped. The first: {trained.skipped[0]}")

        self._with_examples(
            lambda found: self._start("Training", lambda progress: work(found, progress), use)
        )

    def _test(self) -> None:
        def run(examples: list[Example]) -> None:
            model = self.model
            assert model is not None
            self._show_from(
                f"Tested on {self.examples.currentText()}", lambda watch: model.test(examples, watch)
            )

        self._with_examples(run)

    def _predict(self) -> None:
        model, folder = self.model, dialogs.ask_folder(self, "Choose a folder of clips")
        if model and folder:

            def run(paths: list[Path]) -> None:
                place, person = ProjectSources(self._bench.project).source, self.person.value() or None
                sources = [place(path, person=person) for path in paths]
                self._show_from(f"Clips in {folder.name}", lambda watch: model.predict_all(sources, watch))

            self._start("Listing the clips", lambda progress: inputs_in(folder, CLIPS), run)

    def _show_from(self, title: str, work: Callable[[Progress], "Confusion"]) -> None:
        self._start("Recognising", work, lambda confusion: self.results.show_confusion(confusion, title))

    def _save(self) -> None:
        model, chosen = self.model, dialogs.ask_output(self, "Save the model", "actions", _MODELS)
        if model and chosen:

            def work(progress: Progress) -> None:
                from ...core.recognition.model_file import save_model

                save_model(model, chosen[0])

            def remember(_: None) -> None:
                self._remember_model(chosen[0])
                self._bench.notify(f"Wrote {chosen[0]}")

            self._bench.write(chosen[0], work, remember)

    def _export(self) -> None:
        confusion = self.results.confusion
        if confusion and (chosen := dialogs.ask_output(self, "Export", "recognised", {"Tables": (".csv",)})):
            self._bench.write(chosen[0], lambda progress: confusion.save(chosen[0]))

    def _start(
        self, title: str, work: Callable[[Progress], Result], done: Callable[[Result], object]
    ) -> None:
        self.problems.hide()
        self._bench.jobs.start(_JOB, title, work, done, self._fail)

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, Cancelled):
            self.problems.say(failure_text(error))

    def _show_state(self) -> None:
        running = self._bench.jobs.is_running(_JOB)
        ready = {"train": True, "open": True, "export": self.results.confusion is not None}
        for name, button in self.buttons.items():
            button.setEnabled(ready.get(name, self.model is not None) and not running)
        self.threshold.setEnabled(self.model is not None)
        if running:
            self._holder.show_hint("Working. A video is tracked only the first time.")
        elif self.results.confusion:
            self._holder.show_content()
        else:
            self._holder.show_hint(
                f"The model knows {', '.join(self.model.actions)}." if self.model else _HINT
            )


def _button(title: str, run: Callable[[], object], tip: str, primary: bool) -> QPushButton:
    button = push_button(title, run, primary, tip=tip)
    # Enter belongs to the list of clips.
    button.setAutoDefault(False)
    return button
