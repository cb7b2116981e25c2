"""Feedback-controlled plasticity in plain NumPy: the model of experiments/control/, for one seed.

Usage: bench_control.py duffing|arm. Prints one JSON line.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Motion = Callable[[Array, Array], Array]

NEURONS, UNITS = 200, 40
EPISODES, STEPS, WASHOUT = 40, 500, 50
CRITIC_RATE, ACTOR_RATE = 0.1, 0.002


@dataclass(frozen=True)
class Settings:
    fixed: int
    leak: float
    radius: float
    input_scale: float
    penalty: float
    gain: float
    epochs: int
    rate: float
    tests: int


SETTINGS = {
    "duffing": Settings(100, 0.3, 1.2, 0.3, 1.0, 0.5, 40, 0.12, 40),
    "arm": Settings(50, 0.2, 0.9, 0.2, 0.3, 1.0, 30, 0.2, 10),
}


def duffing(x: Array, u: Array) -> Array:
    return np.array([x[1], -0.4 * x[1] - x[0] - x[0] ** 3 + u[0]])


def arm(x: Array, u: Array) -> Array:
    sine, cosine = np.sin(x[1]), np.cos(x[1])
    weight = 9.81 * np.sin(x[0] + x[1])
    shoulder = u[0] + sine * x[3] * (2 * x[2] + x[3]) - weight - 19.62 * np.sin(x[0]) - 2 * x[2]
    elbow = u[1] - sine * x[2] ** 2 - weight - x[3]
    first = shoulder - (1 + cosine) * elbow
    second = (3 + 2 * cosine) * elbow - (1 + cosine) * shoulder
    return np.array([x[2], x[3], first / (1 + sine**2), second / (1 + sine**2)])


PLANTS: dict[str, tuple[Motion, list[float], float]] = {
    "duffing": (duffing, [2.0], 0.1),
    "arm": (arm, [12.0, 5.0], 0.04),
}


def record(name: str, random: np.random.Generator) -> tuple[Array, Array]:
    """Inputs and states by episode, step and channel, standardised by the training episodes."""
    motion, limits, dt = PLANTS[name]
    count = EPISODES + SETTINGS[name].tests
    held = random.uniform(-1, 1, (count, STEPS // 10, len(limits))) * limits
    inputs = np.repeat(held, 10, axis=1)
    states = np.zeros((count, STEPS, 2 * len(limits)))
    for step in range(STEPS - 1):
        x, u = states[:, step].T, inputs[:, step].T
        k1 = motion(x, u)
        k2 = motion(x + dt / 2 * k1, u)
        k3 = motion(x + dt / 2 * k2, u)
        k4 = motion(x + dt * k3, u)
        states[:, step + 1] = (x + dt / 6 * (k1 + 2 * k2 + 2 * k3 + k4)).T
    return standardise(inputs), standardise(states)


def standardise(data: Array) -> Array:
    training = data[:EPISODES]
    return np.asarray((data - training.mean((0, 1))) / training.std((0, 1)))


def with_radius(matrix: Array, radius: float) -> Array:
    return np.asarray(matrix * radius / np.abs(np.linalg.eigvals(matrix)).max())


class Network:
    def __init__(self, inputs: int, settings: Settings, random: np.random.Generator) -> None:
        self.settings = settings
        self.random = random
        self.encoder = random.normal(0, settings.input_scale / np.sqrt(inputs), (NEURONS, inputs))
        self.bias = random.normal(0, 0.8, NEURONS)
        shape = (NEURONS, NEURONS)
        self.fixed = with_radius(
            random.normal(size=shape) * (random.random(shape) < 0.1), settings.radius
        )
        self.plastic = np.zeros((NEURONS - settings.fixed, NEURONS))
        self.mean_rate = np.zeros(NEURONS)

    def step(self, v: Array, x: Array, push: Array | float) -> Array:
        """Advances v in place, and returns the centred rates that it had."""
        rate = np.tanh(v)
        centred: Array = rate - self.mean_rate
        current = self.encoder @ x + self.bias + self.fixed @ rate
        current[self.settings.fixed :] += self.plastic @ centred + push
        v += self.settings.leak * (current - v)
        return centred

    def run(self, episodes: Array) -> Array:
        states = np.zeros((len(episodes), STEPS, NEURONS))
        for episode, inputs in enumerate(episodes):
            v = np.zeros(NEURONS)
            for step, x in enumerate(inputs):
                self.step(v, x, 0.0)
                states[episode, step] = v
        return states

    def pretrain(self, inputs: Array, targets: Array) -> None:
        v = self.run(inputs).reshape(-1, NEURONS)
        y = targets.reshape(len(v), -1)
        centred = v - v.mean(0)
        covariance = centred.T @ centred / len(v) + self.settings.penalty * np.eye(NEURONS)
        self.decoder = np.linalg.solve(covariance, centred.T @ y / len(v)).T
        self.offset = y.mean(0) - self.decoder @ v.mean(0)
        self.mean_rate = np.tanh(v).mean(0)

    def train(self, inputs: Array, targets: Array) -> None:
        outputs = targets.shape[2]
        projection = np.linalg.pinv(self.decoder[:, self.settings.fixed :])
        critic_in, actor_in = self.random.normal(0, 0.3 / np.sqrt(outputs), (2, UNITS, outputs))
        critic_loop = with_radius(self.random.normal(size=(UNITS, UNITS)), 0.1)
        actor_loop = with_radius(self.random.normal(size=(UNITS, UNITS)), 0.1)
        critic, actor = np.zeros(UNITS), np.zeros((outputs, UNITS))
        gain, epochs = self.settings.gain, self.settings.epochs
        q = (1 + gain) ** 2 - 1
        for epoch in range(epochs):
            rate = self.settings.rate * (1 + 1 / gain) * (1 - epoch / epochs)
            for episode in self.random.permutation(EPISODES):
                v, e = np.zeros(NEURONS), np.zeros(outputs)
                p: Array = np.zeros(NEURONS)
                z_critic, z_actor = np.zeros(UNITS), np.zeros(UNITS)
                for x, y in zip(inputs[episode], targets[episode], strict=True):
                    z_critic = np.tanh(critic_in @ e + critic_loop @ z_critic)
                    z_actor = np.tanh(actor_in @ e + actor_loop @ z_actor)
                    u = actor @ z_actor
                    gradient = (critic * z_critic) @ critic_in
                    residual = q * (e @ e) + u @ u + gradient @ (u - e)
                    sigma = z_critic * (critic_in @ (u - e))
                    critic -= CRITIC_RATE * residual / (1e-10 + sigma @ sigma) * sigma
                    share = ACTOR_RATE / (1e-6 + z_actor @ z_actor)
                    actor -= np.outer(share * (u + gradient / 2), z_actor)
                    push = projection @ u
                    self.plastic += np.outer(rate / (1e-3 + p @ p) * push, p)
                    p = self.step(v, x, push)
                    e = self.decoder @ v + self.offset - y

    def nrmse(self, inputs: Array, targets: Array) -> float:
        outputs = self.run(inputs)[:, WASHOUT:] @ self.decoder.T + self.offset
        wanted = targets[:, WASHOUT:]
        return float(np.sqrt(((outputs - wanted) ** 2).mean() / wanted.var((0, 1)).mean()))


def main() -> None:
    start = time.perf_counter()
    random = np.random.default_rng(0)
    inputs, targets = record(sys.argv[1], random)
    training, test = (
        (inputs[:EPISODES], targets[:EPISODES]),
        (inputs[EPISODES:], targets[EPISODES:]),
    )
    network = Network(inputs.shape[2], SETTINGS[sys.argv[1]], random)
    network.pretrain(*training)
    before = network.nrmse(*test)
    network.train(*training)
    after = network.nrmse(*test)
    seconds = time.perf_counter() - start
    print(json.dumps({"seconds": seconds, "nrmse_before": before, "nrmse_after": after}))


if __name__ == "__main__":
    main()
