name: cobahh
about: The conductance-based Hodgkin-Huxley benchmark network of Brette et al. (2007).

params: {cells: 4000}

run: {duration: 700 ms, dt: 0.1 ms}

blocks:
  net:
    type: hodgkin_huxley
    count: $cells
    v: normal(-65, 5)
    exc: normal(40, 15)
    inh: normal(200, 120)

connections:
  - {from: "net[:0.8*$cells]", to: net.exc, wiring: {probability: 80/$cells}, weight: 6}
  - {from: "net[0.8*$cells:]", to: net.inh, wiring: {probability: 80/$cells}, weight: 67}

probes:
  spikes: net
  voltage: net.v[:3]

metrics:
  rate: {type: firing_rate, of: spikes, after: 200 ms}
  cv: {type: interval_cv, of: spikes, after: 200 ms}
  silent: {type: silent_fraction, of: spikes, after: 200 ms}

study: {seeds: 2}

# Within four standard deviations of 16 networks that Brian2 simulated.
expect:
  - all(abs(rate - 36.2) < 4*2.44)
  - all(abs(cv - 1.647) < 4*0.0361)
  - all(abs(silent - 0.2287) < 4*0.0243)
