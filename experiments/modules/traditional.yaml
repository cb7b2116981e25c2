modules:
  traditional:
    about: Thirteen classical operators, of which a selector picks one for each generation.
    params:
      dimensions: 2
      bounds: [-5, 5]
      population: 30
      memory: 15
      explore: 0.1 # the share of random choices
      lambda: 0 # of TD(lambda)
      schedule: constant
      basal_ganglia: false
    inputs: {values: state.values}
    outputs: {candidates: box.candidates}
    blocks:
      state:
        type: search_state
        dimensions: $dimensions
        memory: $memory
        lambda: $lambda
        schedule: $schedule
        basal_ganglia: $basal_ganglia
        options: 13
        utilities: # of 1, diversity, improvement and convergence
          - [0.8, 0, -0.5, -0.3] # levy
          - [0.5, 0.8, 0, -0.3] # differential
          - [0.2, 0, 0.8, 0.4] # swarm
          - [0.1, 0, 0.4, 0.8] # spiral
          - [0.7, 0, -0.4, -0.2] # random
          - [0.1, 0, 0.3, 0.6] # walk
          - [0.5, 0.6, 0, -0.3] # gravitational
          - [0.1, 0.4, 0.2, 0.3] # firefly
          - [0.3, -0.3, 0.2, 0.4] # central_force
          - [0.4, 0.7, 0, -0.2] # crossover
          - [0.6, -0.5, 0, 0.3] # mutation
          - [0.2, 0, 0.4, 0.5] # annealing
          - [0.6, 0, -0.5, 0.3] # tabu
      selector: {type: winner_take_all, explore: $explore}
      operators:
        type: heuristics
        dimensions: $dimensions
        capacity: $population
        operators: [levy, differential, swarm, spiral, random, walk, gravitational, firefly,
                    central_force, crossover, mutation, annealing, tabu]
      box: {type: search_box, dimensions: $dimensions, bounds: $bounds}
    connections:
      - {from: state.scores, to: selector}
      - {from: selector, to: operators.choice}
      - {from: selector, to: state.choice}
      - {from: state.elite.points, to: operators.points}
      - {from: state.elite.values, to: operators.values}
      - {from: state.elite.best, to: operators.best}
      - {from: state.elite.centre, to: operators.centre}
      - {from: operators, to: box}
      - {from: box.points, to: state.points}
