name: thermostat
about: A spiking controller for a room that the host program simulates.

params: {wanted: 21, gain: 2}
run: {duration: 10 s, dt: 1 ms}

blocks:
  # Nothing in the spec updates this, so it holds what the host last wrote.
  sensor: {type: state, variables: {temperature: $wanted}}
  error: {type: ensemble, neurons: 200}
  integral: {type: ensemble, neurons: 200}
  heater: {type: sum}

connections:
  - {from: sensor, to: error, function: "tanh(($wanted - x)/2)"}
  - {from: error, to: integral, transform: 0.1*$gain, synapse: 100 ms}
  - {from: integral, to: integral, synapse: 100 ms}
  - {from: error, to: heater}
  - {from: integral, to: heater}

probes:
  heating: {from: heater, synapse: 20 ms}
  temperature: sensor

metrics:
  settled: {type: mean, of: temperature, after: 8 s}
