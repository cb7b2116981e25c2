name: detection
about: >-
  A stimulus grows and then fades. A field with lateral interaction detects it abruptly, and holds
  that decision well below the strength that made it. Without interaction there is no hysteresis.

params: {interaction: 1}
run: {dt: 1 ms}

blocks:
  strength: {type: source, value: "8*(1 - abs(t/(4 s) - 1))"}
  stimulus: {type: bump, centre: 50, sigma: 5}
  u: {type: field, shape: 100, tau: 20 ms, noise: 0.2}

connections:
  - {from: strength, to: stimulus.gain}
  - {from: stimulus, to: u}
  - from: u
    to: u
    kernel: {gaussians: [{amplitude: 17.5, sigma: 5}, {amplitude: -15, sigma: 10}]}
    weight: $interaction

phases:
  - {name: growing, duration: 4 s}
  - {name: fading, duration: 4 s}

probes:
  activation: {from: u.activation, every: 40 ms}
  height: {from: u.activation, function: max(x)}

metrics:
  rises: {type: crossing, of: height, phase: growing}
  falls: {type: crossing, of: height, phase: fading, direction: down}
  detected_at: 8*rises/(4 s)
  lost_at: 8 - 8*falls/(4 s)

study: {grid: {interaction: [0, 1]}, seeds: 5}

expect:
  - {where: {interaction: 1}, that: min(detected_at - lost_at) > 1.5}
  - {where: {interaction: 0}, that: max(abs(detected_at - lost_at)) < 0.2}
