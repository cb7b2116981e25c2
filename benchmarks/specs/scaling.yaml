name: scaling
about: Runs whose time goes on stepping, to be shared between cores.

params: {duration: 75 s}
run: {duration: $duration, dt: 1 ms}

blocks:
  drive: {type: source, value: sin(2*pi*t)}
  cells: {type: ensemble, neurons: 1000}

connections:
  - {from: drive, to: cells}

probes:
  output: {from: cells, synapse: 10 ms, every: 100 ms}
  ideal: {from: drive, synapse: 10 ms, every: 100 ms, store: false}

metrics:
  rmse: {type: rmse, of: output, against: ideal}
