modules:
  izhikevich:
    about: >-
      The quadratic model of Izhikevich (2003), in its own units of mV and ms; by default regular
      spiking. Weights into `v` are in mV.
    params:
      count: 1
      a: 0.02
      b: 0.2
      c: -65
      d: 8
      peak: 30
      bias: 0 # a constant current
      v: -65 # at the start
      u: b*v
      method: euler
    inputs: {current: cells.current, v: cells.v}
    outputs: {spikes: cells.spikes, v: cells.v, u: cells.u}
    blocks:
      cells:
        type: neurons
        count: $count
        inputs: [current]
        parameters: {a: $a, b: $b, c: $c, d: $d, peak: $peak, bias: $bias}
        equations:
          - dv/dt = (0.04*v^2 + 5*v + 140 - u + bias + current) / (1 ms)
          - du/dt = a*(b*v - u) / (1 ms)
        initial: {v: $v, u: $u}
        method: $method
        threshold: v > peak
        reset: [v = c, u += d]
