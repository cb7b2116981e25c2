"""Time a Mackey-Glass forecast on ReservoirPy; one JSON line.

usage: bench_reservoirpy.py UNITS ridge|rls

`seconds` is the wall time to build, train on 10,000 steps and test on 2,000, forecasting 20 steps
ahead. Imports and making the series are not in it.
"""

import json
import os
import sys
import time
from typing import Any

for var in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(var, "1")

# The thread counts must be set before NumPy loads.
# ruff: noqa: E402
import numpy as np
import reservoirpy
from reservoirpy.nodes import RLS, Reservoir, Ridge

TRAIN, TEST, AHEAD, WASHOUT = 10_000, 2_000, 20, 100


def mackey_glass(length: int) -> Any:
    """Delay 17, Euler step 0.1, constant history 1.2, every tenth value once settled, less 0.9."""
    x = [1.2] * 171
    for _ in range(10 * (length + 500)):
        z = x[-171]
        x.append(x[-1] + 0.1 * (0.2 * z / (1 + z**10) - 0.1 * x[-1]))
    return np.array(x[5000::10][:length])[:, None] - 0.9


def forecast(units: int, online: bool, inputs: Any, targets: Any) -> float:
    bias = np.random.default_rng(0).uniform(-0.5, 0.5, units)
    reservoir = Reservoir(
        units, lr=0.3, sr=0.9, rc_connectivity=0.1, input_connectivity=1.0, bias=bias, seed=0
    )
    reservoir.initialize(inputs)
    states = reservoir.run(inputs)
    if online:
        readout = RLS(alpha=1e-4, fit_bias=False)
        readout.partial_fit(states[WASHOUT:TRAIN], targets[WASHOUT:TRAIN])
    else:
        readout = Ridge(ridge=1e-6).fit(states[:TRAIN], targets[:TRAIN], warmup=WASHOUT)
    error = readout.run(states[TRAIN:]) - targets[TRAIN:]
    return float(np.sqrt(np.mean(error**2)) / targets[TRAIN:].std())


if __name__ == "__main__":
    series = mackey_glass(TRAIN + TEST + AHEAD)
    start = time.perf_counter()
    nrmse = forecast(int(sys.argv[1]), sys.argv[2] == "rls", series[:-AHEAD], series[AHEAD:])
    seconds = time.perf_counter() - start
    peer = "reservoirpy " + reservoirpy.__version__
    print(json.dumps({"peer": peer, "seconds": seconds, "nrmse": nrmse}))
