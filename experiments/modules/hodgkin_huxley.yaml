modules:
  hodgkin_huxley:
    about: >-
      Hodgkin-Huxley cells with the kinetics of Traub and Miles (1991) and exponential
      conductances, as in Brette et al. (2007); in pF, nS, mV and pA. Nothing is reset: a spike is
      reported when `v` is over `threshold`, at most once per `refractory`.
    params:
      count: 1
      capacitance: 200
      g_leak: 10
      g_na: 20000
      g_k: 6000
      rest: -60
      e_na: 50
      e_k: -90
      shift: -63 # of the kinetics
      threshold: -20
      refractory: 3 ms
      e_exc: 0
      e_inh: -80
      tau_exc: 5 ms
      tau_inh: 10 ms
      bias: 0 # a constant current
      v: rest # this and the next two at the start, when the gates are zero
      exc: 0
      inh: 0
      method: exponential_euler
    inputs: {current: cells.current, exc: cells.exc, inh: cells.inh}
    outputs: {spikes: cells.spikes, v: cells.v}
    blocks:
      cells:
        type: neurons
        count: $count
        inputs: [current]
        parameters:
          {capacitance: $capacitance, g_leak: $g_leak, g_na: $g_na, g_k: $g_k, rest: $rest,
           e_na: $e_na, e_k: $e_k, shift: $shift, threshold: $threshold, e_exc: $e_exc,
           e_inh: $e_inh, tau_exc: $tau_exc, tau_inh: $tau_inh, bias: $bias}
        equations:
          - x = v - shift
          - intrinsic = g_leak*(rest - v) + g_na*m^3*h*(e_na - v) + g_k*n^4*(e_k - v)
          - synaptic = exc*(e_exc - v) + inh*(e_inh - v)
          - dv/dt = (intrinsic + synaptic + bias + current) / (capacitance * 1 ms)
          - dm/dt = (1.28/exprel((13 - x)/4)*(1 - m) - 1.4/exprel((x - 40)/5)*m) / (1 ms)
          - dh/dt = (0.128*exp((17 - x)/18)*(1 - h) - 4*sigmoid((x - 40)/5)*h) / (1 ms)
          - dn/dt = (0.16/exprel((15 - x)/5)*(1 - n) - 0.5*exp((10 - x)/40)*n) / (1 ms)
          - dexc/dt = -exc / tau_exc
          - dinh/dt = -inh / tau_inh
        initial: {v: $v, exc: $exc, inh: $inh}
        method: $method
        threshold: v > threshold
        refractory: $refractory
