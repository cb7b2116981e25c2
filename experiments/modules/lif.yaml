modules:
  lif:
    about: >-
      Leaky integrate-and-fire cells with exponential synaptic currents, solved exactly. Voltages,
      currents and weights are in mV; weights into `inh` are negative.
    params:
      count: 1
      tau: 20 ms
      rest: -65
      threshold: -50
      reset: -65
      refractory: 2 ms
      tau_exc: 5 ms
      tau_inh: 10 ms
      bias: 0 # a constant current
      v: rest # at the start
    inputs: {current: cells.current, exc: cells.exc, inh: cells.inh, v: cells.v}
    outputs: {spikes: cells.spikes, v: cells.v}
    blocks:
      cells:
        type: neurons
        count: $count
        inputs: [current]
        parameters:
          {tau: $tau, rest: $rest, threshold: $threshold, reset: $reset, tau_exc: $tau_exc,
           tau_inh: $tau_inh, bias: $bias}
        equations:
          - dv/dt = (rest - v + exc + inh + bias + current) / tau
          - dexc/dt = -exc / tau_exc
          - dinh/dt = -inh / tau_inh
        initial: {v: $v}
        method: exact
        threshold: v > threshold
        reset: v = reset
        refractory: {duration: $refractory, hold: [v]}
