"""Evaluations per second, building included, against pycma. The times are for one run."""

from measure import Comparison, Workload, run_peer, run_tectum

BUDGET = 15000
PROBLEMS = 6
SEEDS = 15
# A Rastrigin run ends either at 1e-8 or near 1, so the peer's mean over few seeds varies this much.
SLACK_IN_DECADES = 1


def against_pycma(optimiser: str) -> Comparison:
    peer = run_peer("bench_cma.py")
    timing = run_tectum("optimiser.yaml", "--set", f"optimiser={optimiser}", "--seeds", str(SEEDS))
    seconds = (timing.build_seconds + timing.run_seconds) / (PROBLEMS * SEEDS)
    decades = timing.metrics["decades"]
    accurate = decades <= peer["value"] + SLACK_IN_DECADES
    peer_seconds = peer["evaluation_s"] * BUDGET
    return Comparison(
        peer["peer"], peer_seconds, seconds, "log10 best", peer["value"], decades, accurate
    )


WORKLOADS = {
    "cma_es": Workload(150, lambda: against_pycma("cma_es")),
    "nm_dual": Workload(15, lambda: against_pycma("nm_dual")),
}
