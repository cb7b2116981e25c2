# The selection circuit of Gurney, Prescott and Redgrave (2001), in spiking neurons after Stewart,
# Choo and Eliasmith (2010).
modules:
  basal_ganglia:
    about: >-
      Takes one utility for each action, best between 0.3 and 1.3. The output is near zero for the
      best action and negative for the others.
    params:
      actions: 2
      neurons: 100 # for each action in each of the five nuclei
      dopamine: 0.2
      output_weight: -3
      tau_ampa: 2 ms
      tau_gaba: 8 ms
      model: lif
    inputs: {in: utilities}
    outputs: {out: output}
    blocks:
      utilities: {type: sum, size: $actions}
      d1: &nucleus {type: nucleus, actions: $actions, neurons: $neurons, model: $model, threshold: 0.2}
      d2: *nucleus
      stn: {<<: *nucleus, threshold: -0.25}
      gpe: {<<: *nucleus, threshold: -0.2}
      gpi: {<<: *nucleus, threshold: -0.2}
      diffuse: {type: function, value: 0.9*sum(x), size: $actions}
      output: {type: sum, size: $actions}
    connections:
      - {from: utilities, to: d1, weight: 1 + $dopamine}
      - {from: utilities, to: d2, weight: 1 - $dopamine}
      - {from: utilities, to: stn}
      - {from: stn, to: diffuse, synapse: $tau_ampa}
      - {from: diffuse, to: gpe}
      - {from: diffuse, to: gpi}
      - {from: d1, to: gpi, weight: -1, synapse: $tau_gaba}
      - {from: d2, to: gpe, weight: -1, synapse: $tau_gaba}
      - {from: gpe, to: stn, weight: -1, synapse: $tau_gaba}
      - {from: gpe, to: gpi, weight: -0.3, synapse: $tau_gaba}
      - {from: gpi, to: output, weight: $output_weight}

  nucleus:
    about: One ensemble for each action, which passes on what exceeds `threshold`.
    params: {actions: 2, neurons: 100, threshold: 0, model: lif}
    inputs: {in: input}
    outputs: {out: output}
    blocks:
      input: {type: sum, size: $actions}
      channel:
        type: ensemble
        copies: $actions
        neurons: $neurons
        radius: 1.5
        model: $model
        encoders: 1
        intercepts: uniform($threshold, 1)
      output: {type: sum, size: $actions}
    connections:
      - {copies: $actions, from: "input[$index]", to: "channel[$index]"}
      - copies: $actions
        from: channel[$index]
        to: output[$index]
        function: max(x - $threshold, 0)
