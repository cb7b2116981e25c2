name: nef_channel
about: A sine through two ensembles of 100 neurons, beside what ideal neurons would deliver.

params: {duration: 10 s}

run: {duration: $duration, dt: 1 ms}

blocks:
  drive: {type: source, value: sin(2*pi*t)}
  first: {type: ensemble, neurons: 100}
  second: {type: ensemble, neurons: 100}
  ideal: {type: lowpass, tau: 5 ms}

connections:
  - {from: drive, to: first}
  - {from: first, to: second, synapse: 5 ms}
  - {from: drive, to: ideal}

probes:
  output: {from: second, synapse: 10 ms}
  ideal: {from: ideal, synapse: 10 ms, store: false}

metrics:
  rmse: {type: rmse, of: output, against: ideal}
