name: force
about: >
  A chaotic network learns by FORCE to produce a sum of four sines, then keeps producing it with no
  input and no learning.

params: {units: 500, period: 600 ms}

run: {dt: 1 ms}

blocks:
  pattern:
    type: source
    value: sin(2*pi*[1, 2, 3, 4]*t/$period) @ [1, 1/2, 1/6, 1/3]
  net: {type: force, units: $units, radius: 1.3}

connections:
  - {from: pattern, to: net.target}

phases:
  - {name: before, duration: 2*$period, learn: false}
  - {name: train, duration: 15*$period}
  - {name: after, duration: 5*$period, learn: false}

probes:
  output: net.out
  pattern: pattern

metrics:
  before: {type: nrmse, of: output, against: pattern, phase: before}
  after: {type: nrmse, of: output, against: pattern, phase: after}

study: {seeds: 5}

expect:
  - median(after) < 0.1
