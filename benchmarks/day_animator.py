"""An animator's day in the real window: from the first run, a portrait phone clip to a match for Blender.

It starts as after installing, with no compiled kernels; `--compiled` keeps them. The clip's tracks and
CMU's index come from the ordinary cache, and the first run makes them.
"""

import os
import sys
import tempfile

from days import live

from support import real_data, report

SQUAT = 292, 419


def first_run(user):
    def found():
        return user.window.view and user.workspace.finder.detail

    with user.step("first run, to the demo's results"):
        yield found
    with user.step("play the demo", timed=False):
        yield from user.settle()
        yield from user.press("Space")
        yield 1
        yield from user.press("Space")


def find(user):
    with user.step("drop the clip"):
        yield from user.drop(real_data() / "video/truth3d/opencap/squat/cam0.mov")
        yield from user.settle()
    with user.step("drop CMU"):
        yield from user.drop(real_data() / "mocap/cmu")
        yield from user.settle()
    search = user.workspace
    with user.step("mark one squat", timed=False):
        for frame, key in zip((SQUAT[0], SQUAT[1] - 1), "IO", strict=True):
            search.bench.playhead.seek(frame)
            yield from user.press(key)
    with user.step("first search"):
        yield from user.press("Return")
        yield lambda: search.finder.detail
    with user.step("look through the results", timed=False):
        yield from user.press("Space", "G")
        for _ in range(6):
            yield 0.3
            yield from user.press("PgDown")
        yield from user.press("G", "Space")
        yield from user.settle()


def refine(user):
    search = user.workspace

    def squats():
        return sum("squat" in each.match.description.lower() for each in search.finder.found.aligned[:10])

    before = squats()
    with user.step("three wrong marks"):
        for _ in range(3):
            yield from user.press("N")
            yield from user.settle()
    with user.step("type a word"):
        yield from user.click(search.results.words)
        yield from user.press(*"SQUAT", "Return")
        yield from user.settle()
    with user.step("two right marks"):
        for _ in range(2):
            yield from user.press("Y")
            yield from user.settle()
        search.results.words.clear()
        yield from user.settle()
    report("Animator: takes described as squats in the first ten", f"{before}, then {squats()} (2 marked)")
    with user.step("list the marked results"):
        yield from user.press("R")
        yield from user.settle()


def check(user):
    search = user.workspace
    with user.step("scrub the path", timed=False):
        warp, match = search.alignment.warp, search.finder.current.match
        yield from user.drag(
            warp, *(warp.position_of(*match.path[step]) for step in (2, len(match.path) // 2))
        )
    with user.step("pin two frames"):
        yield from user.press("Shift+Up", "Shift+Up", "P")
        yield from user.settle()
    with user.step("compare with the match"):
        yield from user.press("Shift+C")
        yield from user.settle()
    with user.step("play the comparison", timed=False):
        yield from user.press("Space")
        yield 1.5
    with user.step("back to the search", timed=False):
        yield from user.press("C")
        yield from user.settle()


def export(user):
    for title, action, name in (
        ("export the warped match", "export_warped", "match"),
        ("film the panels", "export_panels", "panels"),
    ):
        with user.step(title):
            yield from user.run(action, user.scratch / name)
            yield from user.settle()
    assert {"match.glb", "panels.mp4"} <= {path.name for path in user.scratch.iterdir()}


def day(user):
    for part in (first_run, find, refine, check, export):
        yield from part(user)
        assert not user.window.problems.text, user.window.problems.text


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as kernels:
        if "--compiled" not in sys.argv:
            os.environ["NUMBA_CACHE_DIR"] = kernels
        live("Animator", day)
