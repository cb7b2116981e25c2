modules:
  nm_dual:
    about: >-
      A sharply tuned ensemble searches locally and learns its decoders from rewards. A broadly
      tuned one tries long jumps. A selector picks one for each step.
    params:
      dimensions: 2
      bounds: [-5, 5]
      population: 4 + floor(3 * log($dimensions))
      capacity: 64 * $population # the largest generation
      learning: 1 # scales the decoders' learning rate
      spikes: true # otherwise Gaussian noise
      critic: true
      selector: hard_switch
      explore: 0.1 # the share of random choices
    inputs: {values: [values, elite.values, critic.values]}
    outputs: {candidates: box.candidates}
    blocks:
      sharp:
        type: evolution_strategy
        dimensions: $dimensions
        population: $population
        capacity: $capacity
        noise: spike_noise
        rule: decoder_rule
        learning: $learning
        hopeless: 0.01
      dense_noise: {type: spike_noise, dimensions: $dimensions, sharp: false}
      dense: {type: displace, dimensions: $dimensions}
      sparse_noise: {type: sparse_sampler, dimensions: $dimensions}
      sparse: {type: displace, dimensions: $dimensions}
      half: {type: source, value: 0.5}
      hunch: {type: function, inputs: [guess, valid, best], value: "if(valid, guess, best)"}
      points: {type: batch_join, parts: &parts [dense, sharp, sparse]}
      box: {type: search_box, dimensions: $dimensions, bounds: $bounds}
      values: {type: batch_split, parts: *parts}
      elite: {type: elite_memory, dimensions: $dimensions, capacity: 1}
      critic: {type: quadratic_critic, dimensions: $dimensions}
      lesson: {type: function, inputs: [counts, radius], value: "counts[0] + (radius > 0.15)*counts[1]"}
      success: {type: improvement}
      broad:
        type: state
        inputs: [ended, count, win]
        variables: {value: 0}
        update: |
          value = max(value, ended)
          value += 0.02*count/30*(win - value)
      scores: {type: function, inputs: [value, ended], value: "[max(value, ended), 0.3]"}
      selector: {type: $selector, explore: $explore}
      dense_count: {type: function, value: "floor(0.3*x + uniform(0, 1))"}
    connections:
      - {from: broad.value, to: scores.value}
      - {from: sharp.episodes.ended, to: scores.ended}
      - {from: scores, to: selector}
      - {from: selector.sharp, to: sharp.episodes.go}
      - {from: sharp.episodes.waiting, to: selector.waiting}
      - {from: sharp.episodes.population, to: selector.population}
      - {from: selector.broad, to: dense_count}
      - {from: dense_count, to: dense_noise.count}
      - {from: selector.broad, to: sparse_noise.count}
      - {from: dense_count, to: sparse_noise.count, weight: -1}
      - {from: dense_noise.tuning.cells, to: sparse_noise.cells}
      - {from: dense_noise, to: dense}
      - {from: half, to: dense.radius}
      - {from: hunch, to: dense.centre}
      - {from: sparse_noise, to: sparse}
      - {from: elite.best, to: sparse.centre}
      - {from: critic.guess, to: hunch.guess}
      - {from: critic.valid, to: hunch.valid}
      - {from: elite.best, to: hunch.best}
      - {from: dense, to: points.dense}
      - {from: sharp, to: points.sharp}
      - {from: sparse, to: points.sparse}
      - {from: points, to: box}
      - {from: points.counts, to: values.counts}
      - {from: values.sharp, to: sharp}
      - {from: box.points, to: elite.points}
      - {from: box.points, to: critic.points}
      - {from: points.counts, to: lesson.counts}
      - {from: sharp.radius, to: lesson.radius}
      - {from: lesson, to: critic.count}
      - {from: values.dense, to: success.values}
      - {from: values.sparse, to: success.values}
      - {from: elite.best_value, to: success.best_value}
      - {from: success.improved, to: broad.win}
      - {from: selector.broad, to: broad.count}
      - {from: sharp.episodes.ended, to: broad.ended}
      - {from: elite.best, to: sharp.episodes.best}
      - {from: elite.best_value, to: sharp.episodes.best_value}
      - {from: critic.guess, to: sharp.episodes.guess}
      - {from: critic.valid, to: sharp.episodes.has_guess}
