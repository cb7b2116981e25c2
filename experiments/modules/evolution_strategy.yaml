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
      mirrored: false # whether an enlarged generation is made of opposite pairs
      leap: 2
      growth: 2
      hopeless: 0
    inputs: {values: ranks.values}
    outputs: {points: generation.points}
    blocks:
      episodes:
        type: restarts
        dimensions: $dimensions
        population: $population
        capacity: $capacity
        leap: $leap
        growth: $growth
        hopeless: $hopeless
      noise: {type: $noise, dimensions: $dimensions, capacity: $capacity}
      readouts: {type: mirror}
      generation: {type: displace, dimensions: $dimensions}
      ranks: {type: rank_reward}
      centre: {type: attractor, dimensions: $dimensions}
      radius: {type: trust_region}
      shape: {type: $rule, dimensions: $dimensions, rate: $learning}
    connections:
      # Draw a generation.
      - from: episodes.count
        to: noise.count
        function: if($mirrored and x > $population, ceil(x/2), x)
      - {from: episodes.count, to: readouts.count}
      - {from: noise, to: readouts}
      - {from: readouts, to: generation}
      - {from: centre, to: generation.centre}
      - {from: radius, to: generation.radius}
      - {from: shape.mixing, to: generation.mixing}
      # Rank it, and adapt the centre, the radius and the shape.
      - {from: generation.points, to: ranks.points}
      - {from: radius, to: ranks.radius}
      - {from: generation.points, to: centre.points}
      - {from: ranks, to: centre.rewards}
      - {from: readouts, to: radius.readouts}
      - {from: ranks, to: radius.rewards}
      - {from: shape.gain, to: radius.gain}
      - {from: readouts, to: shape.readouts}
      - {from: generation.offsets, to: shape.offsets}
      - {from: ranks, to: shape.rewards}
      # Start again once it has converged.
      - {from: ranks.lowest, to: episodes.lowest}
      - {from: ranks.range, to: episodes.range}
      - {from: radius, to: episodes.radius}
      - {from: shape.narrowest, to: episodes.narrowest}
      - {from: episodes.moved, to: centre.restart}
      - {from: episodes.moved, to: radius.restart}
      - {from: episodes.restart, to: shape.restart}
      - {from: episodes.start, to: centre.start}
      - {from: episodes.start_radius, to: radius.start}
