"""Steps a cosivina model in NumPy, element by element, to cross-check `tectum import`.

Usage: sequential.py MODEL.json > EXPECTED.json. It shares no code with the importer or cosivina.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

STEPS = (1, 2, 3, 40)
Values = dict[str, Any]


def axes_of(kind: str, p: Values) -> list[tuple[int, str]]:
    """Each axis of the array, with the suffix of its parameters."""
    if kind == "KernelFFT":
        return [(axis, "") for axis, n in enumerate(p["size"]) if n > 1]
    return [(1, "")] if kind.endswith("1D") else list(enumerate("YXZ"[: int(kind[-2])]))


def gauss(distance: Any, sigma: float) -> Any:
    return np.exp(-(distance**2) / (2 * sigma**2)) if sigma else 1.0 * (distance == 0)


def stimulus(kind: str, p: Values) -> Any:
    out = np.ones(p["size"])
    for axis, suffix in axes_of(kind, p):
        n = p["size"][axis]
        distance = np.indices(p["size"])[axis] + 1 - p["position" + suffix]
        if p["circular" + suffix]:
            distance = (distance + n / 2) % n - n / 2
        out = out * gauss(distance, p["sigma" + suffix])
    return p["amplitude"] * (out / out.sum() if p["normalized"] else out)


def convolve(kind: str, p: Values, x: Any) -> Any:
    parts = [("", 1)] if kind.startswith("Gauss") else [("Exc", 1), ("Inh", -1)]
    total = p.get("amplitudeGlobal", 0) * x.sum()
    for part, sign in parts:
        y = x
        for number, (axis, suffix) in enumerate(axes_of(kind, p)):
            at = number if kind == "KernelFFT" else 0
            sigmas = {k: np.ravel(p["sigma" + k + suffix])[at] for k, _ in parts}
            widest = max(sigmas[k] for k, _ in parts if p["amplitude" + k])
            n = ring = x.shape[axis]
            wraps = np.ravel(p["circular" + suffix])[at]
            if kind == "KernelFFT":
                ring += 0 if wraps else int(2 * p["paddingFactor"] * widest)
                reach, wraps = ring, True
            else:
                reach = np.ceil(p["cutoffFactor"] * (widest if "1D" in kind else sigmas[part]))
            offsets = np.arange(ring) - ring // 2 if wraps else np.arange(1 - n, n)
            offsets = offsets[abs(offsets) <= reach]
            weights = gauss(offsets, sigmas[part])
            weights /= weights.sum() if p["normalized"] else 1
            gaps = np.subtract.outer(np.arange(n), np.arange(n))[..., None] - offsets
            matrix = ((gaps % ring if wraps else gaps) == 0) @ weights
            y = np.moveaxis(np.tensordot(matrix, y, (1, axis)), 0, axis)
        total = total + sign * p["amplitude" + part] * y
    return total


def output(kind: str, p: Values, xs: list[Any], old: Any, t: float) -> Any:
    x = xs[0] if xs else np.zeros(1)
    if "Stimulus" in kind or "Boost" in kind:
        is_on = any(a <= t <= b for a, b in np.reshape(p.get("onTimes", [-1, 1e9]), (-1, 2)))
        value = stimulus(kind, p) if "Gauss" in kind else p.get("pattern", p.get("amplitude"))
        return np.array(value) * is_on
    if "Kernel" in kind or "Lateral" in kind:
        return convolve(kind, p, x)
    rules: dict[str, Callable[[], Any]] = {
        "SumInputs": lambda: sum(xs) + 0 * old,
        "ScaleInput": lambda: p["amplitude"] * x,
        "Sigmoid": lambda: 1 / (1 + np.exp(-p["beta"] * (x - p["threshold"]))),
        "HalfWaveRectification": lambda: np.maximum(x, 0),
        "PointwiseProduct": lambda: x * xs[1],
        "WeightMatrix": lambda: x @ np.array(p["weights"]),
        "Transpose": lambda: x.T,
        "ExpandDimension2D": lambda: (
            0 * old + x.reshape([(1, -1), (-1, 1)][p["expandDimension"] - 1])
        ),
        "SumDimension": lambda: (
            p["amplitude"]
            * np.atleast_2d(x.sum(tuple(np.ravel(p["sumDimensions"]) - 1)))
            .transpose(np.array(p["dimensionOrder"]) - 1)
            .reshape(p["size"])
        ),
        "MemoryTrace": lambda: (
            old
            + (x > p["threshold"]).any()
            * np.where(x > p["threshold"], (x - old) / p["tauBuild"], -old / p["tauDecay"])
        ),
    }
    return rules.get(kind, lambda: old)()


def start(kind: str, p: Values) -> Values:
    size = [1, p["size"][1]] if kind == "WeightMatrix" else p.get("size", [1, 1])
    parts = {"output": np.zeros(size), "fullSum": np.zeros((1, 1))}
    parts |= {"verticalSum": np.zeros((1, size[1])), "horizontalSum": np.zeros((1, size[0]))}
    if kind == "NeuralField":
        u = np.full(size, p["h"], dtype=float)
        parts |= {"h": p["h"], "activation": u, "output": 1 / (1 + np.exp(-p["beta"] * u))}
    elif "Stimulus" in kind and "Timed" not in kind:
        parts["output"] = output(kind, p, [], None, 0)
    return parts


def main() -> None:
    model = json.loads(Path(sys.argv[1]).read_text())["simulator"]
    state = {e["label"]: start(e["class"], e["param"]) for e in model["elements"]}
    expected = []
    for step in range(1, STEPS[-1] + 1):
        for element in model["elements"]:
            kind, p, own = element["class"], element["param"], state[element["label"]]
            xs = [state[i["label"]][i["component"]] for i in np.ravel(element["input"] or [])]
            if kind == "NeuralField":
                u = own["activation"]
                xs = [np.atleast_3d(x) if u.ndim == 3 else x for x in xs]
                u = own["activation"] = u + model["deltaT"] / p["tau"] * (p["h"] - u + sum(xs))
                own["output"] = 1 / (1 + np.exp(-p["beta"] * u))
                if step in STEPS:
                    values = u.round(11).ravel().tolist()
                    expected.append(
                        {"after_steps": step, "block": element["label"], "values": values}
                    )
                continue
            t = model["tZero"] + step * model["deltaT"]
            own["output"] = output(kind, p, xs, own["output"], t)
            if "Lateral" in kind or kind == "SumAllDimensions":
                own["fullSum"] = xs[0].sum().reshape(1, 1)
                own["verticalSum"], own["horizontalSum"] = xs[0].sum(0)[None], xs[0].sum(1)[None]
    print(json.dumps({"produced_by": "tests/import/sequential.py", "expected": expected}))


if __name__ == "__main__":
    main()
