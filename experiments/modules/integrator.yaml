modules:
  integrator:
    about: Spiking neurons that hold the integral of their input over time, in seconds.
    params: {neurons: 100, dimensions: 1, radius: 1, tau: 100 ms}
    inputs: {in: rate}
    outputs: {out: memory}
    blocks:
      rate: {type: sum, size: $dimensions}
      memory: {type: ensemble, neurons: $neurons, dimensions: $dimensions, radius: $radius}
    connections:
      - {from: rate, to: memory, transform: $tau / 1 s, synapse: $tau}
      - {from: memory, to: memory, synapse: $tau}
