modules:
  cart_pole:
    about: >-
      A cart, pushed by a force, with a mass on a hinged rod. The state is the cart's position, the
      angle from upright, and their velocities.
    params: {cart: 1, mass: 0.1, length: 0.5, gravity: 9.81, start: [0, 0, 0, 0], method: rkf45}
    inputs: {control: body.control}
    outputs: {state: body.state, drift: body.drift, gain: body.gain}
    blocks:
      body:
        type: affine_plant
        states: 4
        start: $start
        method: $method
        gain: "[[0], [0], [1], [-cos(x[1])/$length]] / ($cart + $mass*sin(x[1])^2)"
        drift: >-
          [x[2], x[3], 0, $gravity/$length*sin(x[1])]
          + g[:, 0]*$mass*sin(x[1])*($length*x[3]^2 - $gravity*cos(x[1]))
