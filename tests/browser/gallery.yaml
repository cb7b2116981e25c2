name: gallery
about: A model that records one of everything that a report can show.

params: {rate: 1e-4, tau: 5 ms}
run: {dt: 1 ms, save_weights: true}

blocks:
  drive: {type: source, value: "[sin(2*pi*5*t), cos(2*pi*5*t)]"}
  cells: {type: ensemble, neurons: 30, dimensions: 2}
  output: {type: sum, size: 2}
  error: {type: sum}
  rule: {type: pes, rate: $rate}
  line: {type: source, value: exp(-(range(40) - 50*t)^2/20) - 0.3}
  sheet: {type: source, value: "outer(sin(range(20)/4 + 9*t), cos(range(30)/5))"}

connections:
  - {from: drive, to: cells}
  - {name: learned, from: cells, to: output, function: 0, synapse: $tau, learn: rule}
  - {from: output, to: error}
  - {from: drive, to: error, transform: -1, synapse: $tau}
  - {from: error, to: rule.error}

phases:
  - {name: naive, repeat: 2, duration: 50 ms, learn: false}
  - {name: train, repeat: 10, duration: 50 ms}

probes:
  output: output
  target: drive
  miss: {from: error, function: norm(x)}
  spikes: cells.spikes
  decoders: {from: learned.weights, every: 100 ms}
  line: {from: line, every: 10 ms}
  sheet: {from: sheet, every: 100 ms}

metrics:
  rmse: {type: rmse, of: output, against: target}
  miss: {type: mean, of: miss, phase: [naive, train], per: trial}
  firing: {type: firing_rate, of: spikes}

study:
  grid: {rate: [1e-4, 1e-3, 1e-2], tau: [5 ms, 10 ms]}
  seeds: 4
