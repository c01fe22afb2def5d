from itertools import permutations

import pytest

from motrellis.core.errors import MotrellisError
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


def test_the_published_label_file_brings_its_list_of_takes(v3dr, index, tmp_path):
    assert V3dr.open(tmp_path / "cmu-annotation-24fps.csv", index.library) == v3dr


def test_other_labels_score_their_own_actions_on_the_takes_looked_at(index, tmp_path):
    path = written(
        tmp_path / "own.csv", "take,action,start,stop\nkick,hop,3,9\nsit,rest,3,9\nabsent,fly,1,5\n"
    )
    own = V3dr.open(path, index.library)
    assert ([take.name for take in own.takes], own.actions) == (["kick", "sit"], ("hop", "rest"))


def test_with_no_labels_the_download_is_suggested(index):
    with pytest.raises(MotrellisError, match="download v3dr"):
        V3dr.open(None, index.library)


def test_a_query_list_sets_apart_the_actions_outside_the_benchmark(tmp_path):
    rows = "Video;Label;start;end;person\na.avi;throw oh;;;\nb.avi;run;;;\nclips\\c.avi;Pick_up;3;9;2\n"
    listed = read_query_list(written(tmp_path / "list.csv", rows))
    assert listed.queries == [
        ListedQuery(tmp_path / "a.avi", "throw overhead"),
        ListedQuery(tmp_path / "clips/c.avi", "pick up", (3, 9), 2),
    ]
    assert listed.outside == [ListedQuery(tmp_path / "b.avi", "run")]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a.avi,wlak,,", "line 2: no take is labelled “wlak”"),
        ("a.avi,walk,9,3", "line 2: start and stop hold no frames"),
        ("a.avi,walk,9,", "line 2: stop is empty"),
        ("a.avi,run,,", "no query to score"),
    ],
)
def test_a_bad_query_list_is_refused_rather_than_shortened(tmp_path, row, message):
    with pytest.raises(MotrellisError, match=message):
        read_query_list(written(tmp_path / "list.csv", f"file,action,start,stop\n{row}\n"))
