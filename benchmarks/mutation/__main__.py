"""Run the search on mutants of right models: python -m benchmarks.mutation [MODEL...]

`survivors.toml` has the examination of each mutant that the search does not catch.
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
import tomllib
from collections import Counter
from contextlib import nullcontext
from pathlib import Path

from benchmarks.measuring import seconds, table
from benchmarks.mutation.mutants import MODELS, mutants
from compare.api import run_check
from compare.catalogue import PROBLEMS
from compare.runs import Limits
from compare.search.request import Request

EACH_KIND = 9
RIGHT_SECONDS = 5  # for a mutant that is known to be right, which a search must not accuse
EXAMINED = tomllib.loads(Path(__file__).with_name("survivors.toml").read_text())
ENDINGS = ("caught", "crashes", "survives, and is right", "survives, and is wrong", "not examined")


def search(mutant, folder, search_seconds):
    """The verdict of the default search, stopped at its first wrong answer, and its time."""
    path = Path(folder, "mutant.py")
    path.write_text(mutant.source)
    problem = PROBLEMS[mutant.model.partition("_")[0]]
    request = Request(problem, Limits(), shrink_seconds=0, search_seconds=search_seconds)
    started = time.perf_counter()

    def until_a_failure(outcomes, total):
        for outcome in outcomes:
            yield outcome
            if outcome.verdict in ("wrong", "disagree", "error"):
                return

    report = run_check(request, [f"{path}:{mutant.model}"], until_a_failure)
    return report.verdict, time.perf_counter() - started


def ending(mutant, verdict):
    if verdict in ("wrong", "disagree", "error"):
        return "crashes" if verdict == "error" else "caught"
    examined = EXAMINED.get(mutant.model, {}).get(mutant.change, "")
    return {"right": ENDINGS[2], "wrong": ENDINGS[3]}.get(examined.partition(":")[0], ENDINGS[4])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=MODELS)
    parser.add_argument("--search-time", type=float, default=30)
    parser.add_argument(
        "--log", type=Path, help="JSON lines; mutants that it has are not run again"
    )
    arguments = parser.parse_args()
    lines = (
        arguments.log.read_text().splitlines() if arguments.log and arguments.log.exists() else []
    )
    done = {(model, change): rest for model, change, *rest in map(json.loads, lines)}
    tally, times = {}, []
    with tempfile.TemporaryDirectory() as folder:
        for mutant in (m for m in mutants(EACH_KIND) if m.model in arguments.models):
            key = mutant.model, mutant.change
            if key not in done:
                done[key] = search(
                    mutant,
                    folder,
                    RIGHT_SECONDS
                    if ending(mutant, "agree") == ENDINGS[2]
                    else arguments.search_time,
                )
                with arguments.log.open("a") if arguments.log else nullcontext(sys.stderr) as log:
                    print(json.dumps([*key, *done[key]]), file=log)
            verdict, wall = done[key]
            tally.setdefault(mutant.kind, Counter())[ending(mutant, verdict)] += 1
            times += [wall] * (ending(mutant, verdict) == "caught")
    tally["all"] = sum(tally.values(), Counter())
    rows = [[kind, each.total(), *(each[name] for name in ENDINGS)] for kind, each in tally.items()]
    print(table(["Change", "Mutants", *ENDINGS], rows))
    print(
        f"Time to a catch: median {seconds(statistics.median(times))}, most {seconds(max(times))}"
    )


if __name__ == "__main__":
    main()
