name: cuba
params: {cells: 4000, duration: 10 s}
run: {duration: $duration, dt: 0.1 ms}

blocks:
  net:
    type: neurons
    count: $cells
    equations:
      - dv/dt = (-49 - v + exc + inh) / (20 ms)
      - dexc/dt = -exc / (5 ms)
      - dinh/dt = -inh / (10 ms)
    initial: {v: "uniform(-60, -50)"}
    method: exact
    threshold: v > -50
    reset: [v = -60]
    refractory: {duration: 5 ms, hold: [v]}

connections:
  - {from: "net.spikes[:0.8*$cells]", to: net.exc, wiring: {probability: 80/$cells}, weight: 1.62}
  - {from: "net.spikes[0.8*$cells:]", to: net.inh, wiring: {probability: 80/$cells}, weight: -9}

probes: {spikes: {from: net.spikes, store: false}}
metrics: {rate: {type: firing_rate, of: spikes}}
