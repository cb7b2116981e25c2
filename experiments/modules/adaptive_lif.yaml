modules:
  adaptive_lif:
    about: >-
      As `lif`, but each spike adds `adaptation` mV to a slow current `w` that opposes the next.
    params:
      count: 1
      tau: 20 ms
      rest: -65
      threshold: -50
      reset: -65
      refractory: 2 ms
      adaptation: 2
      tau_w: 200 ms
      tau_exc: 5 ms
      tau_inh: 10 ms
      bias: 0 # a constant current
      v: rest # at the start
    inputs: {current: cells.current, exc: cells.exc, inh: cells.inh, v: cells.v}
    outputs: {spikes: cells.spikes, v: cells.v, w: cells.w}
    blocks:
      cells:
        type: neurons
        count: $count
        inputs: [current]
        parameters:
          {tau: $tau, rest: $rest, threshold: $threshold, reset: $reset, adaptation: $adaptation,
           tau_w: $tau_w, tau_exc: $tau_exc, tau_inh: $tau_inh, bias: $bias}
        equations:
          - dv/dt = (rest - v - w + exc + inh + bias + current) / tau
          - dw/dt = -w / tau_w
          - dexc/dt = -exc / tau_exc
          - dinh/dt = -inh / tau_inh
        initial: {v: $v}
        method: exact
        threshold: v > threshold
        reset: [v = reset, w += adaptation]
        refractory: {duration: $refractory, hold: [v]}
