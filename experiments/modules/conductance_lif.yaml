modules:
  conductance_lif:
    about: >-
      Leaky integrate-and-fire cells with exponential conductances (Vogels and Abbott 2005).
      Voltages and currents are in mV. Weights are positive, in units of the leak conductance.
    params:
      count: 1
      tau: 20 ms
      rest: -60
      threshold: -50
      reset: -60
      refractory: 5 ms
      e_exc: 0
      e_inh: -80
      tau_exc: 5 ms
      tau_inh: 10 ms
      bias: 0 # a constant current
      v: rest # at the start
    inputs: {current: cells.current, exc: cells.exc, inh: cells.inh}
    outputs: {spikes: cells.spikes, v: cells.v}
    blocks:
      cells:
        type: neurons
        count: $count
        inputs: [current]
        parameters:
          {tau: $tau, rest: $rest, threshold: $threshold, reset: $reset, e_exc: $e_exc,
           e_inh: $e_inh, tau_exc: $tau_exc, tau_inh: $tau_inh, bias: $bias}
        equations:
          - dv/dt = (rest - v + exc*(e_exc - v) + inh*(e_inh - v) + bias + current) / tau
          - dexc/dt = -exc / tau_exc
          - dinh/dt = -inh / tau_inh
        initial: {v: $v}
        method: exponential_euler
        threshold: v > threshold
        reset: v = reset
        refractory: {duration: $refractory, hold: [v]}
