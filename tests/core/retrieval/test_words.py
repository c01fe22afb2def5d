import pytest

from motrellis.core.labels.intervals import Interval
from motrellis.core.retrieval.words import word_filter

TAKES = {
    "02/02_01.bvh": "Running, then sit down",
    "02/02_02.bvh": "drunk walk transition",
    "hdm/SlowRun.amc": "",
    "café.bvh": "sit, lie down (C++)",
    "jp.bvh": "ゆっくり歩く",
}
LABELS = [Interval("02/02_02.bvh", "Pick Up", 3, 9)]


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("", [0, 1, 2, 3, 4]),
        (' "" , ', [0, 1, 2, 3, 4]),
        ("RUN", [0, 2]),
        ("slowrun", [2]),
        ("down sit", [0, 3]),
        ('"sit down"', [0]),
        ("“sit  down", [0]),
        ("walk, pick", [1]),
        ("02_01", [0]),
        ("hdm\\slow", [2]),
        (".amc", [2]),
        ("cafe", [3]),
        ("cafe\u0301", [3]),
        ("(c++", [3]),
        ("歩く", [4]),
        ("run walk", []),
        (".*", []),
    ],
)
def test_every_word_must_begin_a_word_of_the_path_description_or_labels(words, wanted):
    passes = word_filter(words, LABELS)
    assert [number for number, take in enumerate(TAKES.items()) if passes(*take)] == wanted
