"""Spiking networks written as equations, against Brian2's compiled standalone programs."""

from measure import Comparison, Workload, run_peer, run_tectum

# How far the two results may differ, relative to Brian2's. Each side draws its own network.
NETWORK_SPREAD = 0.2
WEIGHT_SPREAD = 0.1
ROUNDING = 1e-4


def against_brian2(
    workload: str, spec: str, metric: str, spread: float, *options: str, whole: bool = False
) -> Comparison:
    peer = run_peer("bench_brian2.py", workload)
    timing = run_tectum(spec, *options)
    value = timing.metrics[metric]
    return Comparison(
        peer["peer"],
        peer["total_s" if whole else "loop_s"],
        timing.process_seconds if whole else timing.run_seconds,
        metric,
        peer["value"],
        value,
        abs(value - peer["value"]) <= spread * peer["value"],
    )


def cuba(workload: str, *options: str, whole: bool = False) -> Comparison:
    return against_brian2(workload, "cuba.yaml", "rate", NETWORK_SPREAD, *options, whole=whole)


def threads() -> Comparison:
    """32 million synapses on two threads, against one."""
    options = ("--set", "cells=400000", "--set", "duration=500 ms")
    one, two = (run_tectum("cuba.yaml", *options, jobs=jobs, repeats=3) for jobs in (1, 2))
    rates = one.metrics["rate"], two.metrics["rate"]
    return Comparison(
        "one thread", one.run_seconds, two.run_seconds, "rate", *rates, rates[0] == rates[1]
    )


WORKLOADS = {
    "cuba4k": Workload(3, lambda: cuba("cuba4k")),
    "cuba40k": Workload(
        3, lambda: cuba("cuba40k", "--set", "cells=40000", "--set", "duration=1 s")
    ),
    "cuba4k_first_result": Workload(25, lambda: cuba("cuba4k", whole=True)),
    "cuba400k_threads": Workload(1.6, threads),
    "stdp": Workload(3, lambda: against_brian2("stdp", "stdp.yaml", "weight", WEIGHT_SPREAD)),
    "equations": Workload(
        2, lambda: against_brian2("equations", "equations.yaml", "rate", ROUNDING)
    ),
}
