name: brunel
about: >-
  The four regimes of a sparse network of excitatory and inhibitory cells (Brunel 2000, figure 8),
  set by the strength of inhibition `g` and the external rate over that needed to reach threshold.

params: {g: 5, drive: 2, duration: 400 ms}

run: {duration: $duration, dt: 0.1 ms}

blocks:
  net:
    type: neurons
    count: 12500
    equations: dv/dt = -v / (20 ms)
    initial: {v: "uniform(0, 20)"}
    threshold: v > 20
    reset: v = 10
    refractory: {duration: 2 ms, hold: [v]}
  # A thousand inputs of 0.1 mV per cell, which reach threshold at 10 Hz.
  outside: {type: poisson_input, rate: 1000 * $drive * 10 Hz, weight: 0.1}

connections:
  - {from: outside, to: net.v}
  - {from: "net[:10000]", to: net.v, wiring: {in_degree: 1000}, weight: 0.1, delay: 1.5 ms}
  - {from: "net[10000:]", to: net.v, wiring: {in_degree: 250}, weight: -0.1*$g, delay: 1.5 ms}

probes:
  all: {from: net, store: false}
  spikes: net[:50]

metrics:
  rate: {type: firing_rate, of: all, after: 100 ms}
  cv: {type: interval_cv, of: all, after: 100 ms}
  synchrony: {type: synchrony, of: all, bin: 1 ms, after: 100 ms}
  slow_synchrony: {type: synchrony, of: all, bin: 10 ms, after: 100 ms}

study:
  variants:
    asynchronous: {g: 5, drive: 2}
    regular: {g: 3, drive: 2, duration: 200 ms}
    fast: {g: 6, drive: 4}
    slow: {g: 4.5, drive: 0.9, duration: 1500 ms}

# The three rates are from Brian2 on the same model. Independent cells would give a synchrony of 0.009.
expect:
  - {where: asynchronous, that: all(abs(rate - 37.4) < 2)}
  - {where: regular, that: min(rate) > 250 and max(cv) < 0.05 and min(synchrony) > 0.4}
  - {where: fast, that: all(abs(rate - 59.3) < 4) and min(cv) > 0.6}
  - {where: slow, that: all(abs(rate - 4.9) < 1) and min(cv) > 0.5}
  - {where: fast, against: asynchronous, that: mean(synchrony) > 1.5*mean(against.synchrony)}
  - {where: slow, against: asynchronous, that: mean(slow_synchrony) > 2*mean(against.slow_synchrony)}
