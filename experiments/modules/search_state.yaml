modules:
  search_state:
    about: >-
      Remembers the best points of a search, and scores its options: 0.8 of a utility that is affine
      in the search's features, and 0.2 of a value learned by temporal differences.
    params:
      dimensions: 2
      memory: 15
      options: 2
      utilities: [[1, -0.3, -0.5, -0.2], [0.15, -0.1, 0.3, 0.6]] # a row for each option
      lambda: 0
      schedule: constant
      basal_ganglia: false
    inputs: {values: [elite.values, progress.values], points: elite.points, choice: critic.choice}
    outputs: {scores: scores}
    blocks:
      elite: {type: elite_memory, dimensions: $dimensions, capacity: $memory}
      progress: {type: improvement}
      features: {type: search_features}
      utilities: {type: sum, size: $options}
      selector: {type: spiking_selector, options: $options, if: $basal_ganglia}
      critic: {type: option_values, options: $options, lambda: $lambda, schedule: $schedule}
      scores: {type: sum, size: $options}
    connections:
      - {from: elite.best_value, to: progress.best_value}
      - {from: elite.points, to: features.points}
      - {from: elite.values, to: features.values}
      - {from: progress.improved, to: features.improved}
      - {from: progress.reward, to: critic.reward}
      - {from: features, to: utilities, transform: $utilities}
      - {from: utilities, to: scores, weight: 0.8, if: not $basal_ganglia}
      - {from: utilities, to: selector, if: $basal_ganglia}
      - from: selector
        to: scores
        function: &stretched (x - min(x)) / (max(x) - min(x) + 1e-12)
        weight: 0.8
        if: $basal_ganglia
      - {from: critic, to: scores, function: *stretched, weight: 0.2}
