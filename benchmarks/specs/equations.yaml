name: equations
params: {cells: 4000, duration: 2 s}
run: {duration: $duration, dt: 0.1 ms}

blocks:
  cells:
    type: neurons
    count: $cells
    parameters: {current: "linspace(300, 700, $cells)"}
    equations:
      - dv/dt = (12*(-70 - v) + 12*2*exp((v + 50)/2) - w + current) / (200 ms)
      - dw/dt = (2*(v + 70) - w) / (300 ms)
    initial: {v: -70}
    method: euler
    threshold: v > -40
    reset: [v = -58, w += 60]

probes: {spikes: {from: cells, store: false}}
metrics: {rate: {type: firing_rate, of: spikes}}
