name: optimal_control
about: >-
  The critic and the actor learn to steer two plants whose best control is known: a linear one, and
  that of Vamvoudakis and Lewis (2010). Both are then judged at new states in [-0.9, 0.9]^2.

params:
  nonlinear: false
  gain: "[[0], [if($nonlinear, cos(2*x[0]) + 2, 1)]]"
  drift: >-
    if($nonlinear, [x[1] - x[0], -x[0]/2 - x[1]/2*(1 - g[1, 0]^2)], [x[1], -x[0] - x[1]/2])
  start_gain: "[0, 3*$nonlinear]"  # the first control must be stable
  # The cost to go is x'Px. For the linear plant, P solves the Riccati equation.
  p: >-
    if($nonlinear, [[0.5, 0], [0, 1]],
    [[1.5388364940554657, 0.4142135623730956], [0.4142135623730956, 0.941675110677226]])
  solver: descent  # the paper's
  readout: tied
  radius: 0.1
  start: [0, 0]

run: {dt: 0.02}

blocks:
  plant: {type: affine_plant, states: 2, drift: $drift, gain: $gain, start: $start, method: rk4}
  control: {type: actor_critic, solver: $solver, readout: $readout, radius: $radius,
            start_gain: $start_gain, critic_scale: 0.42, critic_floor: 0.01,
            actor_scale: 1.7, actor_floor: 0.01, actor_bias: 0.5, actor_rate: 0.01}
  best_gradient: {type: function, value: 2 * $p @ x}
  best_control: {type: function, inputs: [gradient, g], value: -0.5 * gradient @ g}

connections:
  - {from: plant.state, to: control.state}
  - {from: plant.drift, to: control.drift}
  - {from: plant.gain, to: control.gain}
  - {from: control, to: plant}
  - {from: plant.state, to: best_gradient}
  - {from: best_gradient, to: best_control.gradient}
  - {from: plant.gain, to: best_control.g}

phases:
  - {name: evaluate_start, repeat: 50, duration: 0.5, reset: true, learn: control.critic,
     set: {start: "uniform(-1, 1)"}}
  - {name: train, repeat: 3950, duration: 0.5, reset: true, set: {start: "uniform(-1, 1)"}}
  - {name: judge, repeat: 1000, duration: 0.08, reset: true, learn: false,
     set: {start: "uniform(-0.9, 0.9)"}}

probes:
  gradient: {from: control.gradient, store: false}
  best_gradient: {from: best_gradient, store: false}
  control: {from: control.control, store: false}
  best_control: {from: best_control, store: false}
  residual: {from: control.residual, store: false}

metrics:
  gradient_error: {type: nrmse, of: gradient, against: best_gradient, phase: judge, after: 0.06}
  control_error: {type: nrmse, of: control, against: best_control, phase: judge, after: 0.06}
  residual: {type: rms, of: residual, phase: judge, after: 0.06}

study:
  grid: {nonlinear: [false, true], readout: [tied, free]}
  seeds: 5

expect:
  - {where: {readout: tied}, that: mean(gradient_error) < 0.1 and mean(control_error) < 0.1}
  # The paper's readout fits the Bellman equation with a field that is not the gradient.
  - {where: {readout: free}, that: mean(gradient_error) > 0.1}
