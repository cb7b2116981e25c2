name: plants
about: >-
  The critic and the actor learn to bring four plants to rest. From the same new states, their cost
  is set beside that of the control they started from, and of the regulator for the linearised plant.

params:
  plant: duffing
  solver: null  # the default, or descent
  episodes: 8000
  draw: [0, 0, 0, 0]
  actor_rate: 0.005

run: {dt: 0.02}

modules:
  # Three copies of a plant: under the start gain, the learned control, and the regulator.
  contest:
    params: {plant: duffing, start: 0, start_gain: 0, a: -1, b: 1, r: 1, solver: null, actor_rate: 0}
    outputs: {costs: costs}
    blocks:
      plant: {type: $plant, copies: 3, start: $start, method: rk4}
      control: {type: actor_critic, r: $r, start_gain: $start_gain, solver: $solver, radius: 0,
                actor_rate: $actor_rate}
      first: {type: function, value: -$start_gain @ x}
      regulator: {type: fixed_gain, a: $a, b: $b, r: $r}
      cost: {type: function, copies: 3, inputs: [x, u], value: sum(x^2) + $r*sum(u^2)}
      costs: {type: sum, size: 3}
    connections:
      - {from: "plant[0]", to: first}
      - {from: first, to: "plant[0]"}
      - {from: first, to: "cost[0].u"}
      - {from: "plant[1]", to: control.state}
      - {from: "plant[1].drift", to: control.drift}
      - {from: "plant[1].gain", to: control.gain}
      - {from: control, to: "plant[1]"}
      - {from: control, to: "cost[1].u"}
      - {from: "plant[2]", to: regulator}
      - {from: regulator, to: "plant[2]"}
      - {from: regulator, to: "cost[2].u"}
      - {copies: 3, from: "plant[$index]", to: "cost[$index].x"}
      - {copies: 3, from: "cost[$index]", to: "costs[$index]"}

blocks:
  duffing:
    <<: &contest {type: contest, solver: $solver, actor_rate: $actor_rate}
    if: {$plant: duffing}
    plant: duffing
    start: $draw[:2]
    start_gain: [[0, 0]]
    a: [[0, 1], [-1, -0.4]]
    b: [[0], [1]]
  pendulum:
    <<: *contest
    if: {$plant: pendulum}
    plant: pendulum
    start: $draw[:2]
    start_gain: [[0, 0]]
    a: [[0, 1], [-9.81, -0.1]]
    b: [[0], [1]]
  arm:
    <<: *contest
    if: {$plant: two_link_arm}
    plant: two_link_arm
    start: 0.5*$draw
    r: 0.1
    start_gain: zeros([2, 4])
    a: [[0, 0, 1, 0], [0, 0, 0, 1], [-9.81, 9.81, -2, 2], [9.81, -29.43, 4, -5]]
    b: [[0, 0], [0, 0], [1, -2], [-2, 5]]
  cart_pole:
    <<: *contest
    if: {$plant: cart_pole}
    plant: cart_pole
    start: "[1, 0.2, 0.5, 0.5]*$draw"
    start_gain: [[-4, -50, -7, -14]]
    a: [[0, 0, 1, 0], [0, 0, 0, 1], [0, -0.981, 0, 0], [0, 21.582, 0, 0]]
    b: [[0], [0], [1], [-2]]
  costs: {type: sum}

connections:
  - {if: {$plant: duffing}, from: duffing, to: costs}
  - {if: {$plant: pendulum}, from: pendulum, to: costs}
  - {if: {$plant: two_link_arm}, from: arm, to: costs}
  - {if: {$plant: cart_pole}, from: cart_pole, to: costs}

# Short episodes spread the critic's samples over the states.
phases:
  - {name: evaluate_start, repeat: 500, duration: 0.06, reset: true,
     set: {draw: "uniform(-1, 1)", actor_rate: 0}}
  - {name: train, repeat: $episodes, duration: 0.06, reset: true, set: {draw: "uniform(-1, 1)"}}
  - {name: judge, repeat: 20, duration: 10, reset: true, learn: false, set: {draw: "uniform(-1, 1)"}}

# The mean over ten units of time, times ten, is the integral.
probes:
  costs: {from: costs, weight: 10, store: false}

metrics:
  cost_start: {type: mean, of: "costs[0]", phase: judge}
  cost_learned: {type: mean, of: "costs[1]", phase: judge}
  cost_regulator: {type: mean, of: "costs[2]", phase: judge}

study:
  grid: {plant: [duffing, pendulum, two_link_arm, cart_pole]}
  seeds: 2

expect:
  - cost_learned < 0.85*cost_start
  - cost_learned < 1.03*cost_regulator
