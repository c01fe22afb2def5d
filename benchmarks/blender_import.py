"""Exports takes and a scene, imports them in Blender with its default settings, and compares the joints.

It uses `blender`, or else the Python with Blender's `bpy` module that is given as the argument. The same file
runs inside Blender, to do the importing.
"""

import json
import subprocess
import sys
from pathlib import Path

JOINTS_OF_ARMATURES = "found.json"


def inside_blender(folder):
    import bpy

    found = {}
    for title, job in json.loads((folder / "jobs.json").read_text()).items():
        bpy.ops.wm.read_factory_settings(use_empty=True)
        try:
            for file in job["files"]:
                importer = bpy.ops.import_anim.bvh if file.endswith(".bvh") else bpy.ops.import_scene.gltf
                importer(filepath=file, **job["options"])
        except RuntimeError as error:
            found[title] = {"error": next(line for line in str(error).splitlines()[::-1] if "Error" in line)}
            continue
        scene = bpy.context.scene
        first, last = max((action.frame_range for action in bpy.data.actions), key=lambda span: span[1])
        armatures = sorted(
            (each for each in scene.objects if each.type == "ARMATURE"), key=lambda each: each.name
        )
        poses = []
        for share in job["shares"]:
            frame = first + share * (last - first)
            scene.frame_set(int(frame), subframe=frame % 1)
            bones = [
                [rig.matrix_world @ rig.pose.bones[name].head for name in job["bones"]] for rig in armatures
            ]
            poses.append([[list(place) for place in person] for person in bones])
        found[title] = {"seconds": (last - first) * scene.render.fps_base / scene.render.fps, "poses": poses}
    (folder / JOINTS_OF_ARMATURES).write_text(json.dumps({"version": bpy.app.version_string, **found}))


def scene_of(takes):
    """Takes side by side as one scene of 50 frames."""
    import numpy as np

    from motrellis.core.motion.posing import take_of
    from motrellis.core.trellis.scene import Scene

    bodies = [
        take_of(take.body()[1:200:4], 30).body() + np.array([2 * n, 0, 0]) for n, take in enumerate(takes)
    ]
    people, none = tuple(range(len(takes))), np.full((len(takes), 50), -1)
    labels = tuple(f"Person {person}" for person in people)
    return Scene(
        people, labels, np.array(bodies), np.arange(50) / 30, 30.0, (0, 0), (), True, (), none, none, none > 0
    )


def exports(folder):
    """Titles, files, import options and the takes that they should show."""
    from motrellis.core.motion.loading import load_take, save_take
    from motrellis.core.motion.retime import at_rate
    from motrellis.core.trellis.export import save_scene
    from support import real_data

    sources = ["originals/cmu_amc/02/02_01.amc", "dialects/c3d_cmu/02_01.c3d", "dialects/bvh_fair1/dab.bvh"]
    sources.append("dialects/glb/m2m-custom-animtion-success.glb")
    takes = {Path(source).name: load_take(real_data() / "mocap" / source) for source in sources}
    scene = scene_of(list(takes.values())[:3])
    for suffix, fps, options in (
        (".glb", None, {}),
        (".bvh", 24, {}),
        (".bvh", None, {}),
        (".bvh", None, {"update_scene_fps": True}),
    ):
        how = f"{suffix} at {f'{fps} fps' if fps else 'its own rate'}{', Update Scene FPS' * bool(options)}"
        for name, take in takes.items():
            take, path = at_rate(take, fps) if fps else take, folder / f"{name}-{fps}{suffix}"
            save_take(take, path)
            yield f"{name} as {how}", [path], options, [take]
        files = save_scene(scene, folder / f"scene-{fps}{suffix}", fps)
        yield f"3 people as {how}", files, options, [scene.take(person, fps) for person in scene.people]


def main():
    import numpy as np

    from support import empty_user_folders, report

    with empty_user_folders() as folder:
        jobs, expected = {}, {}
        for title, files, options, takes in exports(folder):
            skeleton, last = takes[0].skeleton, takes[0].frame_count - 1
            frames = np.linspace(0, last, 6).astype(int)
            jobs[title] = {
                "files": list(map(str, files)),
                "options": options,
                "shares": (frames / last).tolist(),
                "bones": [skeleton.names[joint] for joint in skeleton.rig.limbs],
            }
            expected[title] = (
                np.stack([take.body(frames)[:, 3:] for take in takes], axis=1),
                last / takes[0].fps,
            )
        (folder / "jobs.json").write_text(json.dumps(jobs))
        command = ["blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python"]
        command = sys.argv[1:] or command
        # Debian's Blender would take a virtual environment on the path for its own Python.
        run = subprocess.run(
            [*command, __file__, "--", folder],
            capture_output=True,
            text=True,
            env={"PATH": "/usr/bin:/bin", "HOME": str(folder)},
        )
        if run.returncode:
            sys.exit(run.stdout[-2000:] + run.stderr[-2000:])
        found = json.loads((folder / JOINTS_OF_ARMATURES).read_text())
    report("Blender", found["version"])
    for title, (poses, seconds) in expected.items():
        if "error" in found[title]:
            report(title, f"the importer failed: {found[title]['error']}")
            continue
        error = np.linalg.norm(np.array(found[title]["poses"]) - poses, axis=-1).max() * 1000
        report(
            title, f"worst joint {error:.2f} mm off, plays at {seconds / found[title]['seconds']:.3f}× speed"
        )


if __name__ == "__main__":
    if "--" in sys.argv:
        inside_blender(Path(sys.argv[-1]))
    else:
        main()
