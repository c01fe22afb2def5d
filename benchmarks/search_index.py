"""Building V3DR's index from the files: time, memory, size, and the rate on 120 fps AMC."""

import re
import resource
import shutil
import sys
import time

from motrellis.core.evaluation.v3dr import listed_takes
from motrellis.core.features.choices import load_feature
from motrellis.core.motion.loading import find_takes
from motrellis.core.retrieval.index import open_index
from motrellis.core.retrieval.library import Library
from support import empty_user_folders, real_data, report, seconds

AMC_REPEATS = 40
CMU_HOURS = 9


def build(folder):
    started = time.perf_counter()
    library = Library.open(folder)
    read = time.perf_counter()
    index = open_index(library, feature=load_feature("pose"))
    assert not library.failures, library.failures
    return index, read - started, time.perf_counter() - read


def v3dr(folder):
    names = listed_takes(real_data() / "mocap/v3dr")
    folder.mkdir()
    for path in find_takes(real_data() / "mocap/cmu"):
        if path.stem in names:
            shutil.copy(path, folder)
    index, reading, describing = build(folder)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    times = f"{reading + describing:.1f} s ({reading:.1f} reading, {describing:.1f} describing)"
    report(f"building the index of {len(index.library.takes)} takes", times, "180 s")
    report("peak memory, mapped pages included", f"{peak / 1e6:.0f} MB", "2,000 MB beyond the mapped file")
    report("size of the index", f"{index.size_bytes / 1e6:.0f} MB")
    report("opening it again", f"{seconds(lambda: build(folder)):.2f} s")


def amc(folder):
    """The few AMC files at hand are repeated, each with its first position moved so that it is no copy."""
    shutil.copytree(real_data() / "mocap/originals/cmu_amc", folder)
    for path in find_takes(folder):
        text = path.read_text()
        for repeat in range(1, AMC_REPEATS):
            moved = re.sub(r"(?m)^root \S+", f"root {repeat}", text, count=1)
            path.with_stem(f"{path.stem}{repeat:02d}").write_text(moved)
    index, reading, describing = build(folder)
    takes, spent = index.library.takes, reading + describing
    assert len({take.motion for take in takes}) == len(takes)
    frames = sum(take.frame_count for take in takes)
    megabytes = sum(path.stat().st_size for path in find_takes(folder)) / 1e6
    report(
        f"120 fps AMC, {len(takes)} files", f"{frames / spent:,.0f} frames/s, {megabytes / spent:.0f} MB/s"
    )
    report(
        f"so CMU's {CMU_HOURS} hours as AMC would take", f"{CMU_HOURS * 3600 * 120 * spent / frames:.0f} s"
    )


if __name__ == "__main__":
    with empty_user_folders() as scratch:
        v3dr(scratch / "v3dr")
        amc(scratch / "amc")
