modules:
  random_search:
    about: Points drawn uniformly within the bounds, whatever their values. The plainest baseline.
    params: {dimensions: 2, bounds: [-5, 5], population: 30}
    inputs: {values: seen}
    outputs: {candidates: box.candidates}
    blocks:
      points: {type: random_points, dimensions: $dimensions, capacity: $population}
      box: {type: search_box, dimensions: $dimensions, bounds: $bounds}
      seen: {type: batch_rows}
    connections:
      - {from: points, to: box}
