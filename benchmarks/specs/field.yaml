name: field
about: One noisy field on a ring or torus, with local excitation and lateral inhibition.

params: {shape: [100], steps: 10000, circular: true, method: auto}
run: {duration: $steps ms, dt: 1 ms}

blocks:
  cue: {type: bump, sigma: 5, amplitude: 6}
  u: {type: field, shape: $shape, circular: $circular, tau: 20 ms, noise: 1}

connections:
  - {from: cue, to: u}
  - from: u
    to: u
    kernel:
      gaussians: [{amplitude: 17.5, sigma: 5}, {amplitude: -15, sigma: 10}]
      method: $method

probes:
  peak: {from: "u.activation", every: $steps ms, store: false}

metrics:
  peak: {type: max, of: peak}
