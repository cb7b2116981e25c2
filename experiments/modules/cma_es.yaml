modules:
  cma_es:
    about: CMA-ES with negative weights, restarted with twice the population each time (IPOP).
    params:
      dimensions: 2
      bounds: [-5, 5]
      population: 4 + floor(3 * log($dimensions))
      capacity: 64 * $population
    inputs: {values: ranks.values}
    outputs: {candidates: box.candidates}
    blocks:
      episodes:
        {type: restarts, dimensions: $dimensions, population: $population, capacity: $capacity}
      noise:
        {type: random_points, distribution: normal, dimensions: $dimensions, capacity: $capacity}
      generation: {type: displace, dimensions: $dimensions}
      box: {type: search_box, dimensions: $dimensions, bounds: $bounds}
      ranks: {type: rank_reward}
      centre: {type: attractor, dimensions: $dimensions}
      radius: {type: trust_region}
      shape: {type: covariance_rule, dimensions: $dimensions}
    connections:
      # Draw a generation.
      - {from: episodes.count, to: noise.count}
      - {from: noise, to: generation}
      - {from: centre, to: generation.centre}
      - {from: radius, to: generation.radius}
      - {from: shape.mixing, to: generation.mixing}
      - {from: generation.points, to: box}
      # Rank it, and adapt the centre, the radius and the shape.
      - {from: generation.points, to: ranks.points}
      - {from: radius, to: ranks.radius}
      - {from: generation.points, to: centre.points}
      - {from: ranks, to: centre.rewards}
      - {from: noise, to: radius.readouts}
      - {from: ranks, to: radius.rewards}
      - {from: shape.gain, to: radius.gain}
      - {from: noise, to: shape.readouts}
      - {from: generation.offsets, to: shape.offsets}
      - {from: ranks, to: shape.rewards}
      # Start again once it has converged.
      - {from: ranks.lowest, to: episodes.lowest}
      - {from: ranks.range, to: episodes.range}
      - {from: radius, to: episodes.radius}
      - {from: shape.narrowest, to: episodes.narrowest}
      - {from: episodes.restart, to: centre.restart}
      - {from: episodes.restart, to: radius.restart}
      - {from: episodes.restart, to: shape.restart}
      - {from: episodes.start, to: centre.start}
      - {from: episodes.start_radius, to: radius.start}
