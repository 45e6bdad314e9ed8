"""The engine beside the yardsticks and any peers, its cliffs, and the README's example."""

from harness import HERE, Bench, Command

# Millions of requests, and the target in multiples of the yardstick's CPU time.
CASES = {"service": (4, 2.0), "cluster": (6, 1.35), "mm1": (10, 3.9)}
GUARDS = ["readers.timeout=1s", "readers.retry={}", "cache.coalesce=node"]

# Changes to a case that should cost little, as they hardly change what is simulated.
CLIFFS = {
    "cluster": {
        "a worker limit that never binds": ["cache.workers=1000"],
        "queue bounds that never bind": ["cache.workers=1000", "cache.queue=1M", "db.queue=1M"],
        "timeouts that never fire": ["readers.timeout=1s", "cache.timeout=1s"],
    },
    "mm1": {
        "a queue bound that never binds": ["db.queue=1M"],
        "a timeout that never fires": ["readers.timeout=100s"],
        "3 workers": ["db.workers=3"],
        "3 workers at the same load": ["db.workers=3", "db.service_time={exponential: 3ms}"],
    },
}


def yardstick_for(bench: Bench, case: str) -> Command | None:
    if case == "service":
        return [bench.service_yardstick] if bench.service_yardstick else None
    return [bench.yardstick, case] if bench.yardstick else None


def time_case(bench: Bench, case: str, millions: int, target: float) -> None:
    commands: dict[str, Command] = {"herdsim": bench.herdsim_run(HERE / f"{case}.yaml")}
    yardstick = yardstick_for(bench, case)
    if yardstick:
        commands["the yardstick"] = yardstick
    peers = bench.peers_for(case)
    costs = bench.measure(commands | peers)
    own = costs["herdsim"]
    for name, cost in costs.items():
        bench.report(f"{case}: {name}", millions / cost.cpu_s, "M/CPU s")
    if yardstick:
        ratio = own.cpu_s / costs["the yardstick"].cpu_s
        bench.report(f"{case}: CPU time, as a multiple of the yardstick's", ratio, "x", most=target)
    for name in peers:
        lead = costs[name].cpu_s / own.cpu_s
        bench.report(f"{case}: speed, as a multiple of {name}'s", lead, "x", least=2)
    bench.report(f"{case}: peak memory", own.peak_mib, "MiB", most=100)


def time_guarded(bench: Bench) -> None:
    if not bench.yardstick:
        return
    guarded = bench.herdsim_run(HERE / "cluster.yaml", *GUARDS)
    costs = bench.measure({"herdsim": guarded, "bare_loop": [bench.yardstick, "cluster"]})
    ratio = costs["herdsim"].cpu_s / costs["bare_loop"].cpu_s
    bench.report("cluster with timeouts, retries and coalescing: the same", ratio, "x", most=2.2)


def time_cliffs(bench: Bench, case: str, changes: dict[str, list[str]]) -> None:
    scenario = HERE / f"{case}.yaml"
    changed = {name: bench.herdsim_run(scenario, *settings) for name, settings in changes.items()}
    costs = bench.measure({"plain": bench.herdsim_run(scenario), **changed})
    for name in changes:
        bench.report(f"{case} with {name}", costs[name].cpu_s / costs["plain"].cpu_s, "x", most=1.3)


def run(bench: Bench) -> None:
    for case, (millions, target) in CASES.items():
        time_case(bench, case, millions, target)
    time_guarded(bench)
    for case, changes in CLIFFS.items():
        time_cliffs(bench, case, changes)
    costs = bench.measure(
        {
            "example": bench.herdsim_run("stampede", jobs=None),
            "tiny": bench.herdsim_run(HERE / "mm1.yaml", "duration=1s"),
        }
    )
    bench.report("the README's example, on all cores", costs["example"].wall_s, "s", most=5)
    bench.report("a tiny scenario, from start to exit", costs["tiny"].wall_s * 1e3, "ms", most=30)
