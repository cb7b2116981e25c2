name: bbob
about: >-
  The 24 noiseless BBOB functions with 15,000 evaluations, one instance for each seed. For the share
  of all targets reached, run `tectum runtimes bbob --fixed budget --over function`.

params: {optimiser: nm_dual, function: 1, dimensions: 5, budget: 15000}

run: {until: problem.done}

blocks:
  search: {type: $optimiser, dimensions: $dimensions, bounds: [-5, 5]}
  problem: {type: objective, bbob: $function, budget: $budget, target: 1e-8}

connections:
  - {from: search.candidates, to: problem}
  - {from: problem, to: search.values}

probes:
  reached: {from: problem.reached, store: false}

metrics:
  reached: {type: final, of: reached}

study:
  grid:
    optimiser: [nm_dual, cma_es]
    dimensions: [5, 10]
    function: {from: 1, to: 24, step: 1}
  seeds: 15

expect:
  # Both solve the functions that have one basin,
  - {that: median(reached) == 1, where: $function <= 14 and $function != 3 and $function != 4}
  # and sparse jumps along the axes solve the two separable Rastrigin functions as well.
  - &separable
    that: mean(reached) > mean(against.reached) + 0.25
    where: {optimiser: nm_dual, function: 3}
    against: {optimiser: cma_es}
  - {<<: *separable, where: {optimiser: nm_dual, function: 4}}
