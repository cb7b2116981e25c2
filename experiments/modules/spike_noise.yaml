modules:
  spike_noise:
    about: >-
      Rows of unit variance, each decoded from Poisson spikes: 20 ms of a sharply tuned population
      through a slow synapse, or 5 ms of a broadly tuned one through a fast synapse.
    params: {dimensions: 2, capacity: 30, sharp: true}
    inputs: {count: sampler.count}
    outputs: {out: sampler}
    blocks:
      tuning: {type: tuned_cells, dimensions: $dimensions, sharp: $sharp}
      sampler:
        type: spike_sampler
        dimensions: $dimensions
        capacity: $capacity
        window: if($sharp, 20, 5)
        tau: if($sharp, 20, 5)
    connections:
      - {from: tuning.cells, to: sampler.cells}
      - {from: tuning.decoders, to: sampler.decoders}
