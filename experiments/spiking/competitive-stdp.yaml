name: competitive-stdp
about: >-
  A thousand inputs compete for one cell (Song, Miller and Abbott 2000). Additive STDP drives the
  weights to the bounds and keeps the output rate nearly independent of the input rate;
  multiplicative STDP does neither.

params: {input: 15 Hz, exponent: 0, most: 0.015, settle: 950 s}

run: {dt: 0.1 ms}

blocks:
  inputs: {type: poisson, count: 1000, rate: $input}
  inhibition: {type: poisson_input, rate: 200 * 10 Hz, weight: 0.05}
  cell: {type: conductance_lif, rest: -70, threshold: -54, refractory: 0, e_inh: -70, tau_inh: 5 ms}
  rule:
    {type: stdp, a_plus: 0.005*$most, a_minus: 1.05*0.005*$most, bounds: [0, $most], exponent: $exponent}

connections:
  - {name: plastic, from: inputs, to: cell.exc, wiring: all_to_all, weight: $most, learn: rule}
  - {from: inhibition, to: cell.inh}

phases:
  - {name: settle, duration: $settle}
  - {name: measure, duration: 50 s}

probes:
  spikes: {from: cell, phase: measure}
  weights: {from: plastic.weights, every: 100 s}

metrics:
  rate: {type: firing_rate, of: spikes}
  cv: {type: interval_cv, of: spikes}
  weak: {type: weights, of: plastic.weights, statistic: fraction, below: 0.2*$most}
  strong: {type: weights, of: plastic.weights, statistic: fraction, above: 0.8*$most}

study:
  variants:
    additive: {input: 10 Hz}
    additive_fast: {input: 40 Hz}
    multiplicative: {input: 10 Hz, exponent: 1, settle: 450 s}
    multiplicative_fast: {input: 40 Hz, exponent: 1, settle: 50 s}

expect:
  - {where: additive, that: min(weak) > 0.2 and min(strong) > 0.3 and min(cv) > 0.6}
  - {where: additive_fast, against: additive, that: mean(rate) < 2*mean(against.rate) and mean(weak) > 0.75}
  - {where: {exponent: 1}, that: max(weak + strong) < 0.01}
  - {where: multiplicative_fast, against: multiplicative, that: mean(rate) > 20*mean(against.rate)}
