name: harmonic
about: A spiking oscillator keeps the frequency that its recurrent weights ask for.

params: {neurons: 400, frequency: 2 Hz, tau: 100 ms, turn: 2*pi*$frequency*$tau}

run: {duration: 5 s, dt: 1 ms}

blocks:
  kick: {type: source, piecewise: {0: [1, 0], 50 ms: 0}}
  ring: {type: ensemble, neurons: $neurons, dimensions: 2}
  # Sums the angle through which the state turns, after the first second.
  gauge:
    type: state
    inputs: [x]
    variables: {cycles: 0, last: [0, 0]}
    update:
      - cycles += (t >= 1 s)*atan2(last[0]*x[1] - last[1]*x[0], last @ x)/(2*pi)
      - last = x

# The pull towards radius 0.8 makes the orbit a limit cycle.
connections:
  - {from: kick, to: ring}
  - from: ring
    to: ring
    function: x*(1.64 - x @ x) + $turn*[-x[1], x[0]]
    synapse: $tau
  - {from: ring, to: gauge, synapse: 10 ms}

probes:
  state: {from: ring, synapse: 10 ms}
  cycles: {from: gauge.cycles, store: false}

metrics:
  cycles: {type: final, of: cycles}
  size: {type: rms, of: state, after: 1 s}
  frequency: cycles / 4 s
  radius: size*sqrt(2)

study:
  grid: {frequency: [1 Hz, 2 Hz]}
  seeds: 5

expect:
  - that: abs(mean(frequency)/$frequency - 1) < 0.05
  - that: abs(mean(radius) - 0.8) < 0.08
