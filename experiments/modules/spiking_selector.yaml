modules:
  spiking_selector:
    about: >-
      Passes utilities through the spiking basal ganglia and thalamus for 20 ms in each step. The
      output, a step later, is the thalamus's activity for each option.
    params: {options: 2}
    clock: {steps: 20, dt: 1 ms}
    inputs: {utilities: drive}
    outputs: {out: activity}
    blocks:
      # The circuit selects best when the highest utility is a little below 1.
      drive: {type: function, inputs: {x: $options}, value: 0.9 + x - max(x)}
      ganglia: {type: basal_ganglia, actions: $options}
      thalamus: {type: thalamus, actions: $options}
      activity: {type: lowpass, tau: 5 ms, size: $options}
    connections:
      - {from: drive, to: ganglia}
      - {from: ganglia, to: thalamus}
      - {from: thalamus, to: activity}
