name: selection
about: The basal ganglia and thalamus follow the best of three actions as their utilities change.

run: {duration: 900 ms, dt: 1 ms}

blocks:
  utilities:
    type: source
    piecewise: {0 ms: [0.8, 0.4, 0.3], 300 ms: [0.4, 0.5, 0.9], 600 ms: [0.3, 0.9, 0.6]}
  ganglia: {type: basal_ganglia, actions: 3}
  thalamus: {type: thalamus, actions: 3}

connections:
  - {from: utilities, to: ganglia}
  - {from: ganglia, to: thalamus}

probes:
  utilities: utilities
  choice: {from: thalamus, synapse: 10 ms}

metrics:
  agreement: {type: accuracy, of: choice, against: utilities}

study: {seeds: 5}

expect:
  - agreement > 0.85
