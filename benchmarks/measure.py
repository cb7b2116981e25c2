"""What every workload uses: running a peer, running Tectum, and the record of a comparison."""

import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).resolve().parent
TECTUM = FOLDER.parent / os.environ.get("BUILD", "build") / "tectum"


@dataclass(frozen=True)
class Comparison:
    """Both sides' seconds for the same work, and what each computed."""

    peer: str
    peer_seconds: float
    tectum_seconds: float
    metric: str
    peer_value: float
    tectum_value: float
    accurate: bool


@dataclass(frozen=True)
class Workload:
    target: float
    compare: Callable[[], Comparison]


@dataclass(frozen=True)
class Timing:
    """Seconds summed over the runs of one launch, and each metric's mean."""

    process_seconds: float
    build_seconds: float
    run_seconds: float
    metrics: dict[str, float]


@cache
def run_peer(script: str, *arguments: str) -> dict[str, Any]:
    """The JSON line that a script in peers/ prints last."""
    command = [sys.executable, str(FOLDER / "peers" / script), *arguments]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return dict(json.loads(output.splitlines()[-1]))


def launch(spec: str, options: Sequence[str]) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder) / "results.db"
        command = [str(TECTUM), "run", str(FOLDER / "specs" / spec), "--db", str(database)]
        start = time.perf_counter()
        finished = subprocess.run([*command, *options], capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if finished.returncode != 0:
            raise RuntimeError(finished.stderr)
        with closing(sqlite3.connect(database)) as results:
            totals = "SELECT sum(build_seconds), sum(run_seconds) FROM runs"
            build, run = results.execute(totals).fetchone()
            means = results.execute("SELECT metric, avg(value) FROM results GROUP BY metric")
            return Timing(seconds, build, run, dict(means))


@cache
def run_tectum(spec: str, *options: str, jobs: int = 1, repeats: int = 5) -> Timing:
    """The launch of a spec in specs/ whose whole time is the median, each into a new database."""
    timings = [launch(spec, ["--jobs", str(jobs), *options]) for _ in range(repeats)]
    return sorted(timings, key=lambda timing: timing.process_seconds)[repeats // 2]
