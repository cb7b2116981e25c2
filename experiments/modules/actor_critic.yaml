modules:
  actor_critic:
    about: >-
      Learns the control that minimises the integral of x'Qx + u'Ru for a plant dx/dt = drift + gain u.
    params: {q: 1, r: 1, units: 40, radius: 0.1, readout: tied, solver: kalman, start_gain: 0,
             critic_rate: 0.1, critic_scale: 0.3, critic_floor: 1e-10,
             actor_rate: 0.002, actor_scale: 0.3, actor_floor: 1e-6, actor_bias: 0}
    inputs: {state: [critic.state, actor.state], drift: critic.drift, gain: critic.gain}
    outputs: {control: actor, gradient: critic.gradient, residual: critic.residual}
    blocks:
      critic: {type: critic, q: $q, r: $r, units: $units, radius: $radius, readout: $readout,
               solver: $solver, rate: $critic_rate, scale: $critic_scale, floor: $critic_floor}
      actor: {type: actor, units: $units, radius: $radius, start_gain: $start_gain,
              rate: $actor_rate, scale: $actor_scale, floor: $actor_floor, bias: $actor_bias}
    connections:
      - {from: critic, to: actor.target}
      - {from: actor, to: critic.applied}
