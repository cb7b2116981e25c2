name: narma10
about: >
  How well does a reservoir model the tenth-order NARMA system, fitted at once or online? Without
  recurrent weights (radius 0) it has no memory, and fails.

params: {units: 300, radius: 0.9}

blocks:
  data: {type: series, generator: narma10, length: 6000, split: {test: 2000}, standardise: true}
  reservoir:
    type: reservoir
    units: $units
    radius: $radius
    input_weights: normal(0, 0.03)
    bias: normal(0, 0.2)
  batch: {type: ridge_readout, washout: 100}
  online: {type: rls, washout: 100}

connections:
  - {from: data.input, to: reservoir}
  - {from: reservoir, to: batch}
  - {from: reservoir, to: online}
  - {from: data.target, to: batch.target}
  - {from: data.target, to: online.target}

phases:
  - {name: train, duration: data.train}
  - {name: test, duration: data.test, learn: false}

probes:
  batch: {from: batch, phase: test}
  online: {from: online, phase: test}
  actual: {from: data.target, phase: test}

metrics:
  ridge: {type: nrmse, of: batch, against: actual, phase: test}
  rls: {type: nrmse, of: online, against: actual, phase: test}

study:
  grid: {radius: [0, 0.9]}
  seeds: 3

expect:
  - {where: {radius: 0.9}, that: mean(ridge) < 0.25 and mean(rls) < 0.25}
  - {where: {radius: 0}, that: mean(ridge) > 0.7}
