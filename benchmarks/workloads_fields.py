"""One noisy field against NumPy, and its cost per site at large and awkward sizes."""

from math import prod

from measure import Comparison, Timing, Workload, run_peer, run_tectum

# Noise moves the height of the peak by about 0.17, on each side.
PEAK_SLACK = 0.75
SITE_STEPS = 200_000_000


def simulate(shape: list[int], steps: int, jobs: int = 1, repeats: int = 5) -> Timing:
    settings = ("--set", f"shape={shape}", "--set", f"steps={steps}")
    return run_tectum("field.yaml", *settings, jobs=jobs, repeats=repeats)


def against_numpy(workload: str, jobs: int = 1) -> Comparison:
    peer = run_peer("bench_fields.py", workload)
    timing = simulate(peer["shape"], peer["steps"], jobs)
    peak = timing.metrics["peak"]
    accurate = abs(peak - peer["peak"]) < PEAK_SLACK
    return Comparison(
        peer["peer"], peer["run_s"], timing.run_seconds, "peak", peer["peak"], peak, accurate
    )


def against_100x100(shape: list[int]) -> Comparison:
    """The same number of site-steps at both sizes; a ratio of 0.4 is 2.5 times the cost."""
    base, other = (simulate(s, SITE_STEPS // prod(s), repeats=3) for s in ([100, 100], shape))
    peaks = base.metrics["peak"], other.metrics["peak"]
    accurate = abs(peaks[0] - peaks[1]) < PEAK_SLACK
    return Comparison(
        "Tectum at 100x100", base.run_seconds, other.run_seconds, "peak", *peaks, accurate
    )


WORKLOADS = {
    "field_100": Workload(22, lambda: against_numpy("field_100")),
    "field_1000": Workload(5.5, lambda: against_numpy("field_1000")),
    "field_100x100": Workload(3, lambda: against_numpy("field_100x100")),
    "field_256x256": Workload(3.3, lambda: against_numpy("field_256x256")),
    "field_256x256_threads": Workload(5.5, lambda: against_numpy("field_256x256", jobs=2)),
    "field_growth_1000x1000": Workload(1 / 2.5, lambda: against_100x100([1000, 1000])),
    "field_growth_101x151": Workload(1 / 4, lambda: against_100x100([101, 151])),
}
