modules:
  cma_es:
    about: CMA-ES with negative weights, restarted with twice the population each time (IPOP).
    params:
      dimensions: 2
      bounds: [-5, 5]
      population: 4 + floor(3 * log($dimensions))
      capacity: min(64 * $population, 100000) # the largest generation
    inputs: {values: search}
    outputs: {candidates: box.candidates}
    blocks:
      search:
        type: evolution_strategy
        dimensions: $dimensions
        population: $population
        capacity: $capacity
      box: {type: search_box, dimensions: $dimensions, bounds: $bounds}
    connections:
      - {from: search, to: box}
