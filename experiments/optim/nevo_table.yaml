name: nevo_table
about: >-
  The benchmark of NEVO's documentation, Sphere and Rastrigin in five dimensions with 15,000
  evaluations, both with the optimum at the centre of the box and with it moved.

params: {optimiser: nm_dual, function: sphere, shift: 0, rotate: false}

run: {until: problem.done}

blocks:
  search: {type: $optimiser, dimensions: 5, bounds: [-5, 5]}
  problem:
    type: objective
    function: $function
    shift: uniform(-1, 1) * $shift
    rotate: $rotate
    budget: 15000
    target: 1e-8

connections:
  - {from: search.candidates, to: problem}
  - {from: problem, to: search.values}

probes:
  best: {from: problem.best, every: 20}

metrics:
  best: {type: final, of: best}
  solved: best <= 1e-8

study:
  variants:
    sphere_centred: {}
    sphere_shifted: {shift: 4}
    rastrigin_centred: {function: rastrigin}
    rastrigin_shifted: {function: rastrigin, shift: 4}
    ellipsoid_rotated: {function: ellipsoid, shift: 4, rotate: true}
  grid:
    optimiser: [nm_dual, nm_softmix, nm_dual_basic, nm_softmix_basic, traditional, cma_es,
                differential_evolution, random_search]
  seeds: 20

expect:
  - {that: mean(solved) >= 0.9, where: {optimiser: nm_dual}}
  - {that: mean(solved) >= 0.9, where: {optimiser: nm_softmix}}
  # As documented, the ensembles beat blind search but solve nothing.
  - that: median(best) < median(against.best) and mean(solved) == 0
    where: {optimiser: nm_dual_basic}
    against: {optimiser: random_search}
