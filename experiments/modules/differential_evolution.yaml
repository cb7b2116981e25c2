modules:
  differential_evolution:
    about: DE/rand/1/bin, with a factor drawn anew for each trial.
    params:
      dimensions: 2
      bounds: [-5, 5]
      population: clip(6 * $dimensions, 10, 100)
      factor: 0.6
      crossover: 0.9
    inputs: {values: parents.values}
    outputs: {candidates: box.candidates}
    blocks:
      parents: {type: survivors, dimensions: $dimensions, capacity: $population}
      trials: {type: differential_trials, factor: $factor, crossover: $crossover}
      box: {type: search_box, dimensions: $dimensions, bounds: $bounds}
    connections:
      - {from: parents.points, to: trials}
      - {from: trials, to: box}
      - {from: box.points, to: parents.points}
