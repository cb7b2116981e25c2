modules:
  adex:
    about: >-
      Adaptive exponential cells with exponential conductances, in pF, nS, mV and pA. The defaults
      are those of Brette and Gerstner (2005).
    params:
      count: 1
      capacitance: 281
      g_leak: 30
      rest: -70.6
      threshold: -50.4 # where the exponential takes over
      slope: 2
      peak: threshold + 5*slope
      reset: -70.6
      a: 4
      b: 80.5
      tau_w: 144 ms
      e_exc: 0
      e_inh: -75
      tau_exc: 2.728 ms
      tau_inh: 10.49 ms
      bias: 0 # a constant current
      v: rest # at the start
      method: euler
    inputs: {current: cells.current, exc: cells.exc, inh: cells.inh}
    outputs: {spikes: cells.spikes, v: cells.v, w: cells.w}
    blocks:
      cells:
        type: neurons
        count: $count
        inputs: [current]
        parameters:
          {capacitance: $capacitance, g_leak: $g_leak, rest: $rest, threshold: $threshold,
           slope: $slope, peak: $peak, reset: $reset, a: $a, b: $b, tau_w: $tau_w, e_exc: $e_exc,
           e_inh: $e_inh, tau_exc: $tau_exc, tau_inh: $tau_inh, bias: $bias}
        equations:
          # The cap keeps the stages of a higher-order method finite past the peak.
          - capped = min(v, peak)
          - intrinsic = g_leak*(rest - v + slope*exp((capped - threshold)/slope))
          - synaptic = exc*(e_exc - v) + inh*(e_inh - v)
          - dv/dt = (intrinsic - w + synaptic + bias + current) / (capacitance * 1 ms)
          - dw/dt = (a*(capped - rest) - w) / tau_w
          - dexc/dt = -exc / tau_exc
          - dinh/dt = -inh / tau_inh
        initial: {v: $v}
        method: $method
        threshold: v > peak
        reset: [v = reset, w += b]
