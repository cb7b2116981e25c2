modules:
  soft_switch:
    about: >-
      Gives each step of nm_softmix to both ensembles, with as many broad candidates as leave the
      sharp one its share. A new episode waits with the chance of the broad share.
    params: {explore: 0.02} # twice the least mean share of an ensemble
    inputs: {scores: mix, waiting: sharp.waiting, population: broad.population}
    outputs: {sharp: sharp, broad: broad}
    blocks:
      mix: {type: soft_mix, temperature: 0.1, least: $explore/2}
      sharp: {type: function, inputs: [share, waiting], value: "not waiting or uniform(0, 1) < share"}
      broad:
        type: function
        inputs: [share, population]
        value: min(30, floor(population*(1 - share)/(share + 1e-9) + uniform(0, 1)))
    connections:
      - {from: "mix.choice[1]", to: sharp.share}
      - {from: "mix.choice[1]", to: broad.share}
