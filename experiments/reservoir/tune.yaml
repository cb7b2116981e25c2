name: tune
about: >
  Which spectral radius, leak and input strength suit a small reservoir on NARMA10? An optimiser
  searches, and the winner is compared with the usual values on seeds that the search never saw.

params: {radius: 0.9, leak: 1, input: 0.5, optimiser: cma_es}

blocks:
  data: {type: series, generator: narma10, length: 2500, split: {test: 1000}, standardise: true}
  reservoir:
    type: reservoir
    units: 100
    radius: $radius
    leak: $leak
    input_weights: normal(0, $input)
    bias: normal(0, 0.2)
  readout: {type: ridge_readout, washout: 100}

connections:
  - {from: data.input, to: reservoir}
  - {from: reservoir, to: readout}
  - {from: data.target, to: readout.target}

phases:
  - {name: train, duration: data.train}
  - {name: test, duration: data.test}

probes:
  predicted: {from: readout, phase: test, store: false}
  actual: {from: data.target, phase: test, store: false}

metrics:
  nrmse: {type: nrmse, of: predicted, against: actual, phase: test}

study:
  seeds: 3
  search:
    minimise: nrmse
    optimiser: $optimiser
    trials: 70
    params:
      radius: {from: 0.1, to: 1.5}
      leak: {from: 0.1, to: 1}
      input: {from: 0.001, to: 3, log: true}

expect:
  - {against: start, that: mean(nrmse) < 0.7*mean(against.nrmse)}
