# The candidate ensembles of NEVO, as its documentation describes them.
modules:
  nm_dual_basic:
    about: >-
      A broadly tuned ensemble explores around the centre of the best points, and a sharply tuned
      one exploits around a slow attractor. A selector picks one for each generation.
    params:
      dimensions: 2
      bounds: [-5, 5]
      population: 30
      memory: 15
      trust_radius: 0.2
      learning: 0.01
      soft: false # blends the two ensembles' candidates instead
      explore: 0.1 # the share of random choices
      lambda: 0 # of TD(lambda)
      schedule: constant
      basal_ganglia: false
    inputs: {values: [state.values, broad.values, sharp.values]}
    outputs: {candidates: box.candidates}
    blocks:
      state:
        type: search_state
        dimensions: $dimensions
        memory: $memory
        lambda: $lambda
        schedule: $schedule
        basal_ganglia: $basal_ganglia
      winner: {type: winner_take_all, explore: $explore, if: not $soft}
      mix: {type: soft_mix, draws: $population, if: $soft}
      broad: &ensemble
        type: candidate_ensemble
        dimensions: $dimensions
        population: $population
        learning: $learning
        sharp: false
        limit: 1000
      sharp: {<<: *ensemble, sharp: true, limit: $trust_radius}
      attractor:
        type: state
        inputs: [best, centre]
        variables: {position: zeros($dimensions)}
        update: position = 0.9*position + 0.1*(0.7*best + 0.3*centre)
      blend: {type: blend, if: $soft}
      box: {type: search_box, dimensions: $dimensions, bounds: $bounds}
    connections:
      # The features are 1, diversity, improvement and convergence.
      - {from: state.elite.centre, to: broad.centre}
      - {from: state.features, to: broad.radius, transform: [0.6, -0.25, 0, -0.35]}
      - {from: state.elite.best, to: attractor.best}
      - {from: state.elite.centre, to: attractor.centre}
      - {from: attractor, to: sharp.centre}
      - {from: state.features, to: sharp.radius, transform: [0.13, 0, -0.05, -0.08]}
      - {from: state.progress.reward, to: broad.reward}
      - {from: state.progress.reward, to: sharp.reward}
      - {from: box.points, to: state.points}
      # Either the winner alone fires,
      - {if: not $soft, from: state.scores, to: winner}
      - {if: not $soft, from: winner, to: state.choice}
      - {if: not $soft, from: "winner[0]", to: broad.count, weight: $population}
      - {if: not $soft, from: "winner[1]", to: sharp.count, weight: $population}
      - {if: not $soft, from: broad, to: box}
      - {if: not $soft, from: sharp, to: box}
      # or both do.
      - {if: $soft, from: state.scores, to: mix}
      - {if: $soft, from: mix.choice, to: state.choice}
      - {if: $soft, from: mix.shares, to: blend.shares}
      - {if: $soft, from: broad, to: blend.first}
      - {if: $soft, from: sharp, to: blend.second}
      - {if: $soft, from: blend, to: box}
