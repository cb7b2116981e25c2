modules:
  esn_classifier:
    about: >
      Classifies episodes from the mean and maximum of a reservoir's states. Reset it before each;
      its scores are ready in the step in which `last` is 1.
    params: {units: 200, leak: 0.3, radius: 0.9, input_scale: 0.5, phase: train}
    inputs: {in: reservoir, target: readout.target, last: readout.gate}
    outputs: {scores: readout}
    blocks:
      reservoir:
        type: reservoir
        units: $units
        leak: $leak
        radius: $radius
        input_weights: normal(0, $input_scale/sqrt(channels))
      features: {type: pool, statistics: [mean, max]}
      readout:
        type: ridge_readout
        phase: $phase
        standardise: true
        per_sample: true
        # With few cases, larger penalties can lower the squared error and yet blur the classes.
        penalty: 10^linspace(-6, 0, 13)
    connections:
      - {from: reservoir, to: features}
      - {from: features, to: readout}
