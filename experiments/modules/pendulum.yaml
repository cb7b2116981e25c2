modules:
  pendulum:
    about: >-
      A mass on a rod, turned by a torque. The state is the angle from hanging and its velocity; with
      negative `gravity`, the angle is from upright.
    params: {mass: 1, length: 1, gravity: 9.81, friction: 0.1, start: [0, 0], method: rkf45}
    inputs: {control: body.control}
    outputs: {state: body.state, drift: body.drift, gain: body.gain}
    blocks:
      body:
        type: affine_plant
        states: 2
        start: $start
        method: $method
        drift: "[x[1], -$gravity/$length*sin(x[0]) - $friction*g[1, 0]*x[1]]"
        gain: [[0], [1/($mass*$length^2)]]
