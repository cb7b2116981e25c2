name: lorenz
about: The Lorenz attractor in spiking neurons, beside its solution by GSL.

params:
  neurons: 1000
  tau: 100 ms
  regularisation: 0.005
  # x[2] is z - 25, which centres the attractor in the ensemble. Time runs at half speed.
  flow: 0.5*[10*(x[1] - x[0]), x[0]*(3 - x[2]) - x[1], x[0]*x[1] - 8/3*(x[2] + 25)]
  start: [13, 8, 13]

run: {duration: 40 s, dt: 1 ms}

blocks:
  exact: {type: ode, equations: dx/dt = $flow, initial: {x: $start}, method: rk8pd}
  cells: {type: ensemble, neurons: $neurons, dimensions: 3, radius: 32}
  synapse: {type: lowpass, tau: $tau, initial: $start}

connections:
  - {from: cells, to: synapse, function: x + $tau*$flow, solver: $regularisation}
  - {from: synapse, to: cells}

probes:
  neural: {from: synapse, every: 10 ms}
  exact: {from: exact, every: 10 ms}

# Chaos parts the two paths within seconds, so after that only their statistics can agree.
metrics:
  early_error: {type: rmse, of: neural, against: exact, before: 0.5 s}
  neural_spread: {type: rms, of: "neural[0]"}
  exact_spread: {type: rms, of: "exact[0]"}
  neural_height: {type: mean, of: "neural[2]"}
  exact_height: {type: mean, of: "exact[2]"}
  left_wing: {type: min, of: "neural[0]"}
  right_wing: {type: max, of: "neural[0]"}

study: {seeds: 3}

expect:
  - that: mean(early_error) < 2
  - that: abs(mean(neural_spread/exact_spread) - 1) < 0.1
  - that: abs(mean(neural_height - exact_height)) < 1.5
  - that: max(left_wing) < -12 and min(right_wing) > 12
