"""Each feature on a small and a large input: as a command, first and again, and as a call in a program.

It starts as after installing, with an empty cache and no compiled kernels, and goes down the table.
"""

import csv
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import motrellis
from support import empty_user_folders, real_data, report_table, seconds

DATA, OWN_LABELS = real_data(), Path(__file__).resolve().parent / "court_labels"
CMU, HDM05, CLIPS = DATA / "mocap/cmu", DATA / "mocap/hdm05", DATA / "court/clips"
V3DR = DATA / "mocap/v3dr/cmu-annotation-24fps.csv"
SHORT_TAKE, LONG_TAKE, OTHER_LONG_TAKE = CMU / "09/09_01.bvh", CMU / "15/15_07.bvh", CMU / "55/55_28.bvh"
PHONE, GAME = DATA / "video/truth3d/opencap/walk/cam1.mov", CLIPS / "nba_ind_nyk.mp4"
GAME_BOXES = OWN_LABELS / "nba_ind_nyk.boxes.csv"


def convert(take, output):
    return ["convert", take, output], partial(motrellis.convert, take, output)


def index(library):
    return ["index", library], partial(motrellis.open_library, library, features="encoder")


def search(query, library):
    return ["search", query, "--library", library], partial(motrellis.search, query, library)


def track(video, output, boxes=()):
    command = ["track", video, "-o", output, *(["--boxes", boxes] if boxes else [])]
    return command, lambda: motrellis.save_tracks(motrellis.track(video, boxes=boxes), output)


def calibrate(video, court, output):
    clicks = OWN_LABELS / f"{video.stem}.clicks.csv"
    command = ["calibrate", video, "--court", court, "--clicks", clicks, "-o", output]
    return command, lambda: motrellis.save_calibration(
        motrellis.calibrate(video, court, clicks), court, output
    )


def reconstruct(video, output, **given):
    options = [word for name, path in given.items() for word in (f"--{name}", path)]
    command = ["reconstruct", video, "--library", CMU, *options, "-o", output]
    return command, lambda: motrellis.save_scene(motrellis.reconstruct(video, CMU, **given), output)


def compare(first, second):
    return ["compare", first, second], partial(motrellis.compare, first, second)


def convert_labels(labels, output):
    command = ["labels", "convert", labels, output, "--library", CMU]
    return command, lambda: motrellis.save_labels(motrellis.load_labels(labels, CMU), output, CMU)


def agree(first, second):
    command = ["labels", "agree", first, second, "--library", CMU]
    return command, partial(motrellis.label_agreement, first, second, CMU)


def suggest(labels):
    return ["labels", "suggest", labels, "--library", CMU], partial(motrellis.suggest_labels, labels, CMU)


def train(examples, output):
    command = ["recognize", "train", examples, "-o", output]
    return command, partial(motrellis.train_recognizer, examples, output=output)


def recognize(model, clip):
    return ["recognize", "predict", model, clip], partial(motrellis.recognize, clip, model)


def propose(model, take):
    return ["recognize", "propose", model, take], partial(motrellis.find_actions, take, model)


def write_examples(folder, each):
    for action in {take.stem.split("_")[2] for take in HDM05.glob("*.bvh")}:
        (folder / action).mkdir(parents=True)
        for take in sorted(HDM05.glob(f"*_{action}_*.bvh"))[:each]:
            shutil.copy(take, folder / action)
    return folder


def write_few_labels(path):
    command = [sys.executable, "-m", "motrellis.main", "labels", "convert", V3DR, path, "--to", "intervals"]
    subprocess.run([*command, "--library", CMU], check=True, capture_output=True)
    rows = list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows[::20])
    return path


def features(out):
    yield "convert a take of 1 s", convert(SHORT_TAKE, out / "short.glb")
    yield "convert CMU's longest", convert(LONG_TAKE, out / "long.glb")
    yield "index HDM05, 287 takes", index(HDM05)
    yield "index CMU, 2,494 takes", index(CMU)
    yield "search HDM05 with a take of 1 s", search(SHORT_TAKE, HDM05)
    yield "search CMU with it", search(SHORT_TAKE, CMU)
    yield "track one person in a phone clip", track(PHONE, out / "phone.npz")
    yield "search CMU with that clip", search(PHONE, CMU)
    yield "track eleven in 309 frames", track(GAME, out / "game.npz", GAME_BOXES)
    yield "calibrate a rally", calibrate(CLIPS / "badminton_rally.mp4", "badminton", out / "rally.json")
    yield "calibrate the 309 frames", calibrate(GAME, "nba", out / "game.json")
    yield "reconstruct the one", reconstruct(PHONE, out / "phone.glb")
    given = {"tracks": out / "game.npz", "cameras": out / "game.json"}
    yield "reconstruct the eleven", reconstruct(GAME, out / "game.glb", **given)
    yield "compare takes of 1 s", compare(SHORT_TAKE, CMU / "09/09_02.bvh")
    yield "compare CMU's two longest", compare(LONG_TAKE, OTHER_LONG_TAKE)
    few = write_few_labels(out / "few.csv")
    yield "convert a twentieth of V3DR's labels", convert_labels(few, out / "few.json")
    yield "convert all of them", convert_labels(V3DR, out / "all.json")
    yield "agreement of the two", agree(few, V3DR)
    yield "suggest from the twentieth", suggest(few)
    yield "train a recognizer on 33 takes", train(write_examples(out / "few", 3), out / "few.recognizer")
    yield "train on 287", train(write_examples(out / "all", None), out / "all.recognizer")
    yield "recognize the phone clip", recognize(out / "all.recognizer", PHONE)
    yield "propose in CMU's longest take", propose(out / "all.recognizer", LONG_TAKE)


def run(command):
    outcome = subprocess.run(
        [sys.executable, "-m", "motrellis.main", *command], capture_output=True, text=True
    )
    if outcome.returncode:
        sys.exit(outcome.stderr)


def main():
    rows = {}
    with empty_user_folders() as scratch:
        os.environ["NUMBA_CACHE_DIR"] = str(scratch / "kernels")
        for name, (command, call) in features(scratch):
            first, again = (seconds(partial(run, command)) for _ in range(2))
            call()
            rows[name] = {"first command, s": first, "again, s": again, "API again, ms": 1000 * seconds(call)}
            print(name, rows[name], file=sys.stderr)
    report_table(rows)


if __name__ == "__main__":
    main()
