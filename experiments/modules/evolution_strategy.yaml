modules:
  evolution_strategy:
    about: >-
      A search in the unit box that adapts its centre, radius and shape to the ranks of each
      generation, and starts again when it has converged. It is the core of cma_es and nm_dual.
    params:
      dimensions: 2
      population: 6
      capacity: 384
      noise: gaussian_noise # or spike_noise
      rule: covariance_rule # or decoder_rule
      learning: 1
      hopeless: 0
    inputs: {values: ranks.values}
    outputs: {points: generation.points}
    blocks:
      episodes:
        type: restarts
        dimensions: $dimensions
        population: $population
        capacity: $capacity
        hopeless: $hopeless
      noise: {type: $noise, dimensions: $dimensions, capacity: $capacity}
      generation: {type: displace, dimensions: $dimensions}
      ranks: {type: rank_reward}
      centre: {type: attractor, dimensions: $dimensions}
      radius: {type: trust_region}
      shape: {type: $rule, dimensions: $dimensions, rate: $learning}
    connections:
      # Draw a generation.
      - {from: episodes.count, to: noise.count}
      - {from: noise, to: generation}
      - {from: centre, to: generation.centre}
      - {from: radius, to: generation.radius}
      - {from: shape.mixing, to: generation.mixing}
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
