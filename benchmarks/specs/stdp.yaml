name: stdp
run: {duration: 20 s, dt: 0.1 ms}

blocks:
  inputs: {type: poisson, count: 1000, rate: 15 Hz}
  cell:
    type: neurons
    equations:
      - dv/dt = (-74 - v + g*(0 - v)) / (10 ms)
      - dg/dt = -g / (5 ms)
    initial: {v: -60}
    method: euler
    threshold: v > -54
    reset: v = -60
  rule: {type: stdp, a_plus: 1e-4, a_minus: 1.05e-4, bounds: [0, 0.01]}

connections:
  - {name: plastic, from: inputs, to: cell.g, wiring: all_to_all, weight: "uniform(0, 0.01)", learn: rule}

probes: {spikes: {from: cell, store: false}}
metrics:
  rate: {type: firing_rate, of: spikes}
  weight: {type: weights, of: plastic.weights}
