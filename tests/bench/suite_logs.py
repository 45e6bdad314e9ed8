"""Plays logs in each text format through a cache of 100,000 entries, as the trace suite does.

Each file is played whole and as its first quarter, to show that memory does not grow with it.
"""

import itertools
import json
import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness import HERE, Bench

ROWS, RATE, KEYS = 2_000_000, 1000, 1_000_000
START = 1_714_564_800
AGENT = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko)"


@dataclass(frozen=True)
class Row:
    second: int
    microsecond: int
    url: str
    size: int
    client: str

    def date(self, spelling: str) -> str:
        return time.strftime(spelling, time.gmtime(self.second))

    def iso_date(self) -> str:
        return f"{self.date('%Y-%m-%dT%H:%M:%S')}.{self.microsecond:06}Z"


def access_log(row: Row) -> str:
    date = row.date("%d/%b/%Y:%H:%M:%S +0000")
    return f'{row.client} - - [{date}] "GET {row.url} HTTP/1.1" 200 {row.size} "-" "{AGENT}"'


def alb(row: Row) -> str:
    return (
        f"https {row.iso_date()} app/lb/50dc {row.client}:2817 10.0.0.1:80 0.000 0.001 0.000 200 "
        f'200 34 {row.size} "GET https://www.example.com:443{row.url} HTTP/1.1" "{AGENT}" ECDHE '
        f'TLSv1.2 arn:aws:x "Root=1-58" "-" "-" 0 {row.iso_date()} "forward" "-" "-"'
    )


def cloudfront(row: Row) -> str:
    date = row.date("%Y-%m-%d\t%H:%M:%S")
    return f"{date}\tLAX1\t{row.size}\t{row.client}\tGET\td1.cloudfront.net\t{row.url}\t200"


def redis_monitor(row: Row) -> str:
    return f'{row.second}.{row.microsecond:06} [0 {row.client}:60866] "GET" "{row.url}"'


def json_lines(row: Row) -> str:
    return json.dumps({"time": row.iso_date(), "key": row.url, "op": "GET", "size": row.size})


CLOUDFRONT_HEADER = (
    "#Fields: date time x-edge-location sc-bytes c-ip cs-method cs(Host) cs-uri-stem sc-status\n"
)

# Each with its header, and its target in millions of rows a CPU second.
FORMATS: dict[str, tuple[Callable[[Row], str], str, float | None]] = {
    "access-log": (access_log, "", 2),
    "alb": (alb, "", 2),
    "cloudfront": (cloudfront, CLOUDFRONT_HEADER, 2),
    "redis-monitor": (redis_monitor, "", None),
    "jsonl": (json_lines, "", 0.5),
}


def write_log(path: Path, header: str, line: Callable[[Row], str], keys: list[int]) -> None:
    with path.open("w") as log:
        log.write(header)
        for index, key in enumerate(keys):
            second, within = divmod(index, RATE)
            client = f"10.0.{index % 251}.{index % 241}"
            row = Row(START + second, within * 1_000_000 // RATE, f"/p/{key}", 1000 + key % 9000, client)
            log.write(line(row) + "\n")


def run(bench: Bench) -> None:
    ranks = range(1, KEYS + 1)
    weights = list(itertools.accumulate(rank**-0.99 for rank in ranks))
    keys = random.Random(1).choices(ranks, cum_weights=weights, k=ROWS)
    path = bench.scratch / "requests.log"
    for name, (line, header, target) in FORMATS.items():
        write_log(path, header, line, keys)
        whole = bench.herdsim_run(HERE / "trace.yaml", f"replay.trace={path}")
        costs = bench.measure({"whole": whole, "quarter": [*whole, f"--set=duration={ROWS // RATE // 4}s"]})
        bench.report(name, ROWS / 1e6 / costs["whole"].cpu_s, "M/CPU s", least=target)
        bench.report(f"{name}: peak memory", costs["whole"].peak_mib, "MiB", most=150)
        bench.report(f"{name}: peak memory for a quarter of it", costs["quarter"].peak_mib, "MiB")
    path.unlink()
