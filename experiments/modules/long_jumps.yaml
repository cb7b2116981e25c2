modules:
  long_jumps:
    about: >-
      The broadly tuned ensemble of nm_dual. Sparse spikes move the best point along an axis or
      two, and dense ones scatter points widely around a hunch.
    params: {dimensions: 2, noise: spike_noise, sparse: 0.9}
    refuse: [{if: $sparse < 0 or $sparse > 1, because: "`sparse` is a share, from 0 to 1"}]
    inputs:
      count: [dense_count, sparse_noise.count]
      best: sparse_points.centre
      hunch: dense_points.centre
    outputs: {sparse: sparse_points, dense: dense_points}
    blocks:
      dense_count: {type: function, value: "floor((1 - $sparse)*x + uniform(0, 1))"}
      dense_noise: {type: $noise, dimensions: $dimensions, sharp: false}
      dense_radius: {type: source, value: 0.5}
      dense_points: {type: displace, dimensions: $dimensions}
      cells: {type: sigmoid_population, dimensions: $dimensions, neurons: "max(150, 4*$dimensions)"}
      sparse_noise:
        {type: sparse_sampler, dimensions: $dimensions, spikes: 0.3, axes: 0.95, shortest: 0.02}
      sparse_points: {type: displace, dimensions: $dimensions}
    connections:
      - {from: dense_count, to: dense_noise.count}
      - {from: dense_count, to: sparse_noise.count, weight: -1}
      - {from: dense_noise, to: dense_points}
      - {from: dense_radius, to: dense_points.radius}
      - {from: cells, to: sparse_noise.cells}
      - {from: sparse_noise, to: sparse_points}
