name: forecast
about: >
  An echo state network forecasts the Mackey-Glass series 20 steps ahead, beside the guess that
  nothing changes. `--set file=FILE` forecasts the columns of a table.

params:
  file: null
  columns: null
  ahead: 20
  held_out: 1/6
  units: 300
  leak: 0.3
  radius: 0.9
  washout: 100

blocks:
  data: &series
    type: series
    train: $file
    generator: mackey_glass
    inputs: $columns
    ahead: $ahead
    split: {test: $held_out}
    standardise: true
  raw: {<<: *series, standardise: false}
  reservoir: {type: reservoir, units: $units, leak: $leak, radius: $radius}
  readout: {type: ridge_readout, washout: $washout}

connections:
  - {from: data.input, to: reservoir}
  - {from: reservoir, to: readout}
  - {from: data.target, to: readout.target}

phases:
  - {name: train, duration: data.train}
  - {name: test, duration: data.test}

probes:
  forecast: {from: readout, phase: test}
  actual: {from: data.target, phase: test}
  present: {from: raw.input, phase: test, store: false}

metrics:
  nrmse: {type: nrmse, of: forecast, against: actual, phase: test}
  persistence: {type: nrmse, of: present, against: actual, phase: test}

study: {seeds: 3}

expect:
  - nrmse < 0.01
