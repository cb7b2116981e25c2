"""Echo state networks against ReservoirPy, and circular convolution against Nengo."""

import numpy as np
from measure import Comparison, Workload, run_peer, run_tectum

# The peer runs one seed, whose error lies up to this far below its own mean over seeds.
SINGLE_SEED_SLACK = 1.25


def forecast(units: int, rule: str, seeds: int) -> Comparison:
    peer = run_peer("bench_reservoirpy.py", str(units), rule)
    settings = ["--set", f"units={units}", "--set", f"online={int(rule == 'rls')}"]
    timing = run_tectum("esn.yaml", "--seeds", str(seeds), *settings, repeats=3)
    seconds = (timing.build_seconds + timing.run_seconds) / seeds
    nrmse = timing.metrics["nrmse"]
    accurate = nrmse <= SINGLE_SEED_SLACK * peer["nrmse"]
    return Comparison(
        peer["peer"], peer["seconds"], seconds, "nrmse", peer["nrmse"], nrmse, accurate
    )


def convolution(building: bool, seeds: int = 10) -> Comparison:
    """Both sides bind the same two vectors."""
    peer = run_peer("bench_nengo.py", "medium")
    a, b = (row / np.linalg.norm(row) for row in np.random.default_rng(0).normal(size=(2, 16)))
    vectors = {"a": a, "b": b, "ideal": np.fft.irfft(np.fft.rfft(a) * np.fft.rfft(b), 16)}
    settings = [f"--set={name}={vector.tolist()}" for name, vector in vectors.items()]
    timing = run_tectum("nef_medium.yaml", "--seeds", str(seeds), *settings)
    seconds = (timing.build_seconds if building else timing.run_seconds) / seeds
    error = timing.metrics["relative_rmse"]
    return Comparison(
        peer["peer"],
        peer["build_s" if building else "run_s"],
        seconds,
        "relative rmse",
        peer["value"],
        error,
        error <= SINGLE_SEED_SLACK * peer["value"],
    )


WORKLOADS = {
    "nef_medium": Workload(15, lambda: convolution(building=False)),
    "nef_medium_build": Workload(5, lambda: convolution(building=True)),
    "esn_100": Workload(10, lambda: forecast(100, "ridge", seeds=20)),
    "esn_500": Workload(2.5, lambda: forecast(500, "ridge", seeds=5)),
    "esn_2000": Workload(2, lambda: forecast(2000, "ridge", seeds=1)),
    "rls_500": Workload(8, lambda: forecast(500, "rls", seeds=5)),
}
