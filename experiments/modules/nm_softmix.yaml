modules:
  nm_softmix:
    about: >-
      As nm_dual, but both ensembles fire in each step, and the selector sets their shares. For the
      other parameters, use nm_dual with soft_switch as its selector.
    params: {dimensions: 2, bounds: [-5, 5], population: 4 + floor(3 * log($dimensions))}
    inputs: {values: search}
    outputs: {candidates: search}
    blocks:
      search:
        type: nm_dual
        selector: soft_switch
        dimensions: $dimensions
        bounds: $bounds
        population: $population
