name: nef_pes
about: PES learns a 4-D identity from zero decoders, with three ensembles of 400 neurons.

run: {duration: 10 s, dt: 1 ms}

blocks:
  drive: {type: source, value: "0.5*sin(2*pi*[0.5, 0.7, 1.1, 1.3]*t)"}
  pre: {type: ensemble, neurons: 400, dimensions: 4}
  post: {type: ensemble, neurons: 400, dimensions: 4}
  error: {type: ensemble, neurons: 400, dimensions: 4}
  rule: {type: pes, rate: 2e-4}

connections:
  - {from: drive, to: pre}
  - {from: pre, to: post, function: 0, synapse: 5 ms, learn: rule}
  - {from: post, to: error, synapse: 5 ms}
  - {from: drive, to: error, transform: -1, synapse: 5 ms}
  - {from: error, to: rule.error, synapse: 5 ms}

probes:
  output: {from: post, synapse: 10 ms}
  ideal: {from: drive, synapse: 10 ms, store: false}

metrics:
  rmse: {type: rmse, of: output, against: ideal, after: 8 s}
