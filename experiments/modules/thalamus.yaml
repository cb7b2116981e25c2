modules:
  thalamus:
    about: >-
      Turns the output of the basal ganglia into a choice, near one for the action that they
      release and zero for the others.
    params:
      actions: 2
      neurons: 50 # for each action
      inhibition: 1 # between actions
      threshold: 0
      tau: 5 ms # filters all that the neurons receive, the input included
      model: lif
    inputs: {in: input}
    outputs: {out: channels}
    blocks:
      input: {type: sum, size: $actions}
      drive:
        type: function
        inputs: {input: $actions, active: $actions}
        value: 1 + input - $inhibition*(sum(active) - active)
        size: $actions
      channels:
        type: ensemble_array
        ensembles: $actions
        neurons: $neurons
        model: $model
        encoders: 1
        intercepts: uniform($threshold, 1)
    connections:
      - {from: input, to: drive.input}
      - {from: channels, to: drive.active}
      - {from: drive, to: channels, synapse: $tau}
