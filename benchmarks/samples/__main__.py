"""Whole calls from one sample: `python -m benchmarks.samples known|blind|right [SEED]`."""

import math
import statistics
import sys
import time

from benchmarks.samples.speed import files
from solvetwice import crosscheck

SECONDS = 30


def whole_calls(folder, seed):
    for title, rivals in (("beside reference", ["reference"]), ("alone", [])):
        times = []
        for file, found in files(folder):
            for name in found["REVEALING"]:
                started, methods = time.monotonic(), [found[each] for each in (name, *rivals)]
                report = crosscheck(found["SAMPLE"], methods, search_time=SECONDS, seed=seed)
                times.append(time.monotonic() - started if report.verdict == "wrong" else math.inf)
                said = " ".join(each.diagnosis or "" for each in report.counterexamples)
                print(
                    f"{file}.{name}: {report.verdict}, {times[-1]:.1f} s; {said[:400]!r}",
                    flush=True,
                )
        refuted = sum(map(math.isfinite, times))
        print(f"{title}: {refuted} of {len(times)}, median {statistics.median(times):.1f} s")


def right_models(seed):
    for file, found in (*files("known"), *files("blind")):
        if "right_fancy" in found:
            methods = [found["right_fancy"], found["reference"]]
            report = crosscheck(found["SAMPLE"], methods, search_time=SECONDS, seed=seed)
            print(f"{file}: {report.summary}", *report.assumptions, sep="\n  ", flush=True)


if __name__ == "__main__":
    section, seed = sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 0
    if section == "right":
        right_models(seed)
    else:
        whole_calls(section, seed)
