# FORCE learning (Sussillo and Abbott 2009): the readout learns so fast that what it feeds back is
# always close to the target.
modules:
  force:
    about: >-
      A chaotic reservoir that learns to produce `target` from its own fed-back output. The output
      never sees the present target; with learning off, the network runs freely.
    params: {units: 500, leak: 0.1, radius: 1.5, density: 0.1, alpha: 1}
    inputs: {target: readout.target, in: reservoir}
    outputs: {out: readout, states: reservoir}
    blocks:
      reservoir:
        type: reservoir
        units: $units
        leak: $leak
        radius: $radius
        density: $density
        bias: 0
        initial: normal(0, 0.5)
      readout: {type: rls, alpha: $alpha, bias: false}
    connections:
      - {from: reservoir, to: readout}
      - {from: readout.corrected, to: reservoir.feedback}
