name: optimiser_speed
about: One optimiser spends 15,000 evaluations on a shifted function.

params: {optimiser: cma_es, function: rastrigin, dimensions: 5, rotate: false}

run: {until: problem.done}

blocks:
  search: {type: $optimiser, dimensions: $dimensions, bounds: [-5, 5]}
  problem:
    type: objective
    function: $function
    shift: uniform(-4, 4)
    rotate: $rotate
    budget: 15000

connections:
  - {from: search.candidates, to: problem}
  - {from: problem, to: search.values}

probes:
  best: {from: problem.best, store: false}

metrics:
  best: {type: final, of: best}
