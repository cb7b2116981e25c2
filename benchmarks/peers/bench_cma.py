"""pycma with IPOP restarts on the problems of specs/optimiser.yaml. Prints one JSON line."""

import os

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import json
import time
import warnings
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

warnings.simplefilter("ignore")
import cma  # noqa: E402

Array = NDArray[np.float64]

BUDGET = 15000
SEEDS = 5
FUNCTIONS: dict[str, Callable[[Array], Array]] = {
    "sphere": lambda z: (z * z).sum(1),
    "ellipsoid": lambda z: z * z @ 1e6 ** np.linspace(0, 1, z.shape[1]),
    "rastrigin": lambda z: (z * z + 10 - 10 * np.cos(2 * np.pi * z)).sum(1),
}
PROBLEMS = [
    ("sphere", 5, "centred"),
    ("sphere", 5, "shifted"),
    ("rastrigin", 5, "centred"),
    ("rastrigin", 5, "shifted"),
    ("rastrigin", 10, "rotated"),
    ("ellipsoid", 10, "rotated"),
]


def minimise(name: str, size: int, geometry: str, seed: int) -> tuple[float, int]:
    """The best value within the budget, and the evaluations made, which may exceed it."""
    random = np.random.default_rng(seed)
    shift = random.uniform(-4, 4, size) * (geometry != "centred")
    rotation = np.linalg.qr(random.normal(size=(size, size)))[0]
    if geometry != "rotated":
        rotation = np.eye(size)
    spent, best, population = 0, np.inf, 4 + int(3 * np.log(size))
    while spent < BUDGET:
        options = {
            "bounds": [-5, 5],
            "popsize": population,
            "seed": 1 + seed + spent,
            "verbose": -9,
        }
        strategy = cma.CMAEvolutionStrategy(random.uniform(-4, 4, size), 2.0, options)
        while spent < BUDGET and not strategy.stop():
            points = strategy.ask()
            values = FUNCTIONS[name]((np.array(points) - shift) @ rotation)
            best = min(best, values[: BUDGET - spent].min())
            spent += len(values)
            strategy.tell(points, values.tolist())
        population *= 2
    return float(best), spent


def main() -> None:
    start = time.process_time()
    runs = [minimise(*problem, seed) for problem in PROBLEMS for seed in range(SEEDS)]
    result = {
        "peer": f"pycma {cma.__version__}",
        "evaluation_s": (time.process_time() - start) / sum(spent for _, spent in runs),
        "value": float(np.mean([np.log10(max(best, 1e-8)) for best, _ in runs])),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
