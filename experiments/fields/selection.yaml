name: selection
about: >-
  Two stimuli compete. Global inhibition lets one peak form, mostly at the stronger, and that choice
  stands when the rival later becomes the stronger. With local inhibition both make peaks.

params: {inhibition: global, rival: 5.8}
run: {dt: 1 ms}

blocks:
  left: {type: bump, centre: 25, sigma: 5, amplitude: 6.2}
  right: {type: bump, centre: 75, sigma: 5, amplitude: $rival}
  u: {type: field, shape: 100, tau: 20 ms, noise: 1}
  choice: {type: peaks}

connections:
  - {from: left, to: u}
  - {from: right, to: u}
  - if: {$inhibition: global}
    from: u
    to: u
    kernel: {gaussians: [{amplitude: 20, sigma: 5}], global: -0.9}
  - if: {$inhibition: local}
    from: u
    to: u
    kernel: {gaussians: [{amplitude: 20, sigma: 5}, {amplitude: -15, sigma: 10}]}
  - {from: u, to: choice}

phases:
  - {name: choose, duration: 500 ms}
  - {name: tempt, duration: 500 ms, set: {rival: 6.6}}

probes:
  activation: {from: u.activation, every: 10 ms}
  peaks: {from: choice.count, store: false}
  left: {from: choice, function: x < 50, store: false}

metrics:
  peaks: {type: final, of: peaks, phase: choose}
  chose_left: {type: final, of: left, phase: choose}
  kept_left: {type: final, of: left, phase: tempt}

study: {grid: {inhibition: [global, local]}, seeds: 20}

expect:
  - {where: {inhibition: global}, that: all(peaks == 1) and mean(chose_left) > 0.8}
  - {where: {inhibition: global}, that: all(kept_left == chose_left)}
  - {where: {inhibition: local}, that: all(peaks == 2)}
