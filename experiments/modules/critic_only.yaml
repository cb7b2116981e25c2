modules:
  critic_only:
    about: >-
      A critic whose best control is applied as it is, with no actor between. It first judges the
      control of `start_gain` for `warmup` steps, lest it settle on a control that is unstable.
    params: {q: 1, r: 1, units: 40, radius: 0.1, readout: tied, solver: kalman, start_gain: 0,
             warmup: 2000, rate: 0.1, scale: 0.3, floor: 1e-10}
    inputs: {state: critic.state, drift: critic.drift, gain: critic.gain}
    outputs: {control: critic, gradient: critic.gradient, residual: critic.residual}
    blocks:
      critic: {type: critic, q: $q, r: $r, units: $units, radius: $radius, readout: $readout,
               solver: $solver, start_gain: $start_gain, warmup: $warmup, rate: $rate, scale: $scale,
               floor: $floor}
    connections:
      - {from: critic, to: critic.applied}
