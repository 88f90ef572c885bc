"""Measure us beside the peers: python -m benchmarks.run [--write] [SECTION...]

It prints Markdown tables and redraws the plots. With --write the tables replace those in
docs/performance.md, which has the main ones.
"""

import argparse
import re

from benchmarks import cut, domination, harness, tiling, tooling, waiting
from benchmarks.measuring import HERE
from benchmarks.samples import peers, speed

PAGE = HERE.parent / "docs" / "performance.md"
SECTIONS = {
    section.__name__.replace("_", "-"): section
    for section in (
        tiling.tiling_scaling,
        tiling.tiling_cases,
        cut.cut_scaling,
        cut.cut_cases,
        cut.cut_large,
        cut.cut_paths,
        cut.cut_path_models,
        domination.domination_scaling,
        domination.domination_cases,
        domination.domination_variants,
        domination.domination_others,
        domination.domination_pace,
        peers.sample_peers,
        speed.sample_rate,
        speed.sample_growth,
        waiting.start_up,
        waiting.large_inputs,
        waiting.large_output,
        tooling.tooling_cases,
        tooling.sweep_rate,
        tooling.reading_growth,
        harness.harness_cases,
    )
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"some of {', '.join(SECTIONS)}")
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section {', '.join(unknown)}")
    for name in arguments.sections or SECTIONS:
        if (text := SECTIONS[name]()) is None:
            print(f"## {name}\n\nSkipped: its instances are not here.\n")
            continue
        print(f"## {name}\n\n{text}", flush=True)
        if arguments.write and f"<!-- {name} -->" in PAGE.read_text():
            before, _, after = re.split(f"<!-- /?{name} -->", PAGE.read_text())
            PAGE.write_text(f"{before}<!-- {name} -->\n{text}<!-- /{name} -->{after}")


if __name__ == "__main__":
    main()
