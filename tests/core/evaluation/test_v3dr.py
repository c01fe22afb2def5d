from itertools import permutations

import pytest

from motrellis.core.evaluation.v3dr import ListedQuery, V3dr, means_by_action, read_query_list
from motrellis.core.retrieval.index import open_index
from motrellis.core.retrieval.library import Library
from support.libraries import filmed, performance, query_of, span, write_library
from support.motion_files import written


@pytest.fixture
def index(tmp_path):
    return open_index(Library.open(write_library(tmp_path / "takes")))


@pytest.fixture
def v3dr(tmp_path, index):
    written(
        tmp_path / "cmu-2000-shortest-files.csv", "file,frames\nkick,9\npick,9\nsit,9\nthrow,9\nabsent,9\n"
    )
    rows = [
        "file,time, ,7 - walk,13 - throw oh,",
        "kick,,,5 - 20,,",
        "throw,,,60 - 70,5 - 20,",
        "absent,,,1 - 9,,",
    ]
    written(tmp_path / "cmu-annotation-24fps.csv", "\n".join(rows))
    return V3dr.read(tmp_path, index.library)


def test_average_precision_is_over_the_listed_takes_at_hand(v3dr):
    assert [take.name for take in v3dr.takes] == ["kick", "pick", "sit", "throw"]
    assert v3dr.average_precision("walk", v3dr.takes) == pytest.approx((1 / 1 + 2 / 4) / 2)


def test_a_query_with_nobody_counts_at_chance_and_actions_weigh_the_same(v3dr, index):
    other = performance("throw", seed=1)
    query = query_of(filmed(other.take), span(other, "throw overhead"))
    precisions = v3dr.evaluate(index, [("throw overhead", query), ("throw overhead", None), ("walk", None)])
    expected = {"throw overhead": (1 + v3dr.chance("throw overhead")) / 2, "walk": v3dr.chance("walk")}
    assert means_by_action(precisions) == expected


def test_chance_is_the_mean_over_every_order(v3dr):
    precisions = [v3dr.average_precision("walk", order) for order in permutations(v3dr.takes)]
    assert v3dr.chance("walk") == pytest.approx(sum(precisions) / len(precisions))


def test_a_query_list_keeps_the_benchmarks_actions(tmp_path):
    path = written(
        tmp_path / "list.csv", "file,action,start,stop\na.avi,throw oh,,\nb.avi,run,,\nc.avi,Walk,3,9\n"
    )
    assert read_query_list(path) == [
        ListedQuery(tmp_path / "a.avi", "throw overhead", None),
        ListedQuery(tmp_path / "c.avi", "walk", (3, 9)),
    ]
