"""Shows whether a change to the code changes any result.

`record`, before the change, copies the built-in scenarios into a folder, adds random ones, runs
them all and keeps a digest of each result. `compare`, after it, runs the same files and names the
results that differ. Any other scenario that is in the folder when it is recorded is included.
"""

import argparse
import hashlib
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RECORD = "digests.json"
MOST_NAMED = 6

# The rows of each view are grouped by variant and by this column, and each group has one digest.
VIEWS = {
    "variants": "''",
    "summary": "metric",
    "samples": "metric",
    "series": "metric",
    "first_series": "metric",
    "curves": "curve",
    "gates": "gate",
    "events": "''",
    "notes": "''",
}

Digests = dict[str, str]


def hash_rows(rows: list[tuple[object, ...]]) -> str:
    """A sum of doubles depends on its order in the last bits, so eight digits are compared."""
    cells = [f"{cell:.7e}" if isinstance(cell, float) else cell for row in rows for cell in row]
    return hashlib.blake2b(repr(cells).encode(), digest_size=6).hexdigest()


def read_digests(database: Path) -> Digests:
    groups: dict[str, list[tuple[object, ...]]] = defaultdict(list)
    with closing(sqlite3.connect(database)) as connection:
        for view, column in VIEWS.items():
            for row in connection.execute(f"SELECT variant, {column}, * FROM {view}"):
                groups[f"{row[0]}: {row[1] or view}"].append(row)
    return {name: hash_rows(rows) for name, rows in groups.items()}


def run_scenario(program: Path, scenario: Path) -> Digests:
    """Two replications suffice, as only the first differs from the rest in what it records."""
    with tempfile.TemporaryDirectory() as scratch:
        database = Path(scratch) / "results.db"
        command: list[str | Path] = [program, "run", scenario, "--db", database]
        command += ["--jobs", "1", "--set", "replications=2"]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        digests = read_digests(database) if result.returncode in (0, 1) else {}
    return digests | {"exit status": str(result.returncode), "errors": result.stderr}


def run_all(tree: Path, folder: Path, names: list[str]) -> dict[str, Digests]:
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        programs = [tree / "herdsim"] * len(names)
        return dict(zip(names, pool.map(run_scenario, programs, [folder / name for name in names])))


def record(tree: Path, folder: Path, random_count: int) -> int:
    shutil.copytree(ROOT / "scenarios", folder, dirs_exist_ok=True)
    subprocess.run([tree / "tests/write_scenarios", folder, str(random_count)], check=True)
    names = sorted(str(path.relative_to(folder)) for path in folder.rglob("*.yaml"))
    recorded = run_all(tree, folder, names)
    (folder / RECORD).write_text(json.dumps(recorded), encoding="utf-8")
    print(f"Recorded {sum(map(len, recorded.values())):,} results of {len(recorded)} scenarios.")
    return 0


def compare(tree: Path, folder: Path) -> int:
    recorded: dict[str, Digests] = json.loads((folder / RECORD).read_text(encoding="utf-8"))
    changed_count = 0
    for scenario, after in run_all(tree, folder, list(recorded)).items():
        before = recorded[scenario]
        names = [name for name in before | after if before.get(name) != after.get(name)]
        if names:
            changed_count += 1
            print(f"{scenario}: {len(names)} differ, such as {'; '.join(names[:MOST_NAMED])}")
    print(f"{changed_count} of {len(recorded)} scenarios differ.")
    return 1 if changed_count else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["record", "compare"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tree", type=Path, default=ROOT / "build/test", help="the build to run")
    parser.add_argument("--random", type=int, default=500, help="how many random scenarios")
    arguments = parser.parse_args()
    tree, folder = arguments.tree.resolve(), arguments.folder.resolve()
    if arguments.action == "record":
        return record(tree, folder, arguments.random)
    return compare(tree, folder)


if __name__ == "__main__":
    sys.exit(main())
