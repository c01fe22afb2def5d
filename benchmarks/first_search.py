"""The search command on an indexed CMU, with numba's cache empty as after installing, and then full."""

import os
import resource
import subprocess
import sys
import tempfile

from support import real_data, report, seconds


def cpu_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


if __name__ == "__main__":
    cmu, motrellis = real_data() / "mocap/cmu", [sys.executable, "-m", "motrellis.main"]
    subprocess.run([*motrellis, "index", cmu], check=True, capture_output=True)
    search = [*motrellis, "search", cmu / "02/02_01.bvh", "--library", cmu]
    with tempfile.TemporaryDirectory() as kernels:
        os.environ["NUMBA_CACHE_DIR"] = kernels
        for name in "the first search after installing", "the next":
            before = cpu_seconds()
            spent = seconds(lambda: subprocess.run(search, check=True, capture_output=True))
            report(name, f"{spent:.1f} s ({cpu_seconds() - before:.1f} s of CPU)")
