"""BABEL's JSON: a record a sequence, with labels in seconds. Extra keys hold rates and notes."""

import json
import uuid
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from ...errors import FileError
from ...files import replacing
from ...json_file import Rate, Seconds, read_json
from ..catalogue import Catalogue
from ..clock import MILLISECONDS, Clock, convert_all, milliseconds
from ..intervals import Interval, by_take
from ..labelset import LabelSet, Status, TakeRecord, some_of
from .rates import require_clocks, stated_rates


class _Label(BaseModel):
    raw_label: str | None = None
    proc_label: str | None = None
    act_cat: list[str] | None = None
    start_t: Seconds | None = None
    end_t: Seconds | None = None

    def actions(self) -> list[str]:
        names = self.act_cat or [self.proc_label or self.raw_label or ""]
        return [name.strip() for name in names if name.strip()]


class _Annotation(BaseModel):
    labels: list[_Label]
    mul_act: bool = False


class _Sequence(BaseModel):
    feat_p: str
    dur: Seconds
    seq_ann: _Annotation | None = None
    frame_ann: _Annotation | None = None
    # BABEL's "extra" files hold a list, with an entry an annotator.
    seq_anns: list[_Annotation] | None = None
    frame_anns: list[_Annotation] | None = None
    fps: Rate | None = None
    file_fps: Rate | None = None
    status: Status = Status.DONE
    note: str = ""
    comment: str = ""


def read_babel(path: Path, takes: Catalogue) -> LabelSet:
    intervals, records, untimed, repeated = [], {}, [], []
    for key, sequence in read_json(path, dict[str, _Sequence], "BABEL's JSON").items():
        take = sequence.feat_p.removesuffix("_poses.npz").removesuffix("_stageii.npz")
        dense = sequence.frame_ann or next(iter(sequence.frame_anns or []), None)
        whole = sequence.seq_ann or next(iter(sequence.seq_anns or []), None)
        if take in records or len(sequence.frame_anns or []) > 1:
            repeated.append(take)
        if take in records:
            continue
        if dense:
            timed = [(label, label.start_t, label.end_t) for label in dense.labels]
        elif whole and not whole.mul_act:
            timed = [(label, 0.0, sequence.dur) for label in whole.labels]
        else:
            untimed.append(take)
            continue
        clock = Clock(sequence.fps, file_fps=sequence.file_fps) if sequence.fps else MILLISECONDS
        for number, (label, start, stop) in enumerate(timed, 1):
            if start is None or stop is None or stop < start or not label.actions():
                raise FileError(
                    path, f"label {number} of sequence {key} needs a name, and an end_t after its start_t"
                )
            (span,) = convert_all([milliseconds(start, stop)], MILLISECONDS, clock)
            intervals += [Interval(take, action, *span) for action in label.actions()]
        clock = replace(clock, frame_count=max(clock.frame(sequence.dur), 0) or None)
        records[take] = TakeRecord(sequence.status, sequence.note, sequence.comment, clock)
    notices = [f"Sequences whose actions have no times were left out: {some_of(untimed)}."] if untimed else []
    if repeated:
        notices.append(f"Only the first annotation was read of {some_of(repeated)}.")
    return LabelSet([], intervals, records, notices)


def write_babel(labels: LabelSet, path: Path, takes: Catalogue) -> list[str]:
    lengths, intervals = labels.lengths(), by_take(labels.intervals)
    sequences = {}
    for number, (take, clock) in enumerate(require_clocks(labels).items()):
        record, own = labels.takes[take], intervals.get(take, [])
        actions = list(dict.fromkeys(interval.action for interval in own))
        timed = [
            _label(interval.action, interval)
            | {
                "start_t": round(clock.seconds(interval.start), 6),
                "end_t": round(clock.seconds(interval.stop), 6),
            }
            for interval in own
        ]
        extras = stated_rates(clock) | {
            "status": record.status,
            "note": record.note,
            "comment": record.comment,
        }
        sequences[str(number)] = {
            "babel_sid": number,
            "feat_p": take,
            "dur": round(clock.seconds(lengths[take]), 6),
            "seq_ann": {
                "mul_act": len(actions) > 1,
                "labels": [_label(action, (take, action)) for action in actions],
            },
            "frame_ann": {"mul_act": len(actions) > 1, "labels": timed},
        } | {key: value for key, value in extras.items() if value}
    with replacing(path) as partial:
        partial.write_text(json.dumps(sequences, indent=1) + "\n", encoding="utf-8")
    return []


def _label(action: str, identity: tuple[object, ...]) -> dict[str, object]:
    segment = str(uuid.uuid5(uuid.NAMESPACE_OID, ascii(tuple(identity))))
    return {"raw_label": action, "proc_label": action, "seg_id": segment, "act_cat": [action]}
