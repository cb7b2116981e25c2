modules:
  two_link_arm:
    about: >-
      Two hanging rods of unit length with masses at their tips, turned by a torque at each joint.
      The state is the shoulder's angle from hanging, the elbow's bend, and their velocities.
    params: {elbow_mass: 1, hand_mass: 1, gravity: 9.81, friction: [2, 1], start: [0, 0, 0, 0],
             method: rkf45}
    inputs: {control: body.control}
    outputs: {state: body.state, drift: body.drift, gain: body.gain}
    blocks:
      body:
        type: affine_plant
        states: 4
        start: $start
        method: $method
        controls: 2
        # The inverse of the mass matrix.
        gain: >-
          [[0, 0], [0, 0], [1, -1 - cos(x[1])],
           [-1 - cos(x[1]), $elbow_mass/$hand_mass + 2 + 2*cos(x[1])]]
          / ($elbow_mass + $hand_mass*sin(x[1])^2)
        # Coriolis and centrifugal torques, weight, and friction.
        drift: >-
          concat(x[2:], g[2:] @ ($hand_mass*sin(x[1])*[x[3]*(2*x[2] + x[3]), -x[2]^2]
          - $gravity*($hand_mass*sin(x[0] + x[1]) + [($elbow_mass + $hand_mass)*sin(x[0]), 0])
          - $friction*x[2:]))
