"""ELAN's .eaf: one recording a file, with tiers of annotations in milliseconds."""

import re
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from graphlib import TopologicalSorter
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote, unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from ...errors import FileError
from ...files import replacing
from ...tables import check_size
from ..catalogue import Catalogue, base_name
from ..clock import MILLISECONDS, Clock, convert_all, is_rate
from ..intervals import Interval, by_take
from ..labelset import LabelSet, Status, TakeRecord
from .rates import require_clocks, stated_rates

MAX_TIER_ACTIONS = 100
"""A tier with more different values than this is a transcript, and becomes one action."""

_Times = dict[str, tuple[float, float]]
_NOT_IN_XML = re.compile("[\0-\10\13\14\16-\37\ud800-\udfff\ufffe\uffff]")


def read_elan(path: Path, takes: Catalogue) -> LabelSet:
    """Read one file, or every .eaf file in a folder."""
    if not path.is_dir():
        return _read_file(path, takes)
    parts: dict[str, LabelSet] = {}
    for file in sorted(path.iterdir()):
        if file.suffix.casefold() == ".eaf" and not file.name.startswith("."):
            part = _read_file(file, Catalogue(takes.clocks) if takes.current else takes)
            (take,) = part.takes
            if parts.setdefault(take, part) is not part:
                raise FileError(file, f"another file in this folder also labels {take}; move one of them")
    if not parts:
        raise FileError(path, "this folder has no .eaf files; give a label file")
    return LabelSet(
        [action for part in parts.values() for action in part.actions],
        [interval for part in parts.values() for interval in part.intervals],
        {take: part.takes[take] for take, part in parts.items()},
    )


def _read_file(path: Path, takes: Catalogue) -> LabelSet:
    check_size(path)
    try:
        document = ElementTree.parse(path).getroot()
        if document.tag != "ANNOTATION_DOCUMENT":
            raise ValueError("it has no ANNOTATION_DOCUMENT")
        return _labels(document, path, takes)
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise FileError(path, f"this is not a whole ELAN file ({cause}); save it from ELAN again") from error


def _labels(document: Element, path: Path, takes: Catalogue) -> LabelSet:
    own = {item.get("NAME", ""): item.text or "" for item in document.iterfind("HEADER/PROPERTY")}
    media = document.findall("HEADER/MEDIA_DESCRIPTOR")
    names = [base_name(unquote(item.get("MEDIA_URL", ""))) for item in media]
    take = own.get("motrellis.take") or takes.recording(*filter(None, names), path.stem)
    origin = next(
        (
            _time(item.get("TIME_ORIGIN", "0"))
            for item, name in zip(media, names, strict=True)
            if name == take
        ),
        0,
    )
    fps, file_fps = (float(own.get(f"motrellis.{key}") or 0) or None for key in ("fps", "file_fps"))
    if not all(is_rate(rate) for rate in (fps, file_fps) if rate):
        raise ValueError("its frame rate is impossible")
    clock = Clock(fps, file_fps=file_fps) if fps else MILLISECONDS
    times = _times(document)
    tiers = {tier.attrib["TIER_ID"]: _values(tier) for tier in document.iterfind("TIER")}
    shared = Counter(value for values in tiers.values() for value in set(values.values()))
    intervals = []
    for tier, values in tiers.items():
        for annotation, value in values.items():
            action = f"{value} ({tier})" if shared[value] > 1 and value != tier else value
            start, stop = (max(round(time + origin), 0) for time in times[annotation])
            if stop < start:
                raise ValueError(f"annotation {annotation} ends before it starts")
            (span,) = convert_all([(start, stop)], MILLISECONDS, clock)
            intervals.append(Interval(take, action, *span))
    note, comment = own.get("motrellis.note", ""), own.get("motrellis.comment", "")
    clock = replace(clock, frame_count=int(own.get("motrellis.frames") or 0) or None)
    record = TakeRecord(Status(own.get("motrellis.status", Status.TO_DO)), note, comment, clock)
    return LabelSet(list(tiers) if "motrellis.take" in own else [], intervals, {take: record})


def _values(tier: Element) -> dict[str, str]:
    """What each annotation is a label of: its value, or else its tier."""
    values = {
        annotation.attrib["ANNOTATION_ID"]: " ".join(annotation.findtext("ANNOTATION_VALUE", "").split())
        for annotation in tier.iterfind("ANNOTATION/*")
    }
    is_transcript = len(set(values.values())) > MAX_TIER_ACTIONS
    return {
        key: value if value and not is_transcript else tier.attrib["TIER_ID"] for key, value in values.items()
    }


def _times(document: Element) -> _Times:
    """Each annotation's start and end. Those that only subdivide another share it evenly, as ELAN shows."""
    slots = {
        slot.attrib["TIME_SLOT_ID"]: _time(slot.attrib["TIME_VALUE"])
        for slot in document.iterfind("TIME_ORDER/TIME_SLOT[@TIME_VALUE]")
    }
    times: _Times = {}
    for tier in _parents_first(document.findall("TIER")):
        ends = {
            annotation.attrib["ANNOTATION_ID"]: (
                annotation.attrib["TIME_SLOT_REF1"],
                annotation.attrib["TIME_SLOT_REF2"],
            )
            for annotation in tier.iterfind("ANNOTATION/ALIGNABLE_ANNOTATION")
        }
        _align_slots(slots, dict(ends.values()))
        times |= {key: (slots[start], slots[stop]) for key, (start, stop) in ends.items()}
        following = {
            (annotation.attrib["ANNOTATION_REF"], annotation.get("PREVIOUS_ANNOTATION")): annotation.attrib[
                "ANNOTATION_ID"
            ]
            for annotation in tier.iterfind("ANNOTATION/REF_ANNOTATION")
        }
        for parent in {parent for parent, _ in following}:
            parts = [following.pop((parent, None))]
            while (parent, parts[-1]) in following:
                parts.append(following.pop((parent, parts[-1])))
            edges = np.linspace(*times[parent], len(parts) + 1).tolist()
            times.update(zip(parts, pairwise(edges), strict=True))
    return times


def _time(text: str) -> float:
    if not abs(float(text)) < 1e13:
        raise ValueError(f"{text[:20]} is not a time")
    return float(text)


def _align_slots(slots: dict[str, float], following: dict[str, str]) -> None:
    for first in [slot for slot in following if slot in slots]:
        chain = [first, following.pop(first)]
        while chain[-1] not in slots:
            chain.append(following.pop(chain[-1]))
        slots.update(
            zip(chain, np.linspace(slots[first], slots[chain[-1]], len(chain)).tolist(), strict=True)
        )


def _parents_first(tiers: list[Element]) -> list[Element]:
    named = {tier.attrib["TIER_ID"]: tier for tier in tiers}
    parents = {
        name: [tier.attrib["PARENT_REF"]] if "PARENT_REF" in tier.attrib else []
        for name, tier in named.items()
    }
    return [named[name] for name in TopologicalSorter(parents).static_order()]


def write_elan(labels: LabelSet, path: Path, takes: Catalogue) -> list[str]:
    """Write the one take to `path`, or several into a folder of that name."""
    clocks, intervals = require_clocks(labels), by_take(labels.intervals)
    if not clocks:
        raise FileError(path, "no take has been labelled, so there is nothing to write")
    single = len(clocks) == 1 and not path.is_dir()
    folder = path.with_suffix("") if path.suffix.casefold() == ".eaf" else path
    files = {take: path if single else folder / f"{quote(take, safe=' ')}.eaf" for take in clocks}
    if not single:
        # Whoever agreed to replace `path` has not agreed to lose files that were since edited in ELAN.
        if existing := next((file for file in files.values() if file.exists()), None):
            raise FileError(existing, "this file exists already; choose an empty folder")
        folder.mkdir(exist_ok=True)
    for take, file in files.items():
        document = _document(take, labels.takes[take], clocks[take], labels.actions, intervals.get(take, []))
        ElementTree.indent(document)
        text = _NOT_IN_XML.sub("", ElementTree.tostring(document, "unicode"))
        with replacing(file) as partial:
            partial.write_text(f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n', encoding="utf-8")
    return [] if single else [f"An ELAN file holds one take, so the files are in the folder {folder}."]


def _document(
    take: str, record: TakeRecord, clock: Clock, actions: list[str], intervals: list[Interval]
) -> Element:
    document = Element(
        "ANNOTATION_DOCUMENT",
        AUTHOR="",
        DATE=datetime.now(UTC).isoformat(timespec="seconds"),
        FORMAT="3.0",
        VERSION="3.0",
    )
    document.set("xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance")
    document.set("xsi:noNamespaceSchemaLocation", "http://www.mpi.nl/tools/elan/EAFv3.0.xsd")
    header = SubElement(document, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    facts = {"take": take, "status": record.status, "note": record.note, "comment": record.comment}
    for key, value in (
        facts | stated_rates(clock) | {"frames": clock.times is None and clock.frame_count}
    ).items():
        if value:
            SubElement(header, "PROPERTY", NAME=f"motrellis.{key}").text = str(value)
    SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(len(intervals))
    # ELAN expects the slots in order of time, and a top-level annotation's slots to be its own.
    edges = sorted(
        (round(clock.seconds(frame) * 1000), number, end)
        for number, interval in enumerate(intervals)
        for end, frame in enumerate(interval.span)
    )
    slots, order = {}, SubElement(document, "TIME_ORDER")
    for count, (time, number, end) in enumerate(edges, 1):
        slots[number, end] = f"ts{count}"
        SubElement(order, "TIME_SLOT", TIME_SLOT_ID=f"ts{count}", TIME_VALUE=str(time))
    tiers = {
        action: SubElement(document, "TIER", LINGUISTIC_TYPE_REF="action", TIER_ID=action)
        for action in actions
    }
    for number, interval in enumerate(intervals):
        annotation = SubElement(
            SubElement(tiers[interval.action], "ANNOTATION"),
            "ALIGNABLE_ANNOTATION",
            ANNOTATION_ID=f"a{number + 1}",
            TIME_SLOT_REF1=slots[number, 0],
            TIME_SLOT_REF2=slots[number, 1],
        )
        SubElement(annotation, "ANNOTATION_VALUE").text = interval.action
    SubElement(
        document,
        "LINGUISTIC_TYPE",
        GRAPHIC_REFERENCES="false",
        LINGUISTIC_TYPE_ID="action",
        TIME_ALIGNABLE="true",
    )
    return document
