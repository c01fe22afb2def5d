"""Recognition of actions."""

from pathlib import Path

from ..core.files import check_output
from ..core.progress import Progress, no_progress
from ..core.recognition import model_file, training
from ..core.recognition.examples import Source, examples_in
from ..core.recognition.methods import DEFAULT_METHOD
from ..core.recognition.model import Prediction, Recognizer
from ..core.recognition.suggestions import Suggestion
from ..core.retrieval.library import Library
from .common import Frames, PathLike, checked, library_of


def train_recognizer(
    examples: PathLike,
    *,
    method: str = DEFAULT_METHOD,
    library: Library | PathLike | None = None,
    output: PathLike | None = None,
    progress: Progress = no_progress,
) -> training.Training:
    """Learn from a folder that has a folder of videos, keypoint files or takes for each action.

    The result has the `model`, which `output` also receives, its `held_out` scores and the `skipped` files.
    """
    if output:
        model_file.check_model_name(Path(output))
        check_output(Path(output))
    trained = training.train(examples_in(Path(examples)), method, library_of(library), progress)
    if output:
        model_file.save_model(trained.model, Path(output))
    return trained


def recognize(
    clip: PathLike,
    model: Recognizer | PathLike,
    *,
    frames: Frames | None = None,
    person: int | None = None,
    progress: Progress = no_progress,
) -> Prediction:
    """The action that a whole video, keypoint file or take is most like, with a score for each action."""
    return _loaded(model).predict(Source(Path(clip), checked(frames), person), progress)


def find_actions(
    recording: PathLike,
    model: Recognizer | PathLike,
    *,
    person: int | None = None,
    progress: Progress = no_progress,
) -> list[Suggestion]:
    """The intervals of a long recording in which the model's actions happen, in order of time."""
    return _loaded(model).propose(Source(Path(recording), person=person), progress=progress)


def _loaded(model: Recognizer | PathLike) -> Recognizer:
    return model if isinstance(model, Recognizer) else model_file.load_model(Path(model))
