modules:
  nm_softmix_basic:
    about: As nm_dual_basic, but each candidate is a blend of one from each ensemble.
    params: {dimensions: 2, bounds: [-5, 5], population: 30, memory: 15, learning: 0.01}
    inputs: {values: search}
    outputs: {candidates: search}
    blocks:
      search:
        type: nm_dual_basic
        soft: true
        dimensions: $dimensions
        bounds: $bounds
        population: $population
        memory: $memory
        learning: $learning
