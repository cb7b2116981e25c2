modules:
  tuned_cells:
    about: >-
      A population with sharp tuning, for exploitation, or with broad tuning, for exploration, and
      the decoders that ridge regression fits to it.
    params:
      dimensions: 2
      sharp: true
      neurons: max(if($sharp, 200, 150), 2 * $dimensions)
    outputs: {cells: population, decoders: fit.weights}
    blocks:
      population:
        type: sigmoid_population
        dimensions: $dimensions
        neurons: $neurons
        max_rates: if($sharp, 50, 100) * uniform(1, 2)
        intercepts: if($sharp, 0.5, 1) * uniform(-1, 1)
      fit: {type: decoder}
    connections:
      - {from: population, to: fit}
