name: reach
about: >-
  A neural field chooses the stronger of two targets, spiking ensembles drive a two-link arm to it,
  and after a load is put in the hand, PES learns from the feedback torque to carry it.

params:
  load: 0
  rate: 4e-5
  sites: [20, 80]  # of the stronger target and the weaker
  pairs: [[15, 70], [85, 30], [70, 15], [30, 85], [22, 78], [78, 22]]
  still: 0.1  # it learns only below this speed, where the torque is the load's and not the movement's
  stiffness: [120, 40]
  damping: [50, 14]

run: {dt: 1 ms}

modules:
  # A site from 0 to 100 stands for a posture: the shoulder's angle and the elbow's bend.
  posture:
    inputs: {site: angles}
    outputs: {angles: angles}
    blocks:
      angles: {type: function, value: "[-0.6, 0.3] + [1.2, 0.6]*x/100"}

blocks:
  stronger: {type: bump, centre: "$sites[0]", sigma: 4, amplitude: 6.5}
  weaker: {type: bump, centre: "$sites[1]", sigma: 4, amplitude: 6}
  choice: {type: field, shape: 101, tau: 20 ms, noise: 0.2}
  chosen: {type: centre_of_mass, absent: 50}
  goal: {type: posture}

  motor: {type: ensemble_array, ensembles: 2, neurons: 150}
  body_sense: {type: ensemble, neurons: 300, dimensions: 2, radius: 0.7}
  adapt: {type: pes, rate: $rate}
  strain: {type: function, inputs: [torque, velocity], value: -torque*(norm(velocity) < $still)}
  arm: {type: two_link_arm, hand_mass: 1 + $load, start: [0, 0.6, 0, 0], method: rkf45}

  # These only judge the reach.
  right_site: {type: source, value: "$sites[0]"}
  right: {type: posture}
  miss:
    type: function
    inputs: [a, b]
    value: hypot(sum(sin(cumsum(a)) - sin(cumsum(b))), sum(cos(cumsum(a)) - cos(cumsum(b))))

connections:
  - {from: stronger, to: choice}
  - {from: weaker, to: choice}
  - {from: choice, to: choice, kernel: {gaussians: [{sigma: 4, amplitude: 18}], global: -1}}
  - {from: choice, to: chosen}
  - {from: chosen, to: goal}

  # The motor cells carry the feedback torque, in units of `stiffness` / 2.
  - {from: goal, to: motor, weight: 2, synapse: 100 ms}
  - {from: "arm[:2]", to: motor, weight: -2}
  - {from: "arm[2:]", to: motor, weight: -2*$damping/$stiffness}
  - {from: motor, to: arm, weight: $stiffness/2, synapse: 5 ms}

  # These decoders start as the torque that holds the empty arm up, and go on learning.
  - {from: "arm[:2]", to: body_sense, function: "x - [0, 0.6]"}
  - {from: body_sense, to: arm, function: "9.81*(sin(sum(x) + 0.6) + [2*sin(x[0]), 0])", synapse: 10 ms,
     learn: adapt}
  - {from: motor, to: strain.torque, weight: $stiffness/2, synapse: 10 ms}
  - {from: "arm[2:]", to: strain.velocity}
  - {from: strain, to: adapt.error}

  - {from: right_site, to: right}
  - {from: right, to: miss.a}
  - {from: "arm[:2]", to: miss.b}

# Practice draws its targets; the other phases all use the same six pairs.
phases:
  - &reaches {name: unloaded, repeat: 6, duration: 3 s, reset: choice, learn: false,
              set: {sites: "$pairs[trial]"}}
  - {<<: *reaches, name: loaded, set: &loaded {sites: "$pairs[trial]", load: 1}}
  - {<<: *reaches, name: practice, repeat: 30, learn: true,
     set: {sites: "50 + [1, -1]*choice([-1, 1], 1)*uniform(15, 40, 2)", load: 1}}
  - {<<: *reaches, name: adapted, set: *loaded}
  - {<<: *reaches, name: released}

probes:
  miss: {from: miss, every: 10 ms}
  posture: {from: "arm[:2]", every: 10 ms}
  choice: {from: choice, every: 50 ms, phase: unloaded}
  is_right: {from: chosen, function: "abs(x - $sites[0]) < 3", every: 10 ms, store: false}

# Each miss is how far the hand ends from the stronger target, in rod lengths.
metrics:
  right_choices: {type: mean, of: is_right, phase: practice, after: 2.7 s}
  miss_unloaded: &miss {type: mean, of: miss, phase: unloaded, after: 2.7 s, per: trial}
  miss_loaded: {<<: *miss, phase: loaded}
  miss_practice: {<<: *miss, phase: practice}
  miss_adapted: {<<: *miss, phase: adapted}
  miss_released: {<<: *miss, phase: released}

study:
  grid: {rate: [0, 4e-5]}
  seeds: 2

expect:
  - mean(right_choices) > 0.95
  - mean(miss_loaded) > 3*mean(miss_unloaded)
  - {where: {rate: 4e-5}, that: mean(miss_adapted) < 0.2*mean(miss_loaded)}
  # The after-effect: without the load, the adapted arm misses again.
  - {where: {rate: 4e-5}, that: mean(miss_released) > 3*mean(miss_unloaded)}
  - {where: {rate: 0}, that: mean(miss_adapted) > 0.9*mean(miss_loaded)}
