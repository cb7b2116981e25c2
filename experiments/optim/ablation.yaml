name: ablation
about: What each part of nm_dual is for. Each variant takes one away.

params:
  function: ellipsoid
  rotate: true
  dimensions: 5
  learning: 1.3
  noise: spike_noise
  sparse: 0.9
  explore: 0.02
  critic: true
  local_critic: true
  mirrored: true

run: {until: problem.done}

blocks:
  search:
    type: nm_dual
    dimensions: $dimensions
    learning: $learning
    noise: $noise
    sparse: $sparse
    explore: $explore
    critic: $critic
    local_critic: $local_critic
    mirrored: $mirrored
  problem:
    type: objective
    function: $function
    shift: uniform(-4, 4)
    rotate: $rotate
    budget: 15000
    target: 1e-8

connections:
  - {from: search.candidates, to: problem}
  - {from: problem, to: search.values}

probes:
  best: {from: problem.best, store: false}
  evaluations: {from: problem.evaluations, store: false}

metrics:
  best: {type: final, of: best}
  evaluations: {type: final, of: evaluations}
  solved: best <= 1e-8

study:
  variants:
    whole: {}
    learning_off: {learning: 0}
    gaussian_noise: {noise: gaussian_noise}
    no_spikes: {noise: gaussian_noise, sparse: 0}
    random_selection: {explore: 1}
    no_critic: {critic: false}
    no_local_critic: {local_critic: false}
    no_critics: {critic: false, local_critic: false}
    no_learning_or_critics: {learning: 0, critic: false, local_critic: false}
    no_mirroring: {mirrored: false}
  zip:
    function: [ellipsoid, rosenbrock, rastrigin, rastrigin]
    rotate: [true, true, true, false]
  seeds: 20

expect:
  - {that: mean(solved) >= 0.9, where: whole}
  # The decoders must learn to follow a curved valley, and a straight one that no critic points out.
  - {that: mean(solved) <= 0.1, where: {learning: 0, function: rosenbrock}}
  - {that: mean(solved) <= 0.1, where: {learning: 0, critic: false, function: ellipsoid}}
  - {that: mean(solved) >= 0.9, where: {learning: 1.3, critic: false, function: ellipsoid}}
  # Gaussian noise does as well as dense spikes; only the sparse jumps along the axes add anything.
  - {that: mean(solved) >= 0.9, where: gaussian_noise}
  - that: mean(solved) < mean(against.solved)
    where: {sparse: 0, rotate: false}
    against: whole
