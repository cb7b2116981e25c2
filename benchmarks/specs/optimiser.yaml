name: optimiser_speed
about: An optimiser spends 15,000 evaluations on each of six problems.

params: {optimiser: cma_es, function: sphere, dimensions: 5, shift: 4, rotate: false}

run: {until: problem.done}

blocks:
  search: {type: $optimiser, dimensions: $dimensions, bounds: [-5, 5]}
  problem:
    type: objective
    function: $function
    shift: uniform(-1, 1) * $shift
    rotate: $rotate
    budget: 15000

connections:
  - {from: search.candidates, to: problem}
  - {from: problem, to: search.values}

probes:
  best: {from: problem.best, store: false}

metrics:
  best: {type: final, of: best}
  decades: log10(max(best, 1e-8))

study:
  variants:
    sphere_centred: {shift: 0}
    sphere_shifted: {}
    rastrigin_centred: {function: rastrigin, shift: 0}
    rastrigin_shifted: {function: rastrigin}
    rastrigin_rotated: {function: rastrigin, dimensions: 10, rotate: true}
    ellipsoid_rotated: {function: ellipsoid, dimensions: 10, rotate: true}
