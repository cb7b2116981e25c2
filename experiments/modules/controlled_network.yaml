modules:
  controlled_network:
    about: >-
      A recurrent network that feedback pushes towards a target, while a local rule moves the push
      into its weights (Modiri 2023). The phase `pretrain` fits the decoder, `train` teaches, and in
      every other phase the feedback is off.
    params:
      neurons: 200
      fixed: floor($neurons/4)  # these receive neither feedback nor plastic synapses
      spiking: false
      leak: 0.2                 # the step, in membrane time constants
      radius: 0.9
      density: 0.1
      input_scale: if($spiking, 0.4, 0.2)
      decoder: ridge
      penalty: if($spiking, 1, 0.3)  # per sample; a tight fit leaves the feedback no grip
      feedback: actor_critic
      gain: 1                   # k: unless q or r is given, the best control is u = -k e
      q: (1 + $gain)^2 - 1
      r: 1
      rule: feedback_hebb
      rate: if($spiking, 0.03, 0.2)
      bounds: [-1, 1]           # on the weights, for all rules but feedback_hebb
    choices:
      decoder: [ridge, random]
      feedback: [actor_critic, critic_only, fixed_gain]
      rule: [feedback_hebb, gated_hebb, oja, stdp]
    refuse:
      - {if: [{$rule: stdp}, not $spiking], because: "`stdp` needs `spiking: true`"}
      - {if: $gain <= 0, because: "`gain` must be above 0; `rate: 0` leaves the network untaught"}
    inputs: {in: encoder, target: target}
    outputs: {out: output, error: comparator, control: control, v: population}
    blocks:
      encoder: {type: random_encoder, size: $neurons, scale: $input_scale}
      population: {type: leaky_population, neurons: $neurons, fixed: $fixed, leak: $leak,
                   radius: $radius, density: $density}
      somas: {if: $spiking, type: controlled_somas, fixed: $fixed, neurons: $neurons, rule: $rule,
              rate: $rate/$neurons, bounds: $bounds}
      centred: {type: centre}
      target: {type: sum}
      output: {type: sum}
      ridge: {if: {$decoder: ridge}, type: ridge_readout, phase: pretrain, penalty: $penalty,
              per_sample: true}
      random: {if: {$decoder: random}, type: random_decoder, fixed: $fixed}
      comparator: {type: comparator}
      # The error's dynamics are alike in all directions, so the paper's cheap descent is enough.
      feedback: {if: &learned {$feedback: [actor_critic, critic_only]}, type: $feedback, q: $q, r: $r,
                 solver: descent}
      regulator: {if: {$feedback: fixed_gain}, type: fixed_gain, q: $q, r: $r}
      control: {type: sum}
      projection: {type: feedback_projection, fixed: $fixed}
      feedback_hebb: {if: {$rule: feedback_hebb}, type: feedback_hebb, rate: $rate*(1 + 1/$gain)}
      gated_hebb: {if: {$rule: gated_hebb}, type: gated_hebb, rate: $rate*(1 + 1/$gain), bounds: $bounds}
      gated: {if: {$rule: gated_hebb}, type: function, inputs: [share, u], value: share*u}
      oja: {if: {$rule: oja}, type: oja, rate: $rate/$neurons, tau: 0, bounds: $bounds}
    connections:
      - {from: encoder, to: population}
      - {if: not $spiking, from: population.rate, to: centred}
      - {if: $spiking, from: population, to: somas}
      - {if: $spiking, from: somas, to: population.rate}
      - {if: $spiking, from: somas, to: centred}

      - {if: {$decoder: ridge}, from: population, to: ridge}
      - {if: {$decoder: ridge}, from: target, to: ridge.target}
      - {if: {$decoder: ridge}, from: ridge, to: output}
      - {if: {$decoder: ridge}, from: ridge.weights, to: projection.decoder}
      - {if: {$decoder: random}, from: population, to: random}
      - {if: {$decoder: random}, from: target, to: random.target}
      - {if: {$decoder: random}, from: random, to: output}
      - {if: {$decoder: random}, from: random.weights, to: projection.decoder}

      - {from: output, to: comparator}
      - {from: target, to: comparator.target}
      - {if: *learned, from: comparator, to: feedback.state}
      - {if: *learned, from: comparator, to: feedback.drift, weight: -1}
      - {if: *learned, from: feedback, to: control}
      - {if: {$feedback: fixed_gain}, from: comparator, to: regulator}
      - {if: {$feedback: fixed_gain}, from: regulator, to: control}
      - {if: {$rule: [feedback_hebb, oja, stdp]}, from: control, to: projection}
      - {from: projection, to: population.plastic}

      # Every change that this rule makes lies along the projection B, so W = B A, and A is learned.
      - {if: {$rule: feedback_hebb}, name: synapses, from: centred, to: projection, transform: 0,
         learn: feedback_hebb}
      - {if: {$rule: feedback_hebb}, from: control, to: feedback_hebb.feedback}

      - {if: {$rule: gated_hebb}, name: synapses, from: centred, to: population.plastic, transform: 0,
         learn: gated_hebb}
      - {if: {$rule: gated_hebb}, from: "population.change[$fixed:]", to: gated_hebb.change}
      - {if: {$rule: gated_hebb}, from: comparator.on, to: gated_hebb.gate}
      - {if: {$rule: gated_hebb}, from: gated_hebb, to: gated.share}
      - {if: {$rule: gated_hebb}, from: control, to: gated.u}
      - {if: {$rule: gated_hebb}, from: gated, to: projection}

      # Dividing by dt makes this rule's rate one per step, like the others'.
      - {if: {$rule: oja}, name: synapses, from: centred, to: population.plastic, transform: 0, learn: oja}
      - {if: {$rule: oja}, from: "centred[$fixed:]", to: oja.post}
      - {if: {$rule: oja}, from: comparator.on, to: oja.gate, function: x/dt}

      - {if: {$rule: stdp}, from: comparator.on, to: somas.gate}
      - {if: {$rule: stdp}, from: somas.current, to: population.plastic}

  controlled_somas:
    about: >-
      Somas that take twenty steps of 1 ms in each step of a `controlled_network`. If its rule is
      `stdp`, the plastic synapses are here, with the spikes.
    params: {neurons: 200, fixed: 50, rule: stdp, rate: 0, bounds: [-1, 1]}
    clock: {dt: 1 ms, steps: 20}
    inputs: {in: cells, gate: gate}
    outputs: {rate: cells.rate, current: current}
    blocks:
      cells: {type: soma}
      gate: {type: sum, size: 1}
      current: {type: sum, size: $neurons - $fixed}
      stdp: {if: {$rule: stdp}, type: stdp, a_plus: $rate, a_minus: $rate, bounds: $bounds}
      centred: {if: {$rule: stdp}, type: centre}
    connections:
      - {if: {$rule: stdp}, from: cells, to: centred}
      - {if: {$rule: stdp}, name: synapses, from: centred, to: current, transform: 0, learn: stdp}
      - {if: {$rule: stdp}, from: cells.spikes, to: stdp.pre}
      - {if: {$rule: stdp}, from: "cells.spikes[$fixed:]", to: stdp.post}
      - {if: {$rule: stdp}, from: gate, to: stdp.gate}
