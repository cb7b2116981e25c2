modules:
  hard_switch:
    about: Gives each step of nm_dual to the ensemble with the higher score, or now and then to either.
    params: {explore: 0.02}
    inputs: {scores: winner, waiting: broad.waiting, population: broad.population}
    outputs: {sharp: sharp, broad: broad}
    blocks:
      winner: {type: winner_take_all, explore: $explore}
      sharp: {type: sum}
      broad:
        type: function
        inputs: [chosen, waiting, population]
        value: chosen*if(waiting, 30, min(30, population))
    connections:
      - {from: "winner[0]", to: broad.chosen}
      - {from: "winner[1]", to: sharp}
