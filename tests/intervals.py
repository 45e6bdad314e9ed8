"""Measures how often default intervals and gates are right on M/M/1: intervals.py PROGRAM [SEEDS]

It prints the table of docs/accuracy.md, which rests on 200 seeds. It fails if the intervals clearly
hold the exact answer less than 90% of the time, or a wrong gate clearly passes more than 2.5%.
"""

import json
import math
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SERVICE_RATE = 100
LOADS = [0.5, 0.9, 0.95]
MEASURED_SECONDS = [10, 60]
WARMUP_SECONDS = 120

# The response time is exponential, so each figure is a multiple of its mean.
MULTIPLES = {"latency_mean": 1.0, "latency_p99": math.log(100), "latency_p999": math.log(1000)}


@dataclass
class Tally:
    runs: int = 0
    covered: int = 0
    bounded: int = 0
    wrong_passes: int = 0


def run(program: str, scenario: dict[str, Any]) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "queue.yaml").write_text(json.dumps(scenario), encoding="utf-8")
        command = [program, "run", "queue.yaml", "--format", "json"]
        process = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=False)
    return json.loads(process.stdout)["variants"]


def measure(program: str, load: float, seconds: int, seeds: int) -> dict[str, Tally]:
    exact = {name: multiple / (SERVICE_RATE * (1 - load)) for name, multiple in MULTIPLES.items()}
    wrong_gates = [f"w.{name} < {value / 1.1:.9f}s" for name, value in exact.items()]
    tallies = {name: Tally() for name in exact}
    for seed in range(1, seeds + 1):
        scenario = {
            "seed": seed,
            "duration": f"{WARMUP_SECONDS + seconds}s",
            "warmup": f"{WARMUP_SECONDS}s",
            "workloads": {"w": {"to": "db", "rate": f"{SERVICE_RATE * load:g}/s"}},
            "tiers": {
                "db": {"kind": "store", "workers": 1, "service_time": {"exponential": "10ms"}}
            },
            "variants": {"plain": {}, "gated": {"gates": wrong_gates}},
        }
        plain, gated = run(program, scenario)
        for (name, tally), gate in zip(tallies.items(), gated["gates"]):
            interval = plain["metrics"][f"w.{name}"]
            high = math.inf if interval["high"] is None else interval["high"]
            tally.runs += 1
            tally.covered += interval["low"] <= exact[name] <= high
            tally.bounded += high < math.inf
            tally.wrong_passes += gate["verdict"] == "pass"
    return tallies


def is_clearly_more_often(count: int, runs: int, chance: float) -> bool:
    """Whether so many would come about less than once in a thousand times."""
    as_many = range(count, runs + 1)
    log_binomial = [
        math.log(math.comb(runs, k)) + k * math.log(chance) + (runs - k) * math.log1p(-chance)
        for k in as_many
    ]
    return sum(map(math.exp, log_binomial)) < 0.001


def is_right(tallies: list[Tally]) -> bool:
    runs = sum(tally.runs for tally in tallies)
    misses = runs - sum(tally.covered for tally in tallies)
    wrong_passes = sum(tally.wrong_passes for tally in tallies)
    return not (
        is_clearly_more_often(misses, runs, 0.1) or is_clearly_more_often(wrong_passes, runs, 0.025)
    )


def main() -> int:
    program = str(Path(sys.argv[1]).resolve())
    seeds = int(sys.argv[2]) if len(sys.argv) > 2 else 5
    print("| Load | Measured for | Metric | Holds the answer | Has both ends | Wrong gate passes |")
    print("|---" * 6 + "|")
    by_metric: dict[str, list[Tally]] = {name: [] for name in MULTIPLES}
    for load in LOADS:
        for seconds in MEASURED_SECONDS:
            for name, tally in measure(program, load, seconds, seeds).items():
                by_metric[name].append(tally)
                counts = [tally.covered, tally.bounded, tally.wrong_passes]
                shares = " | ".join(f"{count / tally.runs:.1%}" for count in counts)
                print(f"| {load:.0%} | {seconds} s | `{name}` | {shares} |", flush=True)
    return 0 if all(map(is_right, by_metric.values())) else 1


if __name__ == "__main__":
    sys.exit(main())
