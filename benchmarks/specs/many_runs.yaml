# 10,000 runs, each with three metrics, a curve and two traces: for timing `tectum report`.
name: many_runs
params: {a: 1, b: 1, c: 5 ms}
run: {dt: 1 ms}
blocks:
  x: {type: ode, equations: dx/dt = 20*($a*sin(3*$b) - x), method: euler, noise: {x: 1}}
phases: [{name: go, repeat: 100, duration: 10 ms}]
probes: {x: x, y: {from: x, synapse: $c}}
metrics:
  last: {type: final, of: x}
  mean: {type: mean, of: y, phase: go, per: trial}
  top: {type: max, of: x}
study: {grid: {a: [1,2,3,4,5]}, seeds: 2000}
