"""What the benchmark's suites share: timing processes side by side, and printing figures."""

import shlex
import statistics
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    cpu_s: float
    wall_s: float
    peak_mib: float


@dataclass
class Bench:
    program: Path
    scratch: Path
    repeats: int
    peers: list[str]
    yardstick: Path | None = None
    service_yardstick: Path | None = None
    misses: list[str] = field(default_factory=list)

    def prepare_yardstick(self, path: Path | None) -> Path | None:
        """The program at this path, which is first compiled if it is a C file."""
        if path is None or path.suffix != ".c":
            return path and path.resolve()
        program = self.scratch / path.stem
        compiler: Command = ["cc", "-O3", "-march=native", path, "-lm", "-o", program]
        subprocess.run(compiler, check=True)
        return program

    def herdsim_run(self, scenario: str | Path, *assignments: str, jobs: int | None = 1) -> Command:
        """`herdsim run` with its database in the scratch folder; jobs=None uses every core."""
        command: list[str | Path] = [self.program, "run", scenario]
        command += ["--db", self.scratch / "bench.db"]
        command += [] if jobs is None else ["--jobs", str(jobs)]
        return command + [f"--set={assignment}" for assignment in assignments]

    def peers_for(self, case: str) -> dict[str, Command]:
        entries = [peer.partition(":")[2] for peer in self.peers if peer.startswith(f"{case}:")]
        return {entry.partition("=")[0]: shlex.split(entry.partition("=")[2]) for entry in entries}

    def _once(self, command: Command) -> Cost:
        # Through GNU time, as a child of this process would count Python's memory as its own.
        usage = self.scratch / "usage"
        timed: Command = ["time", "--quiet", "--format=%U %S %M", "--output", usage, *command]
        start = time.perf_counter()
        done = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        wall_s = time.perf_counter() - start
        # Status 1 is only a verdict.
        if done.returncode > 1:
            raise SystemExit(f"{shlex.join(map(str, command))} failed:\n{done.stderr}")
        user_s, system_s, peak_kib = map(float, usage.read_text().split())
        return Cost(user_s + system_s, wall_s, peak_kib / 1024)

    def measure(self, commands: Mapping[str, Command], repeats: int = 0) -> dict[str, Cost]:
        """Median costs. The commands take turns, so that drift affects them alike."""
        rounds = [
            {name: self._once(command) for name, command in commands.items()}
            for _ in range(repeats or self.repeats)
        ]
        return {
            name: Cost(
                statistics.median(costs[name].cpu_s for costs in rounds),
                statistics.median(costs[name].wall_s for costs in rounds),
                max(costs[name].peak_mib for costs in rounds),
            )
            for name in commands
        }

    def report(
        self, what: str, value: float, unit: str, most: float | None = None, least: float | None = None
    ) -> None:
        target = ""
        if most is not None or least is not None:
            is_met = (most is None or value <= most) and (least is None or value >= least)
            bound = f"at most {most:g}" if most is not None else f"at least {least:g}"
            target = f"{bound}: {'met' if is_met else 'MISSED'}"
            self.misses += [] if is_met else [what]
        print(f"  {what:<58}{value:>9.3g} {unit:<12}{target}".rstrip(), flush=True)
