name: slew
about: A block type from a plugin turns a step into a ramp.

params: {rate: 2}
run: {duration: 1 s, dt: 1 ms}

blocks:
  step: {type: source, value: 1}
  ramp: {type: slew_limit, rate: $rate}

connections: [{from: step, to: ramp}]
probes: {ramp: ramp}

metrics:
  halfway: {type: crossing, of: ramp, level: 0.5}
  error: abs(halfway - 0.5/$rate)

study:
  grid: {rate: [2, 5]}

expect: [error < 1 us]
