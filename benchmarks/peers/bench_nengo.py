"""Time named workloads on Nengo's reference simulator; one JSON line each.

usage: bench_nengo.py [small] [medium] [pes] [batch]
(default: all; batch is 100 seeds x 2 s)

build_s is model construction plus Simulator() with the decoder cache off; run_s
is the stepping. Both are wall time; *_cpu_s is the process's CPU time. Import
time is in neither. dt is 1 ms and neurons are default spiking LIF throughout.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from typing import Any

for var in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(var, "1")

# The thread counts must be set before NumPy loads.
# ruff: noqa: E402
import nengo
import numpy as np
import scipy.linalg  # loaded here so that the first build is not charged for it
import scipy.sparse
import scipy.special  # noqa: F401

nengo.rc.set("decoder_cache", "enabled", "False")
DT = 0.001

Array = Any
Model = tuple[Any, Callable[[Any], float]]


def rms(x: Array) -> float:
    return float(np.sqrt(np.mean(np.square(x))))


def delayed_lowpass(x: Array, *taus: float) -> Array:
    """What ideal neurons would deliver after these synapses."""
    for tau in taus:
        y = nengo.Lowpass(tau).filt(x, dt=DT, y0=0)
        x = np.vstack([np.zeros_like(y[:1]), y[:-1]])
    return x


def channel(seed: int) -> Model:
    """sin(2 pi t) -> 100 neurons -> 5 ms -> 100 neurons -> 10 ms probe."""
    with nengo.Network(seed=seed) as net:
        first, second = nengo.Ensemble(100, 1), nengo.Ensemble(100, 1)
        nengo.Connection(nengo.Node(lambda t: np.sin(2 * np.pi * t)), first, synapse=None)
        nengo.Connection(first, second, synapse=0.005)
        probe = nengo.Probe(second, synapse=0.01)

    def score(sim: Any) -> float:
        ideal = delayed_lowpass(np.sin(2 * np.pi * sim.trange())[:, None], 0.005, 0.01)
        return rms(sim.data[probe] - ideal)

    return net, score


def convolution(seed: int) -> Model:
    """Circular convolution of two fixed 16-D unit vectors, 200 neurons per product."""
    a, b = np.random.default_rng(seed).normal(size=(2, 16))
    a, b = a / np.linalg.norm(a), b / np.linalg.norm(b)
    with nengo.Network(seed=seed) as net:
        conv = nengo.networks.CircularConvolution(200, 16)
        nengo.Connection(nengo.Node(a), conv.input_a, synapse=0.005)
        nengo.Connection(nengo.Node(b), conv.input_b, synapse=0.005)
        probe = nengo.Probe(conv.output, synapse=0.02)

    def score(sim: Any) -> float:
        ideal = np.fft.irfft(np.fft.rfft(a) * np.fft.rfft(b), 16)
        return rms(sim.data[probe][500:] - ideal) / rms(ideal)

    return net, score


def learning(seed: int) -> Model:
    """PES learns a 4-D identity from zero decoders: 3 x 400 neurons, learning rate 2e-4."""
    hz = np.array([0.5, 0.7, 1.1, 1.3])
    with nengo.Network(seed=seed) as net:
        drive = nengo.Node(lambda t: 0.5 * np.sin(2 * np.pi * hz * t))
        pre, post, error = (nengo.Ensemble(400, 4) for _ in range(3))
        nengo.Connection(drive, pre, synapse=None)
        plastic = nengo.Connection(
            pre,
            post,
            synapse=0.005,
            solver=nengo.solvers.NoSolver(),
            learning_rule_type=nengo.PES(2e-4, pre_synapse=0.005),
        )
        nengo.Connection(post, error, synapse=0.005)
        nengo.Connection(drive, error, transform=-1, synapse=0.005)
        nengo.Connection(error, plastic.learning_rule, synapse=0.005)
        probe = nengo.Probe(post, synapse=0.01)

    def score(sim: Any) -> float:
        ideal = delayed_lowpass(0.5 * np.sin(2 * np.pi * hz * sim.trange()[:, None]), 0.01)
        return rms((sim.data[probe] - ideal)[-2000:])

    return net, score


# name: (model, simulated seconds per seed, seeds, name of the sanity metric)
WORKLOADS = {
    "small": (channel, 10.0, 1, "rmse"),
    "medium": (convolution, 2.0, 1, "relative_rmse"),
    "pes": (learning, 10.0, 1, "rmse_last_2s"),
    "batch": (channel, 2.0, 100, "mean_rmse"),
}


def clock() -> Array:
    return np.array([time.perf_counter(), time.process_time()])


def measure(name: str) -> dict[str, Any]:
    model, seconds, seeds, metric = WORKLOADS[name]
    build, run, scores = np.zeros(2), np.zeros(2), []
    for seed in range(seeds):
        t0 = clock()
        net, score = model(seed)
        with nengo.Simulator(net, dt=DT, progress_bar=False) as sim:
            t1 = clock()
            sim.run(seconds)
            t2 = clock()
        build += t1 - t0
        run += t2 - t1
        scores.append(score(sim))
    neuron_steps = net.n_neurons * round(seconds / DT) * seeds
    return {
        "peer": "nengo " + nengo.__version__,
        "workload": name,
        "neurons": net.n_neurons,
        "sim_s": seconds,
        "seeds": seeds,
        "build_s": round(build[0], 4),
        "run_s": round(run[0], 4),
        "build_cpu_s": round(build[1], 4),
        "run_cpu_s": round(run[1], 4),
        "cpu_ns_per_neuron_step": round(1e9 * run[1] / neuron_steps, 2),
        "metric": metric,
        "value": round(float(np.mean(scores)), 5),
    }


if __name__ == "__main__":
    names = sys.argv[1:] or list(WORKLOADS)
    if set(names) - set(WORKLOADS):
        sys.exit("workloads: " + " ".join(WORKLOADS))
    for workload in names:
        print(json.dumps(measure(workload)), flush=True)
