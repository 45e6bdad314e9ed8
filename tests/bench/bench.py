"""Times whole herdsim processes. Each suite_NAME.py beside this file has a run(bench)."""

import argparse
import importlib
import sys
import tempfile
from pathlib import Path

from harness import HERE, Bench


def main() -> int:
    suites = sorted(path.stem.removeprefix("suite_") for path in HERE.glob("suite_*.py"))
    parser = argparse.ArgumentParser(prog="tests/bench/run", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"of {', '.join(suites)} (all)")
    parser.add_argument("--herdsim", type=Path, required=True, help="the program to time")
    parser.add_argument("--repeats", type=int, default=5, help="runs to take the median of (5)")
    parser.add_argument("--bare-loop", type=Path, help="the yardstick, as a program or a C file")
    parser.add_argument("--bare-service", type=Path, help="the same for the `service` case")
    parser.add_argument(
        "--peer",
        action="append",
        default=[],
        metavar="CASE:NAME=COMMAND",
        help="also time this command beside a case, as in 'cluster:Cimba=./models cluster'",
    )
    options = parser.parse_args()
    for name in set(options.suites) - set(suites):
        parser.error(f"unknown suite {name}")

    with tempfile.TemporaryDirectory(prefix="herdsim-bench-") as scratch:
        bench = Bench(options.herdsim, Path(scratch), options.repeats, options.peer)
        bench.yardstick = bench.prepare_yardstick(options.bare_loop)
        bench.service_yardstick = bench.prepare_yardstick(options.bare_service)
        for name in options.suites or suites:
            print(f"\n{name}")
            with tempfile.TemporaryDirectory(dir=scratch) as own:
                bench.scratch = Path(own)
                importlib.import_module(f"suite_{name}").run(bench)
    return 1 if bench.misses else 0


if __name__ == "__main__":
    sys.exit(main())
