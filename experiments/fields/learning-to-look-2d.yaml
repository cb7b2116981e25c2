name: learning-to-look-2d
about: >-
  The network of learning-to-look on a retina of 33 x 33 sites, with a weaker vertical muscle. Each
  axis has a map of 1.2 million gains.

include: [modules/looking.yaml]
params: {muscle: 0.9}
run: {dt: 2 ms}

blocks:
  world: {type: experimenter, axes: 2, extent: 14, farthest: 24}
  eye: {type: eye, axes: 2, gain: "$muscle*[1, 0.8]", limit: 24}
  net:
    type: looker
    axes: 2
    sites: 33
    spacing: 2
    sustain: 30
    compete: -0.35
    admit: 10
    per_site: 0.4
    gaze_tuning: 8
    rate: 300

connections:
  - {from: world.target, to: eye.target}
  - {from: eye.image, to: net.image}
  - {from: eye.position, to: net.position}
  - {from: net, to: eye}
  - {from: eye, to: world.gaze}
  - {from: net.burst, to: world.burst}

phases:
  - &targets {name: practice, repeat: 300, duration: 10 s, until: world.done and phase.t > 0}
  - {<<: *targets, name: weakened, repeat: 150, set: {muscle: 0.63}}

probes:
  gaze: {from: eye, every: 20 ms}
  target: {from: world.target, every: 20 ms}
  memory: {from: net.target.activation, every: 20 ms, when: t < 2 s}
  error: {from: world.error, store: false}

# The error is that of the first saccade to each target, in degrees.
metrics:
  error: &error {type: final, of: error, phase: practice, per: trial}
  early_error: {<<: *error, trials: [0, 10]}
  late_error: {<<: *error, trials: [250, 300]}
  weakened_error: {<<: *error, phase: weakened, trials: [0, 10]}
  adapted_error: {<<: *error, phase: weakened, trials: [100, 150]}

expect:
  - mean(early_error) > 4 and mean(late_error) < 2
  - mean(weakened_error) > 3 and mean(adapted_error) < 2
