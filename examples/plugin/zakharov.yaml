name: zakharov
about: CMA-ES minimises an objective from a plugin.

params: {dimensions: 6}
run: {until: problem.done}

blocks:
  search: {type: cma_es, dimensions: $dimensions}
  problem: {type: objective, plugin: zakharov, dimensions: $dimensions, budget: 20000, target: 1e-8}

connections:
  - {from: search, to: problem}
  - {from: problem, to: search}

probes: {best: problem.best}
metrics: {best: {type: final, of: best}}
study: {seeds: 5}
expect: [max(best) <= 1e-8]
