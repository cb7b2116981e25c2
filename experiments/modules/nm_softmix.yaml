modules:
  nm_softmix:
    about: As nm_dual, but both ensembles fire in each step, and the selector sets their shares.
    params:
      dimensions: 2
      bounds: [-5, 5]
      population: 4 + floor(3 * log($dimensions))
      learning: 1
      spikes: true
      critic: true
    inputs: {values: search}
    outputs: {candidates: search}
    blocks:
      search:
        type: nm_dual
        selector: soft_switch
        dimensions: $dimensions
        bounds: $bounds
        population: $population
        learning: $learning
        spikes: $spikes
        critic: $critic
