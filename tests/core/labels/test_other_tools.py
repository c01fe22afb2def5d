import json
from collections import Counter

import pytest

from motrellis.core.errors import FileError
from motrellis.core.labels.catalogue import NO_TAKES, Catalogue
from motrellis.core.labels.clock import Clock
from motrellis.core.labels.files import read_labels

VIDEOS = Catalogue({"one.mp4": Clock(10, 100, 0), "two.mp4": Clock(20, 200, 0)})


@pytest.fixture
def read(tmp_path):
    def run(name, text, takes=VIDEOS, take=None):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_labels(tmp_path / name, takes, take)

    return run


@pytest.mark.parametrize(
    "text",
    [
        '1.000000\t2.500000\t"hi" there\n\\\t100.0\t900.0\n3.000000\t3.000000\t\n',
        '1,000000\t2,500000\t"hi" there\r\n3,000000\t3,000000\r\n',
        'start;end;label\n1;2,5;"""hi"" there"\n3;3;\n;;\n',
    ],
)
def test_audacity_regions_points_and_frequency_lines(read, text):
    assert read("one.txt", text).intervals == [
        ("one.mp4", '"hi" there', 10, 25),
        ("one.mp4", "label", 30, 31),
    ]


def test_a_file_of_one_recording_goes_to_the_current_take_unless_it_names_another(read):
    assert read("labels.txt", "1\t2\ta\n", take="two.mp4").intervals == [("two.mp4", "a", 20, 40)]
    assert read("one.txt", "1\t2\ta\n", take="two.mp4").intervals == [("one.mp4", "a", 10, 20)]
    assert read("labels.txt", "1\t2\ta\n", NO_TAKES).intervals == [("labels", "a", 1000, 2000)]
    assert read("labels.txt", "1\t2\ta\n", Catalogue(fps=30)).intervals == [("labels", "a", 30, 60)]


@pytest.mark.parametrize("cell", ["01-May", "#VALUE!"])
def test_a_damaged_audacity_line_is_named(read, cell):
    with pytest.raises(FileError, match=f"line 1: start “{cell}” is not a number"):
        read("one.txt", f"{cell}\t2\ta\n3\t4\tb\n")


def boris_project(**observations):
    ethogram = {"0": {"code": "run", "type": "State event"}, "1": {"code": "tap", "type": "Point event"}}
    return json.dumps({"behaviors_conf": ethogram, "observations": observations})


def test_a_boris_playlist_is_split_among_its_videos_after_its_offset(read):
    events = [[108, "", "run", "", "", 80], [111, "", "tap", "", "loud", 110], [112, "", "run", "", "", 120]]
    media = {
        "file": {"1": ["C:\\x\\one.mp4", "two.mp4"]},
        "media_info": {"length": {"C:\\x\\one.mp4": 10, "two.mp4": 10}},
    }
    labels = read("p.boris", boris_project(day={**media, "time offset": 100, "events": events}))
    assert sorted(labels.intervals) == [
        ("one.mp4", "run", 80, 100),
        ("two.mp4", "run", 0, 40),
        ("two.mp4", "tap", 20, 21),
    ]
    assert labels.takes["two.mp4"].note == "tap at 111 s: loud"


def test_two_observations_of_one_video_are_not_mixed(read):
    observation = {"file": {"1": ["one.mp4"]}, "events": [[1, "", "tap", "", ""], [2, "", "run", "", ""]]}
    labels = read("p.boris", boris_project(mine=observation, yours=observation))
    assert [interval.take for interval in labels.intervals] == ["mine", "yours"]
    assert "never stop were left out: run at 2 s of mine" in labels.notices[1]


EVENTS = """Observation id,Source,Time offset (s),Media duration (s),FPS,Subject,Behavior,Behavior type,Time
o,player #1:/v/one.mp4|player #2:two.mp4,0,10.000|10.000,10.000|20.000,Ann,run,STOP,3.000
o,player #1:/v/one.mp4|player #2:two.mp4,0,10.000|10.000,10.000|20.000,Ann,run,START,1.000
o,player #1:/v/one.mp4|player #2:two.mp4,0,10.000|10.000,10.000|20.000,No focal subject,run,POINT,2.000
"""


def test_boris_events_pair_up_in_time_order_with_a_lane_a_subject(read):
    assert sorted(read("e.csv", EVENTS).intervals) == [
        ("one.mp4", "run", 20, 21),
        ("one.mp4", "run (Ann)", 10, 30),
    ]


def test_a_boris_stop_without_a_start_is_named(read):
    with pytest.raises(FileError, match="line 2: this STOP of run is out of turn"):
        read("e.csv", EVENTS.replace("START", "POINT"))


def test_boris_aggregated_events_with_decimal_commas(read):
    text = "Behavior;Behavior type;Start (s);Stop (s);Media file name\nrun;STATE;1,500;12,25;two.mp4\n"
    assert read("a.csv", text).intervals == [("two.mp4", "run", 30, 200)]


ELAN = """<ANNOTATION_DOCUMENT><HEADER>
<MEDIA_DESCRIPTOR MEDIA_URL="file:///v/one.mp4" TIME_ORIGIN="500"/></HEADER>
<TIME_ORDER><TIME_SLOT TIME_SLOT_ID="s1" TIME_VALUE="1000"/><TIME_SLOT TIME_SLOT_ID="s2"/>
<TIME_SLOT TIME_SLOT_ID="s3" TIME_VALUE="3000"/></TIME_ORDER>
<TIER TIER_ID="kind" PARENT_REF="phase"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="a4" ANNOTATION_REF="a3">
<ANNOTATION_VALUE>slow</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="jump">
<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a1" TIME_SLOT_REF1="s1" TIME_SLOT_REF2="s3">
<ANNOTATION_VALUE/></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="phase" PARENT_REF="jump">
<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a2" TIME_SLOT_REF1="s1" TIME_SLOT_REF2="s2">
<ANNOTATION_VALUE>up</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>
<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a3" TIME_SLOT_REF1="s2" TIME_SLOT_REF2="s3">
<ANNOTATION_VALUE>down</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
</ANNOTATION_DOCUMENT>"""


def test_elan_tiers_subdivisions_and_media_offset(read):
    found = {interval.action: interval.span for interval in read("x.eaf", ELAN).intervals}
    assert found == {"jump": (15, 35), "up": (15, 25), "down": (25, 35), "slow": (25, 35)}


@pytest.mark.parametrize(
    "text",
    [
        ELAN[:-30],
        "<html/>",
        ELAN.replace('TIME_VALUE="3000"', ""),
        ELAN.replace('TIME_VALUE="3000"', 'TIME_VALUE="30"'),
        ELAN.replace('TIME_VALUE="3000"', f'TIME_VALUE="{"9" * 400}"'),
        ELAN.replace('TIER_ID="jump"', 'TIER_ID="jump" PARENT_REF="kind"'),
    ],
)
def test_a_broken_elan_file_gets_a_message(read, text):
    with pytest.raises(FileError, match="not a whole ELAN file"):
        read("x.eaf", text)


def test_real_boris_exports_agree_with_their_project(real_data):
    folder = real_data / "video/labels/boris"
    project = read_labels(folder / "test.boris").intervals
    for export, observation, count in [
        ("test_export_events_tabular.csv", "observation #1", 4),
        ("test_export_aggregated_events_test_full_1.tsv", "observation #2", 18),
    ]:
        exported = sorted(interval[1:] for interval in read_labels(folder / export).intervals)
        assert len(exported) == count
        assert exported == sorted(interval[1:] for interval in project if interval.take == observation)


def test_real_elan_and_audacity_files_lose_no_annotation(real_data):
    elan = real_data / "video/labels/elan/sample_2.8.eaf"
    counts = Counter(interval.action for interval in read_labels(elan).intervals)
    assert counts.total() == elan.read_text().count("<ANNOTATION>")
    assert (counts["text"], counts["words-symsub"]) == (399, 1995)
    (audacity,) = (real_data / "video/labels/audacity").iterdir()
    assert len(read_labels(audacity).intervals) == len(audacity.read_text().splitlines())
