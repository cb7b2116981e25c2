"""One seed of feedback-controlled plasticity, from simulating the plant to the test, against NumPy.

Tectum's time is that of the whole shipped experiment, which also fits three baselines.
"""

from measure import Comparison, Workload, run_peer, run_tectum


def against_numpy(plant: str, bound: float) -> Comparison:
    peer = run_peer("bench_control.py", plant)
    spec = f"../../experiments/control/{plant}.yaml"
    timing = run_tectum(spec, "--seeds", "1", "--set", "feedback=actor_critic", repeats=3)
    nrmse = timing.metrics["nrmse_after"]
    return Comparison(
        "NumPy",
        peer["seconds"],
        timing.process_seconds,
        "nrmse_after",
        peer["nrmse_after"],
        nrmse,
        nrmse <= bound,
    )


# The two sides draw different networks, so Tectum is held to the experiment's own claim.
WORKLOADS = {
    "control_duffing": Workload(7, lambda: against_numpy("duffing", 0.17)),
    "control_arm": Workload(7, lambda: against_numpy("arm", 0.25)),
}
