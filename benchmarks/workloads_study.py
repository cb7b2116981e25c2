"""A study's own cost: stored runs against Optuna, two cores against one, and large sizes."""

import subprocess
import tempfile
import time

from measure import FOLDER, TECTUM, Comparison, Workload, run_peer, run_tectum

TRIVIAL_RUNS = 2000  # as in specs/trivial.yaml
ANSWER_SECONDS = 2.0
STUDY_MEGABYTES = 200.0
SQUARE_MEGABYTES = 40.0


def trivial() -> Comparison:
    """Each run draws its own parameter, as each of Optuna's trials does."""
    peer = run_peer("bench_optuna.py")
    timing = run_tectum("trivial.yaml")
    mean = timing.metrics["value"]
    peer_seconds = TRIVIAL_RUNS / peer["runs_per_s"]
    accurate = abs(mean - 0.5) < 0.03
    seconds = timing.process_seconds
    return Comparison(peer["peer"], peer_seconds, seconds, "mean", peer["value"], mean, accurate)


def scaling(*options: str) -> Comparison:
    one, two = (run_tectum("scaling.yaml", *options, jobs=jobs) for jobs in (1, 2))
    errors = one.metrics["rmse"], two.metrics["rmse"]
    same = abs(errors[0] - errors[1]) < 1e-15
    return Comparison("one core", one.process_seconds, two.process_seconds, "rmse", *errors, same)


def seconds_and_megabytes(*words: str) -> tuple[float, float]:
    """Through GNU time, since a direct child's peak memory starts at Python's own."""
    start = time.perf_counter()
    command = ["time", "--format=%M", str(TECTUM), *words]
    finished = subprocess.run(command, check=True, capture_output=True, text=True)
    return time.perf_counter() - start, int(finished.stderr.split()[-1]) / 1000


def large_study(variants: int, seeds: int) -> Comparison:
    """The slower of `list` and `compare` beside its limit, and likewise the study's memory."""
    with tempfile.TemporaryDirectory() as folder:
        database = f"--db={folder}/results.db"
        sweep = f"--set=x={{from: 0, to: 1, count: {variants}}}"
        spec = str(FOLDER / "specs" / "trivial.yaml")
        _, memory = seconds_and_megabytes("run", spec, database, sweep, f"--seeds={seeds}")
        slowest = max(seconds_and_megabytes(name, database)[0] for name in ("list", "compare"))
    fits = memory < STUDY_MEGABYTES
    return Comparison("limit", ANSWER_SECONDS, slowest, "MB", STUDY_MEGABYTES, memory, fits)


def square_memory() -> Comparison:
    with tempfile.TemporaryDirectory() as folder:
        spec = str(FOLDER.parent / "experiments" / "nef" / "square.yaml")
        seconds, memory = seconds_and_megabytes("run", spec, f"--db={folder}/r.db", "--jobs=2")
    fits = memory < SQUARE_MEGABYTES
    return Comparison("limit", ANSWER_SECONDS, seconds, "MB", SQUARE_MEGABYTES, memory, fits)


# The last run is as long as all the others together, so it must start first.
UNEQUAL = "duration=[10 s, 20 s, 30 s, 40 s, 100 s, 200 s, 400 s, 700 s, 1500 s]"

WORKLOADS = {
    "trivial": Workload(50, trivial),
    "study_two_cores": Workload(1.8, lambda: scaling("--seeds", "40")),
    "study_unequal_runs": Workload(1.8, lambda: scaling("--set", UNEQUAL)),
    "study_small_memory": Workload(1, square_memory),
    "study_100k_seeds": Workload(1, lambda: large_study(10, 10_000)),
    "study_100k_variants": Workload(1, lambda: large_study(100_000, 1)),
    "study_million_runs": Workload(1, lambda: large_study(100, 10_000)),
}
