modules:
  candidate_ensemble:
    about: >-
      Candidates around a centre, decoded from filtered Poisson spikes by decoders that a reward
      reinforces. Broad tuning comes with a 5 ms synapse, and sharp tuning with one of 20 ms.
    params: {dimensions: 2, population: 30, sharp: true, limit: 0.2, learning: 0.01}
    inputs:
      values: readout.values
      reward: readout.reward
      centre: points.centre
      radius: points.radius
      count: synapses.count
    outputs: {points: points.points}
    blocks:
      tuning: {type: tuned_cells, dimensions: $dimensions, sharp: $sharp}
      synapses: {type: spike_traces, capacity: $population, tau: "if($sharp, 20, 5)"}
      readout:
        {type: hebbian_readout, dimensions: $dimensions, capacity: $population, rate: $learning}
      points: {type: displace, dimensions: $dimensions, limit: $limit}
    connections:
      - {from: tuning.cells, to: synapses.cells}
      - {from: tuning.decoders, to: readout.decoders}
      - {from: synapses, to: readout}
      - {from: readout, to: points}
