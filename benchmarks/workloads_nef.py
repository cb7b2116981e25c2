"""Small ensembles, learning and a batch of seeds, against Nengo."""

from measure import Comparison, Timing, Workload, run_peer, run_tectum

# The peer runs one seed, whose error can lie this far below the mean over seeds.
SINGLE_SEED_SLACK = 1.2
MEAN_SLACK = 1.05


def against_nengo(
    workload: str, with_build: bool, seconds: float, timing: Timing, slack: float
) -> Comparison:
    peer = run_peer("bench_nengo.py", workload)
    peer_seconds = peer["run_s"] + (peer["build_s"] if with_build else 0)
    rmse = timing.metrics["rmse"]
    accurate = rmse <= slack * peer["value"]
    return Comparison(peer["peer"], peer_seconds, seconds, "rmse", peer["value"], rmse, accurate)


def stepping(workload: str, spec: str, seeds: int = 10) -> Comparison:
    timing = run_tectum(spec, "--seeds", str(seeds))
    return against_nengo(workload, False, timing.run_seconds / seeds, timing, SINGLE_SEED_SLACK)


def batch() -> Comparison:
    timing = run_tectum("nef_channel.yaml", "--seeds", "100", "--set", "duration=2 s", jobs=2)
    return against_nengo("batch", True, timing.process_seconds, timing, MEAN_SLACK)


WORKLOADS = {
    "nef_small": Workload(100, lambda: stepping("small", "nef_channel.yaml")),
    "nef_pes": Workload(30, lambda: stepping("pes", "nef_pes.yaml")),
    "nef_batch": Workload(100, batch),
}
