"""Times one workload on Brian2's cpp_standalone device and prints a JSON line.

`loop_s` is Brian2's own figure for stepping alone. `total_s` covers code generation, compiling in
an empty folder, and running. One thread, double precision, default compiler flags, dt = 0.1 ms;
spikes are counted but not stored.
"""

import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import brian2 as b2
import numpy as np

Measure = Callable[[], float]


def run_counting(cells: Any, others: list[Any], seconds: float) -> Measure:
    counter = b2.SpikeMonitor(cells, record=False)
    b2.Network(cells, counter, *others).run(seconds * b2.second)
    return lambda: float(np.mean(counter.count[:])) / seconds


def cuba(count: int, seconds: float) -> Measure:
    """The current-based network of Brette et al. (2007); measures the mean rate."""
    cells = b2.NeuronGroup(
        count,
        """dv/dt = (-49 - v + exc + inh) / (20*ms) : 1 (unless refractory)
           dexc/dt = -exc / (5*ms) : 1
           dinh/dt = -inh / (10*ms) : 1""",
        threshold="v > -50",
        reset="v = -60",
        refractory=5 * b2.ms,
        method="exact",
    )
    cells.v = "-60 + 10*rand()"
    split = count * 4 // 5
    paths = [
        b2.Synapses(cells[:split], cells, on_pre="exc += 1.62"),
        b2.Synapses(cells[split:], cells, on_pre="inh -= 9"),
    ]
    for path in paths:
        path.connect(p=80 / count)
    return run_counting(cells, paths, seconds)


def stdp(count: int, seconds: float) -> Measure:
    """Poisson inputs compete for one cell (Song et al. 2000); measures the mean weight."""
    inputs = b2.PoissonGroup(count, 15 * b2.Hz)
    cell = b2.NeuronGroup(
        1,
        """dv/dt = (-74 - v + g*(0 - v)) / (10*ms) : 1
           dg/dt = -g / (5*ms) : 1""",
        threshold="v > -54",
        reset="v = -60",
        method="euler",
    )
    cell.v = -60
    plastic = b2.Synapses(
        inputs,
        cell,
        """w : 1
           dx/dt = -x / (20*ms) : 1 (event-driven)
           dy/dt = -y / (20*ms) : 1 (event-driven)""",
        on_pre="g += w; x += 1e-4; w = clip(w - y, 0, 0.01)",
        on_post="y += 1.05e-4; w = clip(w + x, 0, 0.01)",
    )
    plastic.connect()
    plastic.w = "0.01*rand()"
    run_counting(cell, [inputs, plastic], seconds)
    return lambda: float(np.mean(plastic.w[:]))


def adex(count: int, seconds: float) -> Measure:
    """Unconnected adaptive exponential cells with graded currents; measures the mean rate."""
    cells = b2.NeuronGroup(
        count,
        """dv/dt = (12*(-70 - v) + 12*2*exp((v + 50)/2) - w + current) / (200*ms) : 1
           dw/dt = (2*(v + 70) - w) / (300*ms) : 1
           current : 1 (constant)""",
        threshold="v > -40",
        reset="v = -58; w += 60",
        method="euler",
    )
    cells.v = -70
    cells.current = np.linspace(300, 700, count)
    return run_counting(cells, [], seconds)


# The model, its cells or inputs, and the simulated seconds.
WORKLOADS = {
    "cuba4k": (cuba, 4000, 10),
    "cuba40k": (cuba, 40000, 1),
    "stdp": (stdp, 1000, 20),
    "equations": (adex, 4000, 2),
}


def main(name: str) -> None:
    model, count, seconds = WORKLOADS[name]
    b2.set_device("cpp_standalone", build_on_run=False)
    b2.prefs.devices.cpp_standalone.extra_make_args_unix = ["-j1"]
    b2.defaultclock.dt = 0.1 * b2.ms
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        b2.seed(1)
        measure = model(count, seconds)
        b2.device.build(directory=folder, with_output=False)
        line = {
            "peer": f"Brian2 {b2.__version__}",
            "total_s": time.perf_counter() - start,
            "loop_s": b2.device._last_run_time,
            "value": measure(),
        }
    print(json.dumps(line))


if __name__ == "__main__":
    main(sys.argv[1])
