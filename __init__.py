"""Motrellis joins video of people to motion capture.

Each name is imported when it is first used, so that importing the package costs nothing.
"""

import importlib

# Type checkers take this for true, and importing `typing` would be most of the time spent here.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from .api.common import open_library as open_library
    from .api.comparing import compare as compare
    from .api.labels import label_agreement as label_agreement
    from .api.labels import load_labels as load_labels
    from .api.labels import save_labels as save_labels
    from .api.labels import suggest_labels as suggest_labels
    from .api.motion import convert as convert
    from .api.motion import load_take as load_take
    from .api.motion import save_take as save_take
    from .api.people import calibrate as calibrate
    from .api.people import load_tracks as load_tracks
    from .api.people import reconstruct as reconstruct
    from .api.people import save_calibration as save_calibration
    from .api.people import save_scene as save_scene
    from .api.people import save_tracks as save_tracks
    from .api.people import track as track
    from .api.recognition import find_actions as find_actions
    from .api.recognition import recognize as recognize
    from .api.recognition import train_recognizer as train_recognizer
    from .api.searching import search as search
    from .core.comparison.comparison import Comparison as Comparison
    from .core.comparison.options import Options as Options
    from .core.court.clicks import Click as Click
    from .core.court.propagation.calibration import Calibration as Calibration
    from .core.diagnosis.checks import diagnose as diagnose
    from .core.errors import Cancelled as Cancelled
    from .core.errors import FileError as FileError
    from .core.errors import MotrellisError as MotrellisError
    from .core.geometry.body import JOINTS as JOINTS
    from .core.labels.intervals import Interval as Interval
    from .core.labels.labelset import LabelSet as LabelSet
    from .core.motion.take import Overrides as Overrides
    from .core.motion.take import Take as Take
    from .core.people.tracks import Box as Box
    from .core.people.tracks import Tracks as Tracks
    from .core.recognition.model import Recognizer as Recognizer
    from .core.retrieval.library import Library as Library
    from .core.retrieval.results import Match as Match
    from .core.retrieval.results import Results as Results
    from .core.trellis.choices import Choices as Choices
    from .core.trellis.scene import Scene as Scene

_HOMES = {
    "api.common": "open_library",
    "api.comparing": "compare",
    "api.labels": "label_agreement load_labels save_labels suggest_labels",
    "api.motion": "convert load_take save_take",
    "api.people": "calibrate load_tracks reconstruct save_calibration save_scene save_tracks track",
    "api.recognition": "find_actions recognize train_recognizer",
    "api.searching": "search",
    "core.comparison.comparison": "Comparison",
    "core.comparison.options": "Options",
    "core.court.clicks": "Click",
    "core.court.propagation.calibration": "Calibration",
    "core.diagnosis.checks": "diagnose",
    "core.errors": "Cancelled FileError MotrellisError",
    "core.geometry.body": "JOINTS",
    "core.labels.intervals": "Interval",
    "core.labels.labelset": "LabelSet",
    "core.motion.take": "Overrides Take",
    "core.people.tracks": "Box Tracks",
    "core.recognition.model": "Recognizer",
    "core.retrieval.library": "Library",
    "core.retrieval.results": "Match Results",
    "core.trellis.choices": "Choices",
    "core.trellis.scene": "Scene",
}
_MODULES = {name: module for module, names in _HOMES.items() for name in names.split()}

# Hidden from type checkers, so that they still report a name that does not exist.
if not TYPE_CHECKING:
    __all__ = sorted(_MODULES)

    def __getattr__(name):
        if name == "__version__":
            return importlib.import_module("importlib.metadata").version(__name__)
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f".{_MODULES[name]}", __name__), name)

    def __dir__():
        return __all__
