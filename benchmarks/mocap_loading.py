"""How fast takes are read and reduced to the canonical body, on one core, beside pybvh."""

import statistics
import time
import warnings

import pybvh

from motrellis.core.motion.loading import find_takes, load_take
from support import real_data, report


def cpu_seconds(work, paths):
    times = []
    for path in paths:
        started = time.process_time()
        work(path)
        times.append(time.process_time() - started)
    return times


def ours(path):
    return load_take(path).body()


def theirs(path):
    return pybvh.read_bvh_file(path).node_positions()


def main():
    warnings.simplefilter("ignore")
    mocap = real_data() / "mocap"
    cmu, amc = find_takes(mocap / "cmu"), find_takes(mocap / "originals" / "cmu_amc")
    ours(cmu[0])

    times = cpu_seconds(ours, cmu)
    report(f"All {len(cmu):,} CMU takes, 24 fps BVH", f"{sum(times):.1f} s", "well under 60 s")
    report("  the median take", f"{1000 * statistics.median(times):.1f} ms")
    sample = cmu[::10]
    every_joint = sum(cpu_seconds(lambda path: load_take(path).positions(), sample))
    peer = sum(cpu_seconds(theirs, sample))
    report("Every tenth take, all joints", f"{every_joint:.2f} s")
    report("  pybvh", f"{peer:.2f} s, {peer / every_joint:.1f}× as long")

    frames = sum(len(ours(path)) for path in amc)
    rate = 10 * frames / sum(cpu_seconds(ours, amc * 10))
    report("120 fps AMC", f"{rate:,.0f} frames a second, {rate / 120:,.0f}× real time")


if __name__ == "__main__":
    main()
