modules:
  gaussian_noise:
    about: Standard normal rows, with the ports of spike_noise.
    params: {dimensions: 2, capacity: 30, sharp: true} # `sharp` has no effect
    inputs: {count: points.count}
    outputs: {out: points}
    blocks:
      points:
        {type: random_points, distribution: normal, dimensions: $dimensions, capacity: $capacity}
