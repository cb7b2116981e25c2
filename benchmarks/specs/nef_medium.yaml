name: nef_medium
about: Circular convolution of two fixed 16-D unit vectors, with 200 neurons per product.

params:
  a: [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
  b: [0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
  ideal: [0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]

run: {dt: 1 ms, duration: 2 s}

blocks:
  a: {type: source, value: $a}
  b: {type: source, value: $b}
  ideal: {type: source, value: $ideal}
  bind: {type: circular_convolution, dimensions: 16, neurons: 200}

connections:
  - {from: a, to: bind.a, synapse: 5 ms}
  - {from: b, to: bind.b, synapse: 5 ms}

probes:
  bound: {from: bind, synapse: 20 ms}
  ideal: {from: ideal, store: false}

metrics:
  error: {type: rmse, of: bound, against: ideal, after: 500 ms}
  size: {type: rms, of: ideal}
  relative_rmse: error/size
