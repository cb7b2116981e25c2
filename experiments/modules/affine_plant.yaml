modules:
  affine_plant:
    about: >-
      The plant dx/dt = drift + gain u. `gain` (states x controls) is an expression of x, and `drift`
      one of x and g, the gain. A reset returns it to `start`, which a phase may draw for each trial.
    params: {states: 1, controls: 1, drift: -x, gain: [[1]], start: 0, method: rkf45}
    inputs: {control: motion.u}
    outputs: {state: state, drift: drift, gain: gain}
    blocks:
      motion:
        type: ode
        inputs: {f: $states, g: [$states, $controls], u: $controls}
        equations: dx/dt = f + g @ u
        initial: {x: zeros($states)}
        method: $method
      state: {type: function, value: $start + x}
      gain: {type: function, value: $gain}
      drift: {type: function, inputs: [x, g], value: $drift}
    connections:
      - {from: motion, to: state}
      - {from: state, to: gain}
      - {from: state, to: drift.x}
      - {from: gain, to: drift.g}
      - {from: drift, to: motion.f}
      - {from: gain, to: motion.g}
