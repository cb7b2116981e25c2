modules:
  duffing:
    about: >-
      A mass on a spring that stiffens, pushed by the control. The state is position and velocity.
    params: {damping: 0.4, stiffness: 1, hardening: 1, start: [0, 0], method: rkf45}
    inputs: {control: body.control}
    outputs: {state: body.state, drift: body.drift, gain: body.gain}
    blocks:
      body:
        type: affine_plant
        states: 2
        start: $start
        method: $method
        drift: "[x[1], -$damping*x[1] - $stiffness*x[0] - $hardening*x[0]^3]"
        gain: [[0], [1]]
