modules:
  nm_dual:
    about: >-
      A sharply tuned ensemble searches locally, and learns its decoders from rewards. A broadly
      tuned one tries long jumps. A selector gives each step to one of them.
    params:
      dimensions: 2
      bounds: [-5, 5]
      population: 4 + floor(3 * log($dimensions))
      capacity: min(64 * $population, 100000) # the largest generation
      learning: 1.3 # the decoders' learning rates, as a multiple of those of CMA-ES
      noise: spike_noise # or gaussian_noise
      sparse: 0.9 # the share of the long jumps that are decoded from a spike or two
      mirrored: true
      critic: true # a quadratic through the points of the whole box suggests where to start
      local_critic: true # one through the latest points suggests where to narrow
      selector: hard_switch # or soft_switch
      explore: 0.02 # the share of random choices
    choices: {noise: [spike_noise, gaussian_noise], selector: [hard_switch, soft_switch]}
    inputs: {values: [values, elite.values, critic.values]}
    outputs: {candidates: box.candidates}
    blocks:
      sharp:
        type: evolution_strategy
        dimensions: $dimensions
        population: $population
        capacity: $capacity
        noise: $noise
        rule: decoder_rule
        learning: $learning
        mirrored: $mirrored
        leap: 5
        growth: 1.5
        hopeless: 0.1
      broad: {type: long_jumps, dimensions: $dimensions, noise: $noise, sparse: $sparse}
      points: {type: batch_join, parts: &parts [dense, sharp, sparse]}
      box: {type: search_box, dimensions: $dimensions, bounds: $bounds}
      values: {type: batch_split, parts: *parts}
      elite: {type: elite_memory, dimensions: $dimensions, capacity: 1}
      critic: {type: quadratic_critic, dimensions: $dimensions}
      lesson: # the critic learns from the rows that are spread widely
        type: function
        inputs: [counts, radius]
        value: $critic*(counts[0] + (radius > 0.15)*counts[1])
      hunch: {type: function, inputs: [guess, valid, best], value: "if(valid, guess, best)"}
      local: {type: local_critic, dimensions: $dimensions, if: $local_critic}
      success: {type: improvement}
      worth: {type: broad_value, dimensions: $dimensions}
      selector: {type: $selector, explore: $explore}
    connections:
      # Choose between the ensembles. The sharp one always scores 0.3.
      - {from: worth, to: selector, function: "[x, 0.3]"}
      - {from: sharp.episodes.waiting, to: selector.waiting}
      - {from: sharp.episodes.population, to: selector.population}
      - {from: selector.sharp, to: sharp.episodes.go}
      - {from: selector.broad, to: broad.count}
      # Send their points out, and sort the values that come back.
      - {from: broad.dense, to: points.dense}
      - {from: sharp, to: points.sharp}
      - {from: broad.sparse, to: points.sparse}
      - {from: points, to: box}
      - {from: points.counts, to: values.counts}
      - {from: values.sharp, to: sharp}
      # Search on from the best point,
      - {from: box.points, to: elite.points}
      - {from: elite.best, to: broad.best}
      - {from: elite.best, to: sharp.episodes.best}
      - {from: elite.best_value, to: sharp.episodes.best_value}
      # from the critic's guess,
      - {from: box.points, to: critic.points}
      - {from: points.counts, to: lesson.counts}
      - {from: sharp.radius, to: lesson.radius}
      - {from: lesson, to: critic.count}
      - {from: critic.guess, to: sharp.episodes.guess}
      - {from: critic.valid, to: sharp.episodes.has_guess}
      - {from: critic.guess, to: hunch.guess}
      - {from: critic.valid, to: hunch.valid}
      - {from: elite.best, to: hunch.best}
      - {from: hunch, to: broad.hunch}
      # and from the local critic's.
      - {if: $local_critic, from: sharp, to: local.points}
      - {if: $local_critic, from: values.sharp, to: local.values}
      - {if: $local_critic, from: sharp.episodes.restart, to: local.restart}
      - {if: $local_critic, from: local.zoom, to: sharp.episodes.zoom}
      - {if: $local_critic, from: local.focus, to: sharp.episodes.focus}
      # Learn what long jumps are worth.
      - {from: values.dense, to: success.values}
      - {from: values.sparse, to: success.values}
      - {from: elite.best_value, to: success.best_value}
      - {from: success.improved, to: worth.improved}
      - {from: selector.broad, to: worth.count}
      - {from: elite.best_value, to: worth.best_value}
      - {from: sharp.episodes.ended, to: worth.ended}
      - {from: sharp.episodes.waiting, to: worth.waiting}
