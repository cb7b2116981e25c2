name: esn
about: An echo state network forecasts the Mackey-Glass series 20 steps ahead.

params: {units: 100, online: false}

blocks:
  data: {type: series, generator: mackey_glass, length: 12000, ahead: 20, split: {test: 2000}}
  reservoir:
    type: reservoir
    units: $units
    leak: 0.3
    radius: 0.9
    input_weights: choice([-1, 1])
    bias: uniform(-0.5, 0.5)
  readout: {type: ridge_readout, if: not $online, penalty: 1e-6, washout: 100}
  learner: {type: rls, if: $online, alpha: 1e-4, bias: false, washout: 100}
  target: {type: function, value: x - 0.9}
  forecast: {type: sum}

connections:
  - {from: data.input, to: reservoir, function: x - 0.9}
  - {from: data.target, to: target}
  - {if: not $online, from: reservoir, to: readout}
  - {if: not $online, from: target, to: readout.target}
  - {if: not $online, from: readout, to: forecast}
  - {if: $online, from: reservoir, to: learner}
  - {if: $online, from: target, to: learner.target}
  - {if: $online, from: learner, to: forecast}

phases:
  - {name: train, duration: data.train}
  - {name: test, duration: data.test, learn: false}

probes:
  forecast: {from: forecast, phase: test}
  target: {from: target, phase: test, store: false}

metrics:
  nrmse: {type: nrmse, of: forecast, against: target, phase: test}
