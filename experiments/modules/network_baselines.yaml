modules:
  network_baselines:
    about: >-
      What a `controlled_network` is set beside, all fitted in the phase `pretrain`: a tight decoder
      of its own untaught neurons, an echo state network, and one that also hears its own output.
    params: {units: 200, washout: 0, leak: 0.2, radius: 1.3, input_scale: 0.1, penalty: 1e-10,
             looped_leak: 0.4, looped_radius: 0.5, looped_input_scale: 0.03, looped_scale: 0.3,
             looped_penalty: 1e-10}
    inputs:
      in: [esn, looped]
      target: [tight.target, esn_readout.target, looped_readout.target, teacher.target]
      v: tight
    outputs: {ridge: tight, esn: esn_readout, looped: looped_readout}
    blocks:
      tight: &readout {type: ridge_readout, phase: pretrain, penalty: 1e-6, per_sample: true}
      esn: {type: reservoir, units: $units, leak: $leak, radius: $radius,
            input_weights: "normal(0, $input_scale/sqrt(channels))"}
      esn_readout: {<<: *readout, penalty: $penalty, washout: $washout}
      looped: {type: reservoir, units: $units, leak: $looped_leak, radius: $looped_radius,
               input_weights: "normal(0, $looped_input_scale/sqrt(channels))",
               feedback_weights: "normal(0, $looped_scale/sqrt(channels))"}
      looped_readout: {<<: *readout, penalty: $looped_penalty}
      teacher: {type: function, inputs: [penalty, own, target], value: "if(penalty > 0, own, target)"}
    connections:
      - {from: esn, to: esn_readout}
      - {from: looped, to: looped_readout}
      # Until the readout is solved and has a penalty, the target stands in for its output.
      - {from: looped_readout.penalty, to: teacher.penalty}
      - {from: looped_readout, to: teacher.own}
      - {from: teacher, to: looped.feedback}
