name: integrator
about: Recurrent spiking neurons integrate a pulse and hold the result. Without the loop they forget.

params: {neurons: 200, feedback: 1, tau: 100 ms}

run: {duration: 3 s, dt: 1 ms}

blocks:
  pulse: {type: source, piecewise: {0.2 s: 1, 0.8 s: 0, 1.8 s: -1, 2.2 s: 0}}
  memory: {type: ensemble, neurons: $neurons}
  ideal: {type: ode, inputs: [u], equations: dx/dt = u}

# dx/dt = u needs feedback x and input tau u through a synapse of time constant tau.
connections:
  - {from: pulse, to: memory, transform: $tau / 1 s, synapse: $tau}
  - {from: memory, to: memory, transform: $feedback, synapse: $tau}
  - {from: pulse, to: ideal}

probes:
  value: {from: memory, synapse: 20 ms}
  ideal: {from: ideal, synapse: 20 ms}

metrics:
  rmse: {type: rmse, of: value, against: ideal}
  held: {type: mean, of: value, after: 1.6 s, before: 1.8 s}

study:
  grid: {feedback: [1, 0]}
  seeds: 10

expect:
  - {where: {feedback: 1}, that: mean(rmse) < 0.05 and abs(mean(held) - 0.6) < 0.05}
  - {where: {feedback: 0}, that: abs(mean(held)) < 0.02}
